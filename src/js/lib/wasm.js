// The one instance of the WebAssembly module, and the passing of bytes to and from it.
import { decode, encode } from "./cbor.js";
import { GridsweepError } from "./error.js";

/**
 * See wasm/module.c. A map is a pointer, and 0 is a failure.
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(size: number) => number} allocate
 * @property {(memory: number) => void} release
 * @property {() => number} reply_bytes
 * @property {() => number} reply_length
 * @property {(text: number, length: number) => number} load_map
 * @property {(map: number) => number} clone_map
 * @property {(map: number) => void} free_map
 * @property {(map: number) => number} describe_map
 * @property {(map: number) => number} export_map
 * @property {(map: number, request: number, length: number) => number} ask
 */

const WASI_NOT_IMPLEMENTED = 52;

/** Set once `start` has ended. @type {Exports} */
export let wasm;

/** @param {number} start @param {number} length */
const bytesAt = (start, length) => new Uint8Array(wasm.memory.buffer, start, length);

/** Copies `bytes` in, with a NUL after them; 0 if there is no room. @param {Uint8Array} bytes */
function copyIn(bytes) {
  const start = bytes.length < 2 ** 31 ? wasm.allocate(bytes.length + 1) : 0;
  if (!start) return 0;
  const room = bytesAt(start, bytes.length + 1);
  room.set(bytes);
  room[bytes.length] = 0;
  return start;
}

/** @param {Uint8Array} bytes @param {(start: number, length: number) => number} use */
export function withBytes(bytes, use) {
  const start = copyIn(bytes);
  if (!start)
    throw new GridsweepError({
      status: 507,
      code: "out_of_memory",
      detail: "the module's memory does not hold this",
    });
  try {
    return use(start, bytes.length);
  } finally {
    wasm.release(start);
  }
}

/** Valid until the next call of the module. */
export const replyBytes = () => bytesAt(wasm.reply_bytes(), wasm.reply_length());

/** Throws the module's problem if `result` is 0. @param {number} result */
export function checked(result) {
  if (!result) throw new GridsweepError(decode(replyBytes()));
  return result;
}

/** For wasm/libraries.c. It must not throw, which would leave C's stack as it is.
 * @param {number} text @param {number} length @param {number} lengthOut */
function jsonToCbor(text, length, lengthOut) {
  try {
    // The reader marks the long arrays that it hides in strings with a bare U+0001.
    const json = new TextDecoder().decode(bytesAt(text, length)).replaceAll("\u0001", "\\u0001");
    const cbor = encode(JSON.parse(json));
    const start = copyIn(cbor);
    new DataView(wasm.memory.buffer).setUint32(lengthOut, cbor.length, true);
    return start;
  } catch {
    return 0;
  }
}

async function readModule() {
  const url = new URL("./gridsweep.wasm", import.meta.url);
  if (url.protocol === "file:") {
    // In a variable, so that a bundler for browsers does not look for it.
    const files = "node:fs/promises";
    return (await import(/* webpackIgnore: true */ /* @vite-ignore */ files)).readFile(url);
  }
  const reply = await fetch(url);
  if (!reply.ok) throw new Error(`${url} answers ${reply.status}`);
  return reply.arrayBuffer();
}

async function instantiate() {
  // The C library links in these calls for its streams, which nothing here opens.
  const unsupported = () => WASI_NOT_IMPLEMENTED;
  const { instance } = await WebAssembly.instantiate(await readModule(), {
    host: { json_to_cbor: jsonToCbor },
    wasi_snapshot_preview1: { fd_close: unsupported, fd_seek: unsupported, fd_write: unsupported },
  });
  wasm = /** @type {any} */ (instance.exports);
}

/** @type {Promise<void> | undefined} */
let starting;

export function start() {
  starting ??= instantiate().catch((cause) => {
    starting = undefined;
    throw new GridsweepError(
      { code: "no_module", detail: `cannot load gridsweep.wasm: ${cause.message}` },
      { cause },
    );
  });
  return starting;
}
