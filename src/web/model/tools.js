/* What the tools do. They act at the cursor, so the mouse and the keyboard share them. Nothing is
 * sent until a stroke ends, so one that turns into a pinch changes nothing. */
import { clipToMap, pair, rectBetween, tileAt } from "./grid.js";
import { isEditing } from "./settings.js";
import { state, update, watch } from "./state.js";
import { dropSquad, selectBetween } from "./units.js";
import { commitStroke } from "./writes.js";

/** @typedef {import("../api/types.js").MapInfo} MapInfo */
/** @typedef {import("../api/types.js").Pair} Pair */

/** Where the stroke in progress last painted.
 * @type {Pair | null} */
let lastTile = null;

/** The tiles that the tool would change at `tile`, if any are on the map.
 * @param {MapInfo} info
 * @param {Pair} tile */
export function footprint(info, tile) {
  const { tool, anchor, brush } = state;
  if (tool === "obstacle")
    return clipToMap(info, rectBetween(anchor ? tileAt(info, anchor) : tile, tile));
  return clipToMap(info, [...pair((axis) => tile[axis] - Math.floor(brush / 2)), brush, brush]);
}

/** The tiles after `from` up to `to`, each sharing a side with the last, so that a quick stroke
 * leaves no gap for any corner rule.
 * @param {Pair} from
 * @param {Pair} to */
function tilesBetween(from, to) {
  const span = pair((axis) => Math.abs(to[axis] - from[axis]));
  const done = [0, 0];
  const tiles = [];
  while (done[0] < span[0] || done[1] < span[1]) {
    done[(done[0] + 0.5) * span[1] < (done[1] + 0.5) * span[0] ? 0 : 1]++;
    tiles.push(pair((axis) => from[axis] + Math.sign(to[axis] - from[axis]) * done[axis]));
  }
  return tiles;
}

/** @param {MapInfo} info
 * @param {Pair[]} tiles */
function paint(info, tiles) {
  const rects = tiles.map((tile) => footprint(info, tile)).filter((rect) => rect !== null);
  if (rects.length) update({ stroke: [...state.stroke, ...rects] });
}

/** With Aim, a stroke is a box that selects units. */
export function beginStroke() {
  const { info, cursor, tool } = state;
  if (!info) return;
  if (tool === "obstacle" || tool === "aim") return update({ anchor: cursor });
  lastTile = tileAt(info, cursor);
  if (isEditing(tool)) paint(info, [lastTile]);
}

export function continueStroke() {
  const { info, cursor, tool } = state;
  if (!info || !lastTile || !isEditing(tool)) return;
  const tiles = tilesBetween(lastTile, tileAt(info, cursor));
  lastTile = tiles.at(-1) ?? lastTile;
  paint(info, tiles);
}

export function endStroke() {
  const { info, cursor, anchor, tool } = state;
  if (anchor && tool === "aim") selectBetween(anchor, cursor);
  if (anchor && tool === "obstacle" && info) paint(info, [tileAt(info, cursor)]);
  if (lastTile && tool === "units") dropSquad();
  commitStroke();
  cancelStroke();
}

export function cancelStroke() {
  lastTile = null;
  update({ anchor: null, stroke: [] });
}

function dropStrokeWithMap() {
  const { info, tool, anchor, stroke } = state;
  if (info) return;
  if (isEditing(tool) && (anchor || stroke.length))
    update({ notice: { kind: "warning", title: "The unfinished edit was dropped" } });
  cancelStroke();
}

export function startTools() {
  watch(["info"], dropStrokeWithMap);
  watch(["tool", "query"], cancelStroke);
  watch(["to"], () => update({ cursor: state.to }));
  /* Only the Army tab shows units. */
  watch(["tool"], () => state.tool === "units" && update({ query: "army" }));
  watch(
    ["query"],
    () => state.tool === "units" && state.query !== "army" && update({ tool: "aim" }),
  );
}
