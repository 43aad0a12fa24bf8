/* Opens a map, and notices when anyone changes it. */
import { ApiError, asApiError, call, listAll, mapPath } from "../api/client.js";
import { oneAtATime } from "./pace.js";
import { defaultsFor } from "./settings.js";
import { openStart } from "./start.js";
import { keysOf, state, update } from "./state.js";
import { awaited } from "./waiting.js";

/** @typedef {import("../api/types.js").MapInfo} MapInfo */
/** @typedef {Partial<import("./state.js").State>} Changes */

const POLL_MILLISECONDS = 400;

/** What to set once the map is open. A new object for each opening.
 * @type {Changes} */
let wishes = {};

/** How each map was left.
 * @type {Map<string, Changes>} */
const left = new Map();

/** The part of the state that belongs to the open map.
 * @returns {Changes} */
export function settingsOfMap() {
  const { info, pinned, units, selected } = state;
  const own = info ? keysOf(defaultsFor(info)).map((key) => [key, state[key]]) : [];
  return { ...Object.fromEntries(own), pinned, units, selected };
}

export function rememberMap() {
  if (state.info) left.set(state.map, { ...settingsOfMap(), warnings: state.warnings });
}

/** @param {string} map Empty for the demo map, or else the first.
 * @param {Changes} [settings] Override the map's defaults. If absent, it opens as it was left. */
export function openMap(map, settings) {
  rememberMap();
  wishes = { ...(settings ?? left.get(map)) };
  const empty = { wet: [], undo: [], obstacles: [], units: [], warnings: null };
  update({ ...empty, map, info: null, trouble: null, on_scratch: true });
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
  const changes = { ...defaultsFor(info), ...start, pinned: false, ...wishes };
  if (changes.layer && !info.layers.includes(changes.layer)) {
    const title = `This map has no layer named ${changes.layer}`;
    changes.notice = { kind: "warning", title, text: "The default layer is used." };
  }
  return () => accept(info, changes);
}

export const refresh = oneAtATime(async () => {
  const before = { info: state.info, wishes };
  const step = await awaited(look()).catch((error) => {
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
