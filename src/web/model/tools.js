/* What the editing tools do. They act at B, so the mouse and the keyboard share them. */
import { clipToMap, overlaps, pair, rectBetween, tileAt } from "./grid.js";
import { randomId } from "./scratch.js";
import { layerInUse } from "./settings.js";
import { state, update } from "./state.js";
import { applyEdits } from "./writes.js";

/** @typedef {import("../api/types.js").Edit} Edit */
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
  if (tool === "obstacle") return clipToMap(info, rectBetween(anchor ?? tile, tile));
  return clipToMap(info, [...pair((axis) => tile[axis] - Math.floor(brush / 2)), brush, brush]);
}

/** @param {MapInfo} info */
const layersToBlock = (info) => (state.blocks === "all" ? info.layers : [layerInUse(state, info)]);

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
  const { tool, obstacles } = state;
  const rects = tiles.map((tile) => footprint(info, tile)).filter((rect) => rect !== null);
  const blocks = tool === "wall" ? layersToBlock(info) : [];
  const change = tool === "height" ? { height: state.brush_height } : { blocks };
  /** @type {Edit[]} */
  const edits = rects.map((rect) => ({ op: "fill", rect, ...change }));
  for (const { id, rect } of tool === "erase" ? obstacles : [])
    if (rects.some((erased) => overlaps(erased, rect))) edits.push({ op: "remove", id });
  if (edits.length) applyEdits(edits);
}

export function beginStroke() {
  const { info, to, tool } = state;
  if (!info) return;
  const tile = tileAt(info, to);
  if (tool === "obstacle") return update({ anchor: tile });
  lastTile = tile;
  paint(info, [tile]);
}

export function continueStroke() {
  const { info, to, tool } = state;
  if (!info || !lastTile || tool === "aim" || tool === "obstacle") return;
  const tiles = tilesBetween(lastTile, tileAt(info, to));
  lastTile = tiles.at(-1) ?? lastTile;
  paint(info, tiles);
}

export function endStroke() {
  const { info, to, anchor, tool } = state;
  const rect = info && anchor && tool === "obstacle" && footprint(info, tileAt(info, to));
  if (rect)
    applyEdits([{ op: "place", id: `block-${randomId()}`, rect, blocks: layersToBlock(info) }]);
  cancelStroke();
}

export function cancelStroke() {
  lastTile = null;
  update({ anchor: null });
}
