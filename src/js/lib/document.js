// Prepares a JSON document for the module, which has no zlib: its packed grids are inflated here.
import { GridsweepError } from "./error.js";

/** Four bytes for each tile of the largest map. */
const MOST_BYTES = 2 ** 28;
/** A multiple of 3, so that the pieces' base64 can be joined. */
const PIECE = 3 * 4096;

/** @param {string} detail @param {string} [field] @param {unknown} [cause] */
const unreadable = (detail, field, cause) =>
  new GridsweepError({ status: 422, code: "unreadable_map", detail, field }, { cause });

/** @param {string} base64 */
async function inflate(base64) {
  const packed = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const reader = new Blob([packed])
    .stream()
    .pipeThrough(new DecompressionStream("deflate"))
    .getReader();
  const pieces = [];
  for (let size = 0, next = await reader.read(); !next.done; next = await reader.read()) {
    size += next.value.length;
    if (size > MOST_BYTES) throw new RangeError("it holds more than any map");
    pieces.push(next.value);
  }
  return new Uint8Array(await new Blob(pieces).arrayBuffer());
}

/** @param {Uint8Array} bytes */
function toBase64(bytes) {
  let text = "";
  for (let at = 0; at < bytes.length; at += PIECE)
    text += btoa(String.fromCharCode(...bytes.subarray(at, at + PIECE)));
  return text;
}

/** A copy of `grids` in which each of `names` that is packed is only base64.
 * @param {any} grids @param {string[]} names @param {string} prefix */
async function withInflated(grids, names, prefix) {
  const copy = { ...grids };
  for (const name of names.filter((name) => typeof grids[name] === "string")) {
    try {
      copy[name] = toBase64(await inflate(grids[name]));
    } catch (cause) {
      throw unreadable(`${name} is not the base64 of a whole zlib stream`, prefix + name, cause);
    }
  }
  return copy;
}

/** @param {unknown} value */
const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** @param {string} text */
function parse(text) {
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw unreadable(
      "the map is not JSON; the daemon reads other formats, and exports them as JSON",
      undefined,
      cause,
    );
  }
}

/** @param {unknown} given the document, or its text @returns {Promise<Uint8Array>} */
export async function documentBytes(given) {
  const text = given instanceof Uint8Array ? new TextDecoder().decode(given) : given;
  let document = typeof text === "string" ? parse(text) : text;
  if (isObject(document)) {
    document = await withInflated(document, ["tiles", "heights"], "");
    if (isObject(document.costs))
      document.costs = await withInflated(document.costs, Object.keys(document.costs), "costs.");
  }
  const rowsAsLists = (/** @type {string} */ _, /** @type {any} */ value) =>
    ArrayBuffer.isView(value) ? Array.from(/** @type {any} */ (value)) : value;
  return new TextEncoder().encode(JSON.stringify(document ?? null, rowsAsLists));
}
