// Maps in a daemon.
import { checksumOf, Match } from "./match.js";
import { QUERY_NAMES } from "./queries.js";
import { encoded, Transport } from "./transport.js";

/** @import { CloneOptions, ConnectOptions, ReadOptions, UploadOptions } from "./index.js" */
/** @import { Edit } from "./queries.js" */
/** @import { Reply, Request } from "./transport.js" */

/** @param {string} name */
const pathOf = (name) => `/v1/maps/${encodeURIComponent(name)}`;

class RemoteMap {
  #transport;
  /** @type {Match | undefined} */
  #match;
  #etag = "";

  /** @param {Transport} transport @param {string} name @param {Reply} [made] @param {Match} [match] */
  constructor(transport, name, made, match) {
    this.#transport = transport;
    this.#match = match;
    this.#etag = made?.etag ?? "";
    this.name = name;
    /** @type {string[]} */
    this.warnings = made?.value.warnings ?? [];
  }

  get checksum() {
    return this.#etag ? checksumOf(this.#etag) : undefined;
  }

  /**
   * @param {string} method @param {string} route @param {unknown} fields @param {ReadOptions} options
   * @param {Edit[]} [edits] that it makes
   */
  async #send(method, route, fields, { signal, ...parameters }, edits) {
    const request = encoded({
      method,
      path: pathOf(this.name) + route,
      parameters,
      fields,
      signal,
    });
    const match = this.#match;
    const { value, etag } = await (!match
      ? this.#transport.send(request)
      : edits
        ? match.write(request, edits)
        : match.read(request));
    // A slow read may come back after a later write.
    if (edits || (!match && parameters.at_version === undefined)) this.#etag = etag;
    return value;
  }

  static {
    for (const name of QUERY_NAMES.filter((name) => name !== "intersect")) {
      /** @type {any} */ (this.prototype)[name] = function (
        /** @type {unknown} */ fields,
        options = {},
      ) {
        return this.#send("POST", `/${name}`, fields ?? null, options);
      };
    }
  }

  /** It needs no map. @param {unknown} fields @param {ReadOptions} options */
  async intersect(fields, { signal } = {}) {
    return (
      await this.#transport.send(
        encoded({ method: "POST", path: "/v1/intersect", fields: fields ?? null, signal }),
      )
    ).value;
  }

  /** @param {{edits?: Edit[], dry_run?: boolean}} fields @param {ReadOptions} options */
  async batch(fields, options = {}) {
    const writes = fields?.edits?.length && !fields.dry_run;
    return this.#send("POST", "/batch", fields ?? null, options, writes ? fields.edits : undefined);
  }

  /** @param {Edit[]} edits @param {ReadOptions} options */
  edit(edits, { signal } = {}) {
    return this.#send("PATCH", "", { edits }, { signal }, edits);
  }

  /** @param {ReadOptions} options */
  describe(options = {}) {
    return this.#send("GET", "", undefined, options);
  }

  /** @param {ReadOptions} options */
  export(options = {}) {
    return this.#send("GET", "/export", undefined, options);
  }

  async delete() {
    const match = this.#match;
    this.#match = undefined;
    await match?.end();
    try {
      await this.#transport.send({ method: "DELETE", path: pathOf(this.name) });
    } catch (error) {
      // A match that was lost is as good as deleted.
      if (!match || /** @type {any} */ (error).code !== "no_such_map") throw error;
    }
  }
}

/** @param {unknown} file @returns {BodyInit} */
function bodyOf(file) {
  const isBytes = file instanceof Blob || file instanceof ArrayBuffer || ArrayBuffer.isView(file);
  return typeof file === "string" || isBytes
    ? /** @type {BodyInit} */ (file)
    : JSON.stringify(file);
}

class Client {
  #transport;

  /** @param {Transport} transport */
  constructor(transport) {
    this.#transport = transport;
  }

  /** @param {string} name */
  map(name) {
    return new RemoteMap(this.#transport, name);
  }

  /** @param {string} name @param {unknown} file @param {UploadOptions} parameters */
  async upload(name, file, parameters = {}) {
    const made = await this.#transport.send({
      method: "PUT",
      path: pathOf(name),
      parameters,
      body: bodyOf(file),
    });
    return new RemoteMap(this.#transport, name, made);
  }

  /** @param {string} template @param {string} name @param {CloneOptions} options */
  async clone(template, name, options = {}) {
    const cloning = {
      method: "PUT",
      path: pathOf(name),
      parameters: { ...options, clone_of: template },
    };
    const made = await this.#transport.send(cloning);
    const match = made.value.durable ? undefined : new Match(this.#transport, cloning, made);
    return new RemoteMap(this.#transport, name, made, match);
  }

  async list() {
    const maps = [];
    for (let after; after !== null;) {
      /** @type {Reply} */
      const { value } = await this.#transport.send({
        method: "GET",
        path: "/v1/maps",
        parameters: { after },
      });
      maps.push(...value.maps);
      after = value.next;
    }
    return maps;
  }

  /** @param {string} name */
  delete(name) {
    return this.map(name).delete();
  }
}

/** @param {string | URL} url @param {ConnectOptions} options */
export const connect = (url, options = {}) => new Client(new Transport(url, options));
