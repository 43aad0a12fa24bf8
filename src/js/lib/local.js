// Maps in this process.
import { decode, encode } from "./cbor.js";
import { documentBytes } from "./document.js";
import { GridsweepError } from "./error.js";
import { QUERY_NAMES } from "./queries.js";
import { checked, replyBytes, start, wasm, withBytes } from "./wasm.js";

/** Frees a map that was forgotten, if the collector ever finds it. */
const forgotten = new FinalizationRegistry((/** @type {number} */ pointer) =>
  wasm.free_map(pointer),
);

class LocalMap {
  #pointer;

  /** @param {number} pointer */
  constructor(pointer) {
    this.#pointer = pointer;
    forgotten.register(this, pointer, this);
  }

  get #map() {
    if (!this.#pointer)
      throw new GridsweepError({ code: "no_such_map", detail: "this map has been freed" });
    return this.#pointer;
  }

  /** @param {string} name @param {unknown} fields */
  #ask(name, fields) {
    const map = this.#map;
    checked(withBytes(encode([name, fields]), (request, length) => wasm.ask(map, request, length)));
    return decode(replyBytes());
  }

  static {
    for (const name of [...QUERY_NAMES, "batch"]) {
      /** @type {any} */ (this.prototype)[name] = function (/** @type {unknown} */ fields) {
        return this.#ask(name, fields);
      };
    }
    // Node before 20.4 and some browsers have no `using`.
    if (Symbol.dispose) /** @type {any} */ (this.prototype)[Symbol.dispose] = this.prototype.free;
  }

  /** @param {unknown} edits */
  edit(edits) {
    return this.#ask("edit", { edits });
  }

  describe() {
    checked(wasm.describe_map(this.#map));
    return decode(replyBytes());
  }

  get checksum() {
    return this.describe().checksum;
  }

  export() {
    checked(wasm.export_map(this.#map));
    return JSON.parse(new TextDecoder().decode(replyBytes()));
  }

  clone() {
    return new LocalMap(checked(wasm.clone_map(this.#map)));
  }

  free() {
    if (!this.#pointer) return;
    forgotten.unregister(this);
    wasm.free_map(this.#pointer);
    this.#pointer = 0;
  }
}

/** @param {unknown} document */
export async function load(document) {
  const [bytes] = await Promise.all([documentBytes(document), start()]);
  return new LocalMap(checked(withBytes(bytes, wasm.load_map)));
}
