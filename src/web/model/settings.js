/* What a user can set and a link can hold. Names that the API has are the API's. */
import { toWorld } from "./grid.js";

/** @typedef {import("../api/types.js").MapInfo} MapInfo */
/** @typedef {import("../api/types.js").Pair} Pair */
/** @typedef {import("../api/types.js").Rect} Rect */
/** @typedef {typeof DEFAULTS} Settings */

export const QUERIES = ["sweep", "move", "path", "los", "fov"];
export const TOOLS = ["aim", "wall", "erase", "obstacle", "height"];

export const DEFAULTS = {
  query: "sweep",
  from: /** @type {Pair} */ ([500, 200]),
  to: /** @type {Pair} */ ([900, 500]),
  layer: "",
  corners: "graze",
  ignore: "",
  ignore_start: false,
  ignore_end: false,
  body: "point",
  box: /** @type {Pair} */ ([1, 1]),
  radius: 0.5,
  response: "slide",
  skin: /** @type {number | null} */ (null),
  mode: "any_angle",
  nearest: false,
  range: 8,
  from_height: /** @type {number | null} */ (null),
  to_height: /** @type {number | null} */ (null),
  heights: true,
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

/** @typedef {(text: string) => unknown} Parser Gives undefined for text that will not do. */

/** @param {number} count
 * @param {(values: number[]) => boolean} [accept]
 * @returns {Parser} */
const numbers =
  (count, accept = () => true) =>
  (text) => {
    const values = (text.match(/[^\s,]+/g) ?? []).map(Number);
    if (values.length !== count || !values.every(Number.isFinite) || !accept(values))
      return undefined;
    return count === 1 ? values[0] : values;
  };

/** @param {number[]} values */
const positive = (values) => values.every((value) => value > 0);
/** @param {string[]} choices
 * @returns {Parser} */
const oneOf = (choices) => (text) => (choices.includes(text) ? text : undefined);
/** @type {Parser} */
const flag = (text) => ({ true: true, false: false })[text];
/** @type {Parser} */
const optionalNumber = (text) => (text.trim() === "" ? null : numbers(1)(text));

/** @type {Record<keyof Settings, Parser>} */
export const PARSERS = {
  query: oneOf(QUERIES),
  from: numbers(2),
  to: numbers(2),
  layer: String,
  corners: oneOf(["strict", "graze", "squeeze"]),
  ignore: (text) => (text.match(/[^\s,]+/g) ?? []).join(","),
  ignore_start: flag,
  ignore_end: flag,
  body: oneOf(["point", "box", "circle"]),
  box: numbers(2, positive),
  radius: numbers(1, positive),
  response: oneOf(["stop", "slide", "bounce"]),
  skin: optionalNumber,
  mode: oneOf(["any_angle", "grid", "shortest"]),
  nearest: flag,
  range: numbers(1, positive),
  from_height: optionalNumber,
  to_height: optionalNumber,
  heights: flag,
  view: numbers(4, (values) => positive(values.slice(2))),
};

/** How edits are made. No link holds these: opening one must never arm a live map. */
export const EDIT_DEFAULTS = {
  tool: "aim",
  on_scratch: true,
  brush: 1,
  blocks: "all",
  brush_height: 1,
  import_options: "",
};

/** @type {Record<keyof typeof EDIT_DEFAULTS, Parser>} */
export const EDIT_PARSERS = {
  tool: oneOf(TOOLS),
  on_scratch: flag,
  brush: numbers(1, ([size]) => Number.isInteger(size) && size >= 1 && size <= 64),
  blocks: oneOf(["all", "shown"]),
  brush_height: numbers(1),
  import_options: String,
};

/** The layer that the query tests, by the API's rule.
 * @param {Pick<Settings, "query" | "layer">} settings
 * @param {MapInfo} info */
export function layerInUse({ query, layer }, { layers }) {
  if (layers.includes(layer)) return layer;
  return isAboutSight(query) && layers.includes("sight") ? "sight" : layers[0];
}

/** @param {string} query */
export const isAboutSight = (query) => query === "los" || query === "fov";

/** @param {Pick<Settings, "query" | "body">} settings */
export const bodyInUse = ({ query, body }) => (isAboutSight(query) ? "point" : body);
