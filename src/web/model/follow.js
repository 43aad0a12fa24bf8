/* Opens a map, and notices when anyone changes it. */
import { ApiError, asApiError, call, listAll, mapPath } from "../api/client.js";
import { toWorld } from "./grid.js";
import { oneAtATime } from "./pace.js";
import { defaultsFor } from "./settings.js";
import { state, update } from "./state.js";

/** @typedef {import("../api/types.js").MapInfo} MapInfo */
/** @typedef {import("../api/types.js").Pair} Pair */
/** @typedef {Partial<import("./state.js").State>} Changes */

const POLL_MILLISECONDS = 400;

/** What to set once the map is open. A new object for each opening.
 * @type {Changes} */
let wishes = {};

/** @param {string} map Empty for the demo map, or else the first.
 * @param {Changes} [settings] Override the map's defaults. */
export function openMap(map, settings = {}) {
  wishes = { ...settings };
  update({
    map,
    info: null,
    trouble: null,
    anchor: null,
    wet: [],
    obstacles: [],
    on_scratch: true,
  });
  refresh();
}

/** Takes a newer description of the open map, or of its scratch clone.
 * @param {MapInfo} info
 * @param {Changes} [changes] */
export function accept(info, changes = {}) {
  update({ ...changes, info, map: info.name, revision: state.revision + 1, trouble: null });
}

/** @returns {Promise<string[]>} */
export const listMaps = async () => (await listAll("v1/maps", "maps")).map((map) => map.name);

async function firstMap() {
  const names = await listMaps();
  if (names.length === 0) throw new ApiError(404, "no_maps", "This daemon has no maps yet.");
  return names.includes("demo") ? "demo" : names[0];
}

/** An open place near the middle, so that A does not start in a wall.
 * @param {MapInfo} info
 * @returns {Promise<Changes>} */
async function openStart(info) {
  const [width, height] = [Math.min(info.width, 128), Math.min(info.height, 128)];
  const [left, top] = [(info.width - width) >> 1, (info.height - height) >> 1];
  const { body } = await call(mapPath(info.name, "export", { rect: [left, top, width, height] }));
  /** @type {string[]} */
  const rows = body.rows ?? [];
  /** @type {{tile: Pair, cost: number} | undefined} */
  let best;
  rows.forEach((row, y) => {
    for (let x = row.indexOf("."); x >= 0; x = row.indexOf(".", x + 1)) {
      const roomy = x > 0 && [-1, 0, 1].every((dy) => rows[y + dy]?.startsWith("...", x - 1));
      const cost = Math.hypot(x - width / 2, y - height / 2) + (roomy ? 0 : width);
      if (!best || cost < best.cost) best = { tile: [left + x + 0.5, top + y + 0.5], cost };
    }
  });
  return best ? { from: toWorld(info, best.tile) } : {};
}

/** Returns the step to take if nothing else has changed the map meanwhile. */
async function look() {
  const { map, info: known } = state;
  /** @type {MapInfo} */
  const info = (await call(mapPath(map || (await firstMap())))).body;
  if (known) {
    const same = info.version === known.version && info.checksum === known.checksum;
    return () => (same ? update({ trouble: null }) : accept(info));
  }
  const start = wishes.from || info.name === "demo" ? {} : await openStart(info);
  return () => accept(info, { ...defaultsFor(info), ...start, pinned: false, ...wishes });
}

export const refresh = oneAtATime(async () => {
  const before = { info: state.info, wishes };
  const step = await look().catch((error) => {
    const trouble = asApiError(error);
    return () => trouble.message === state.trouble?.message || update({ trouble });
  });
  if (state.info === before.info && wishes === before.wishes) step();
});

export function startFollowing() {
  setInterval(() => {
    /* Only a new token can mend a 401, and entering one refreshes. */
    if (!document.hidden && state.trouble?.status !== 401) refresh();
  }, POLL_MILLISECONDS);
}
