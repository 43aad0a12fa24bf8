/* What a user can set and a link can hold. Names that the API has are the API's. */
import { toWorld } from "./grid.js";

/** @typedef {import("../api/types.js").MapInfo} MapInfo */
/** @typedef {import("../api/types.js").Pair} Pair */
/** @typedef {import("../api/types.js").Rect} Rect */
/** @typedef {typeof DEFAULTS} Settings */

export const QUERIES = ["sweep", "move", "path", "los", "fov", "army"];
export const TOOLS = ["aim", "wall", "erase", "obstacle", "height", "cost", "units"];

export const DEFAULTS = {
  query: "sweep",
  from: /** @type {Pair} */ ([500, 200]),
  to: /** @type {Pair} */ ([900, 500]),
  layer: "",
  corners: "graze",
  ignore: "",
  team: /** @type {number | null} */ (null),
  ignore_start: false,
  ignore_end: false,
  body: "point",
  box: /** @type {Pair} */ ([1, 1]),
  radius: 0.5,
  response: "slide",
  skin: /** @type {number | null} */ (null),
  mode: "any_angle",
  nearest: false,
  flow: false,
  range: 8,
  from_height: /** @type {number | null} */ (null),
  to_height: /** @type {number | null} */ (null),
  heights: true,
  targets: false,
  fog: false,
  unit_team: 0,
  /** In tiles. */
  unit_range: 10,
  /** The part of the world to show; null for the whole map. */
  view: /** @type {Rect | null} */ (null),
};

/** The settings that make sense on one map only.
 * @param {MapInfo} info
 * @returns {Partial<Settings>} */
export function defaultsFor(info) {
  const side = Math.min(...info.tile_size);
  /** @param {number} tiles */
  const size = (tiles) => Number((tiles * side).toPrecision(6));
  const ends = {
    from: toWorld(info, [Math.floor(info.width / 2) + 0.5, Math.floor(info.height / 2) + 0.5]),
    to: toWorld(info, [Math.floor(info.width * 0.8) + 0.5, Math.floor(info.height * 0.7) + 0.5]),
  };
  return {
    ...(info.name === "demo" ? { from: DEFAULTS.from, to: DEFAULTS.to } : ends),
    box: [size(1), size(1)],
    radius: size(0.5),
    range: size(Math.max(info.width, info.height) > 64 ? 32 : 10),
    layer: "",
    ignore: "",
    skin: null,
    view: null,
  };
}

/**
 * @typedef {object} Parser
 * @property {(text: string) => unknown} read Gives undefined for text that will not do.
 * @property {string} wants Completes "Needs ...".
 */

/** @param {string} text */
const wordsOf = (text) => text.match(/[^\s,]+/g) ?? [];

/** @param {number} count
 * @param {string} wants
 * @param {(value: number, index: number) => boolean} [accept]
 * @returns {Parser} */
const numbers = (count, wants, accept = () => true) => ({
  wants,
  read(text) {
    const values = wordsOf(text).map(Number);
    if (values.length !== count || !values.every(Number.isFinite) || !values.every(accept))
      return undefined;
    return count === 1 ? values[0] : values;
  },
});

/** @param {number} least
 * @param {number} most */
const whole = (least, most) =>
  numbers(
    1,
    `a whole number from ${least} to ${most}`,
    (value) => Number.isInteger(value) && value >= least && value <= most,
  );

/** @param {string[]} choices
 * @returns {Parser} */
const oneOf = (choices) => ({
  wants: `one of ${choices.join(", ")}`,
  read: (text) => (choices.includes(text) ? text : undefined),
});

/** @param {Parser} parser
 * @returns {Parser} */
const optional = ({ wants, read }) => ({
  wants: `${wants}, or nothing`,
  read: (text) => (text.trim() === "" ? null : read(text)),
});

const number = numbers(1, "a number");
const positive = numbers(1, "a number above 0", (value) => value > 0);
const point = numbers(2, "two numbers, x and y");
const team = whole(0, 31);
/** @type {Parser} */
const anyText = { wants: "text", read: String };
/** @type {Parser} */
const flag = {
  wants: "true or false",
  read: (text) => (text === "true" || text === "false" ? text === "true" : undefined),
};
/** @type {Parser} */
const teams = {
  wants: "whole numbers from 0 to 31, or nothing",
  read(text) {
    const values = wordsOf(text).map(team.read);
    return values.includes(undefined) ? undefined : [...new Set(values)];
  },
};

/** @type {Record<keyof Settings, Parser>} */
export const PARSERS = {
  query: oneOf(QUERIES),
  from: point,
  to: point,
  layer: anyText,
  corners: oneOf(["strict", "graze", "squeeze"]),
  ignore: { wants: "ids", read: (text) => wordsOf(text).join(",") },
  team: optional(team),
  ignore_start: flag,
  ignore_end: flag,
  body: oneOf(["point", "box", "circle"]),
  box: numbers(2, "two numbers above 0", (value) => value > 0),
  radius: positive,
  response: oneOf(["stop", "slide", "bounce"]),
  skin: optional(number),
  mode: oneOf(["any_angle", "grid", "shortest"]),
  nearest: flag,
  flow: flag,
  range: positive,
  from_height: optional(number),
  to_height: optional(number),
  heights: flag,
  targets: flag,
  fog: flag,
  unit_team: whole(0, 3),
  unit_range: whole(1, 64),
  view: numbers(4, "x, y, width and height", (value, index) => index < 2 || value > 0),
};

/** How edits are made. No link holds these: opening one must never arm a live map. */
export const EDIT_DEFAULTS = {
  tool: "aim",
  on_scratch: true,
  brush: 1,
  blocks: "all",
  brush_height: 1,
  brush_cost: 8,
  open_to: /** @type {number[]} */ ([]),
  squad: 20,
  unit_size: "small",
  import_options: "",
};

/** @type {Record<keyof typeof EDIT_DEFAULTS, Parser>} */
export const EDIT_PARSERS = {
  tool: oneOf(TOOLS),
  on_scratch: flag,
  brush: whole(1, 64),
  blocks: oneOf(["all", "shown"]),
  brush_height: number,
  brush_cost: whole(1, 255),
  open_to: teams,
  squad: whole(1, 1000),
  unit_size: oneOf(["small", "medium", "large"]),
  import_options: anyText,
};

/** The layer that the query tests, by the API's rule.
 * @param {Pick<Settings, "query" | "layer">} settings
 * @param {MapInfo} info */
export function layerInUse({ query, layer }, { layers }) {
  if (layers.includes(layer)) return layer;
  return isAboutSight(query) && layers.includes("sight") ? "sight" : layers[0];
}

/** @param {string} tool */
export const isEditing = (tool) => tool !== "aim" && tool !== "units";

/** @param {string} query */
export const isAboutSight = (query) => query === "los" || query === "fov";

/** @param {Pick<Settings, "query" | "body">} settings */
export const bodyInUse = ({ query, body }) => (isAboutSight(query) ? "point" : body);
