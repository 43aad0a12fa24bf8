// Keeps a clone that is not durable in the state that this client left it in.
//
// Every request carries the ETag of that state, so no other copy can answer it. A 404 or 412 then means
// that the match was lost or superseded, and it is made again from its template and its edits.
import { GridsweepError } from "./error.js";
import { encoded } from "./transport.js";

/** @import { Edit } from "./queries.js" */
/** @import { Reply, Request, Transport } from "./transport.js" */

const EDITS_A_REQUEST = 10000;
const MOST_REBUILDS_A_REQUEST = 3;
const VERSIONS_REMEMBERED = 1024;

/** An ETag is "version-checksum". @param {string} etag */
export const checksumOf = (etag) => etag.slice(etag.lastIndexOf("-") + 1, -1);
/** @param {string} etag */
const versionOf = (etag) => parseInt(etag.slice(1));

/** @param {any} error */
const isLoss = (error) => error?.code === "no_such_map" || error?.code === "precondition_failed";

/** The edits that still matter, in order. */
class Journal {
  /** @type {Map<string, Edit>} */
  #edits = new Map();
  #templateHasObstacles;

  /** @param {boolean} templateHasObstacles */
  constructor(templateHasObstacles) {
    this.#templateHasObstacles = templateHasObstacles;
  }

  /** A later edit undoes an earlier one of the same id, or of the same tiles and effects.
   * @param {Edit} edit */
  add(edit) {
    const key =
      edit.op === "fill"
        ? JSON.stringify([
            edit.rect,
            edit.tiles,
            !edit.blocks,
            edit.height === undefined,
            Object.keys(edit.cost ?? {}),
          ])
        : edit.id;
    this.#edits.delete(key);
    if (edit.op !== "remove" || this.#templateHasObstacles) this.#edits.set(key, edit);
  }

  /** The edits, in lists that a request holds. The daemon counts each of a fill's tiles. */
  *lists() {
    let [list, size] = [/** @type {Edit[]} */ ([]), 0];
    for (const edit of this.#edits.values()) {
      const added = (edit.op === "fill" && edit.tiles?.length) || 1;
      if (list.length && size + added > EDITS_A_REQUEST) {
        yield list;
        [list, size] = [[], 0];
      }
      list.push(edit);
      size += added;
    }
    if (list.length) yield list;
  }
}

export class Match {
  #transport;
  #cloning;
  #templateChecksum;
  #journal;
  #etag = "";
  #highestVersion = 0;
  #hasEnded = false;
  /** The ETag of each recent version. @type {Map<number, string>} */
  #history = new Map();
  /** Writes and rebuilds go one at a time. @type {Promise<unknown>} */
  #changes = Promise.resolve();

  /** @param {Transport} transport @param {Request} cloning @param {Reply} cloned */
  constructor(transport, cloning, cloned) {
    this.#transport = transport;
    this.#cloning = cloning;
    this.#templateChecksum = checksumOf(cloned.etag);
    this.#journal = new Journal(cloned.value.obstacle_count > 0);
    this.#reach(cloned.etag);
  }

  /** @param {string} etag */
  #reach(etag) {
    this.#etag = etag;
    this.#highestVersion = Math.max(this.#highestVersion, versionOf(etag));
    this.#history.set(versionOf(etag), etag);
    if (this.#history.size > VERSIONS_REMEMBERED)
      this.#history.delete(this.#history.keys().next().value ?? 0);
  }

  /** @template T @param {() => Promise<T>} change */
  #inTurn(change) {
    const done = this.#changes.then(change);
    this.#changes = done.catch(() => {});
    return done;
  }

  async #rebuild() {
    let { etag } = await this.#transport.send(this.#cloning);
    if (checksumOf(etag) !== this.#templateChecksum)
      throw new GridsweepError({
        code: "template_changed",
        detail: "the match was lost, and its template is no longer the same",
      });
    for (const edits of this.#journal.lists()) {
      ({ etag } = await this.#transport.send(
        encoded({ method: "PATCH", path: this.#cloning.path, fields: { edits }, etag }),
      ));
    }
    if (checksumOf(etag) !== checksumOf(this.#etag))
      throw new GridsweepError({
        code: "rebuild_failed",
        detail: "the match was lost, and its edits did not make it again",
      });
    this.#reach(etag);
  }

  /** A match can be lost again while it is rebuilt; the request's next try then finds that out.
   * @param {string} lost the ETag that was refused */
  async #mend(lost) {
    try {
      if (lost === this.#etag) await this.#rebuild();
    } catch (error) {
      if (/** @type {any} */ (error).code !== "precondition_failed") throw error;
    }
  }

  /** @param {Request} request @param {Edit[]} edits that it makes */
  write(request, edits) {
    const kept = structuredClone(edits);
    return this.#inTurn(async () => {
      for (let rebuilds = 0; ; rebuilds++) {
        try {
          const reply = await this.#transport.send({ ...request, etag: this.#etag });
          for (const edit of kept) this.#journal.add(edit);
          this.#reach(reply.etag);
          return reply;
        } catch (error) {
          if (!isLoss(error) || rebuilds === MOST_REBUILDS_A_REQUEST) throw error;
          await this.#mend(this.#etag);
        }
      }
    });
  }

  /** It sees every write that was asked for before it. @param {Request} request */
  async read(request) {
    const version = request.parameters?.at_version;
    if (version !== undefined) return this.#readEarlier(request, Number(version));
    // The ETag asks for as much, and versions start afresh when the match is rebuilt.
    if (Number(request.parameters?.min_version) <= this.#highestVersion)
      request = { ...request, parameters: { ...request.parameters, min_version: undefined } };
    for (let rebuilds = 0; ;) {
      await this.#changes;
      const etag = this.#etag;
      try {
        return await this.#transport.send({ ...request, etag });
      } catch (error) {
        if (!isLoss(error)) throw error;
        await this.#changes;
        // Otherwise one of our own writes overtook it.
        if (etag !== this.#etag) continue;
        if (this.#hasEnded || rebuilds++ === MOST_REBUILDS_A_REQUEST) throw error;
        await this.#inTurn(() => this.#mend(etag));
      }
    }
  }

  /** Rebuilding brings no old version back. @param {Request} request @param {number} version */
  async #readEarlier(request, version) {
    await this.#changes;
    const etag = this.#history.get(version);
    try {
      if (etag) return await this.#transport.send({ ...request, etag });
    } catch (error) {
      if (!isLoss(error)) throw error;
    }
    throw new GridsweepError({
      status: 410,
      code: "version_gone",
      field: "at_version",
      detail: `version ${version} of this match is gone`,
    });
  }

  /** Waits for the writes that were asked for. No read rebuilds the match from now on. */
  async end() {
    this.#hasEnded = true;
    await this.#changes;
  }
}
