/* All that the viewer knows. Only `update` changes it, and values are replaced, never altered. */
import { DEFAULTS, EDIT_DEFAULTS } from "./settings.js";

/** @typedef {import("../api/types.js").Pair} Pair */
/** @typedef {import("../api/types.js").Rect} Rect */

/**
 * @typedef {object} Retry Of an upload that other options might mend.
 * @property {string} options Those that were tried.
 * @property {string} field The option that `choices` are for.
 * @property {string[]} choices
 * @property {(options: string) => unknown} run
 */

/**
 * @typedef {object} Notice
 * @property {"info" | "warning" | "error" | "progress"} kind Only "info" goes by itself.
 * @property {string} title
 * @property {string} [text]
 * @property {number} [fraction] Of progress, if it is known.
 * @property {boolean} [offersToken]
 * @property {Retry} [retry]
 */

export const state = {
  ...DEFAULTS,
  ...EDIT_DEFAULTS,
  /** Whether B stays where it is instead of following the mouse. */
  pinned: false,
  /** Where the tool acts, in the world. */
  cursor: DEFAULTS.to,
  /** The canvas, in CSS pixels. */
  size: /** @type {Pair} */ ([1, 1]),
  /** The map that was asked for; empty for any. */
  map: "",
  info: /** @type {import("../api/types.js").MapInfo | null} */ (null),
  /** Counts changes of `info`. Unlike a version, it keeps growing from one map to the next. */
  revision: 0,
  /** Counts the pieces of terrain that have arrived. */
  arrivals: 0,
  obstacles: /** @type {import("../api/types.js").Obstacle[]} */ ([]),
  /** Why the map cannot be read just now. */
  trouble: /** @type {import("../api/client.js").ApiError | null} */ (null),
  /** How many requests are late. */
  overdue: 0,
  answer: /** @type {import("./asker.js").Answer | null} */ (null),
  /** The point where the obstacle or selection now being drawn began. */
  anchor: /** @type {Pair | null} */ (null),
  /** What the stroke in progress has covered. */
  stroke: /** @type {Rect[]} */ ([]),
  /** Painted tiles that the terrain does not show yet, and from which revision it will. */
  wet: /** @type {{rect: Rect, revision: number}[]} */ ([]),
  /** What would take back each stroke on the open map, oldest first. */
  undo: /** @type {import("../api/types.js").Edit[][]} */ ([]),
  units: /** @type {import("./units.js").Unit[]} */ ([]),
  /** Ids of units. */
  selected: /** @type {Set<number>} */ (new Set()),
  /** What was said as the open map's file was read, if that had warnings. */
  warnings: /** @type {Notice | null} */ (null),
  notice: /** @type {Notice | null} */ (null),
};

/** @typedef {typeof state} State */

/** @type {{keys: (keyof State)[], react: () => void}[]} */
const watchers = [];

/** Calls `react` now, and whenever one of `keys` changes.
 * @param {(keyof State)[]} keys
 * @param {() => void} react */
export function watch(keys, react) {
  watchers.push({ keys, react });
  react();
}

/** @param {Partial<State>} changes */
export function update(changes) {
  const changed = keysOf(changes).filter((key) => changes[key] !== state[key]);
  Object.assign(state, changes);
  for (const { keys, react } of watchers) if (keys.some((key) => changed.includes(key))) react();
}

/**
 * @template {object} T
 * @param {T} object
 */
export const keysOf = (object) => /** @type {(keyof T & string)[]} */ (Object.keys(object));
