/// <reference lib="esnext.disposable" />
import type { Description, Edit, Failure, MapDocument, Queries, Query } from "./queries.js";

export type * from "./queries.js";

export class GridsweepError extends Error {
  /** The daemon's stable name for the kind of error, or one of the package's own. */
  code: string;
  detail: string;
  /** The field at fault, such as "edits[2].rect". */
  field?: string;
  /** The HTTP status that goes with `code`. */
  status?: number;
  /** Values for `field`, if an upload needs one chosen. */
  choices?: string[];
}

export interface Batch<List extends readonly Query[]> {
  /** Applied first, all or none. */
  edits?: readonly Edit[];
  queries?: List;
  /** Answer as if the edits were made, and change nothing. */
  dry_run?: boolean;
}

export interface BatchResult<List extends readonly Query[]> {
  version: number;
  /** Each query's answer, or the error in its place. */
  results: { -readonly [Index in keyof List]: Queries[List[Index]["op"]]["result"] | Failure };
}

export type LocalDescription = Required<
  Omit<Description, "name" | "durable" | "ttl" | "costly_layers" | "gate_teams">
> &
  Pick<Description, "costly_layers" | "gate_teams">;

/** A map in this process. Every call answers at once. */
export type LocalMap = {
  [Name in keyof Queries]: (fields: Queries[Name]["fields"]) => Queries[Name]["result"];
} & Disposable & {
    readonly checksum: string;
    batch<const List extends readonly Query[] = []>(fields: Batch<List>): BatchResult<List>;
    edit(edits: readonly Edit[]): LocalDescription;
    describe(): LocalDescription;
    export(): MapDocument;
    /** A copy that shares all memory until one of them is edited. */
    clone(): LocalMap;
    /** Gives the map's memory back. */
    free(): void;
  };

/** Takes the JSON document, or its text. */
export function load(
  document: MapDocument | readonly string[] | string | Uint8Array,
): Promise<LocalMap>;

export interface ReadOptions {
  /** Wait briefly for this version or a later one. */
  min_version?: number;
  /** Answer on this version, which may be one that was replaced lately. */
  at_version?: number;
  signal?: AbortSignal;
}

/** A map in a daemon. */
export type RemoteMap = {
  [Name in keyof Queries]: (
    fields: Queries[Name]["fields"],
    options?: ReadOptions,
  ) => Promise<Queries[Name]["result"]>;
} & {
  readonly name: string;
  /** As of the latest reply; undefined before the first. */
  readonly checksum: string | undefined;
  /** What was skipped or assumed in reading an upload. */
  readonly warnings: string[];
  batch<const List extends readonly Query[] = []>(
    fields: Batch<List>,
    options?: ReadOptions,
  ): Promise<BatchResult<List>>;
  edit(edits: readonly Edit[], options?: { signal?: AbortSignal }): Promise<Description>;
  describe(options?: ReadOptions): Promise<Description>;
  export(options?: ReadOptions): Promise<MapDocument>;
  delete(): Promise<void>;
};

export type CloneOptions = {
  /** Store the clone and its edits. It is then not rebuilt, as it cannot be lost. */
  durable?: boolean;
  /** Delete it after this many idle seconds. */
  ttl?: number;
};

/** The options of an upload's query string, such as `tile_size` or `subdivide`. */
export type UploadOptions = Record<
  string,
  string | number | boolean | readonly (string | number)[] | undefined
>;

export interface Client {
  /** A map that exists already. This sends nothing. */
  map(name: string): RemoteMap;
  /** Creates or replaces a map from a document, or from any file that the daemon reads. */
  upload(
    name: string,
    file: MapDocument | string | Blob | ArrayBuffer | ArrayBufferView,
    options?: UploadOptions,
  ): Promise<RemoteMap>;
  /** A match, which is made again from its template and its edits if it is lost or superseded. */
  clone(template: string, name: string, options?: CloneOptions): Promise<RemoteMap>;
  list(): Promise<Description[]>;
  delete(name: string): Promise<void>;
}

export interface ConnectOptions {
  token?: string;
  /** Milliseconds for a request, with its retries; 10,000 by default. */
  timeout?: number;
  /** How often to try again after a lost connection or a 502, 503 or 504; 3 by default. */
  retries?: number;
}

export function connect(url: string | URL, options?: ConnectOptions): Client;
