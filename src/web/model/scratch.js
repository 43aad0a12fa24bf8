/* Scratch maps: the viewer's own clones and uploads, which no game uses and which expire. */

const SUFFIX = /\.scratch-[0-9a-f]{8}$/;
const LONGEST_NAME = 64;

export const SCRATCH_FIELDS = { durable: "false", ttl: 3600 };

export function randomId() {
  const [value] = crypto.getRandomValues(new Uint32Array(1));
  return value.toString(16).padStart(8, "0");
}

/** @param {string} original */
export function scratchNameFor(original) {
  const suffix = `.scratch-${randomId()}`;
  return original.slice(0, LONGEST_NAME - suffix.length) + suffix;
}

/** @param {string} name */
export const originalOf = (name) => name.replace(SUFFIX, "");

/** @param {import("../api/types.js").MapInfo} info */
export const isScratch = (info) => SUFFIX.test(info.name) && info.ttl !== undefined;

/** A valid map name that resembles the file's.
 * @param {string} fileName */
export function mapNameFor(fileName) {
  const stem = fileName.replace(/(\.[^.]+)?(\.gz)?$/, "");
  const name = stem.replace(/[^A-Za-z0-9._-]+/g, "-").replace(/^[._-]+|-+$/g, "");
  return name.slice(0, LONGEST_NAME) || "map";
}
