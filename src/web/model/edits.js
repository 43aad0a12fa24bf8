/* Turns a finished stroke into the API's edits, and those that would take it back. */
import { contains, overlaps, rectAround } from "./grid.js";
import { randomId } from "./scratch.js";
import { layerInUse } from "./settings.js";
import { HEIGHT_STEPS, chunkKeyAt, readChunk } from "./terrain.js";

/** @typedef {import("../api/types.js").Edit} Edit */
/** @typedef {import("../api/types.js").MapInfo} MapInfo */
/** @typedef {import("../api/types.js").Pair} Pair */
/** @typedef {Pick<Extract<Edit, {op: "fill"}>, "blocks" | "height" | "cost">} Fill */
/** @typedef {{edits: Edit[], undo: Edit[]}} Plan */
/** The state as the stroke ended.
 * @typedef {import("./state.js").State & {info: MapInfo}} Stroke */

/** Each tile of `rects` once, grouped by chunk.
 * @param {import("../api/types.js").Rect[]} rects */
function tilesByChunk(rects) {
  /** @type {Map<number, Map<number, Pair>>} */
  const groups = new Map();
  for (const [left, top, width, height] of rects) {
    for (let y = top; y < top + height; y++) {
      for (let x = left; x < left + width; x++) {
        const group = groups.get(chunkKeyAt(x, y)) ?? new Map();
        groups.set(chunkKeyAt(x, y), group.set(y * 0x4000 + x, [x, y]));
      }
    }
  }
  return [...groups.values()].map((group) => [...group.values()]);
}

/** What the tile at `index` of `chunk` has, and what the stroke gives it.
 * @param {Stroke} stroke
 * @param {import("./terrain.js").Chunk} chunk
 * @param {number} index
 * @returns {{before: Fill, after: Fill}} */
function changeOf(stroke, chunk, index) {
  const { tool, info } = stroke;
  const layer = layerInUse(stroke, info);
  if (tool === "height") {
    const height = (chunk.heights?.[index] ?? 0) / HEIGHT_STEPS;
    return { before: { height }, after: { height: stroke.brush_height } };
  }
  if (tool === "cost") {
    const cost = { [layer]: chunk.costs.get(layer)?.[index] ?? 1 };
    return { before: { cost }, after: { cost: { [layer]: stroke.brush_cost } } };
  }
  const blocked = info.layers.filter((_, bit) => chunk.tiles[index] & (1 << bit));
  const painted = info.layers.filter(
    (name) => stroke.blocks === "all" || name === layer || blocked.includes(name),
  );
  return { before: { blocks: blocked }, after: { blocks: tool === "wall" ? painted : [] } };
}

/** One edit for each distinct fill.
 * @param {{tile: Pair, fill: Fill}[]} changes
 * @returns {Edit[]} */
function fillsOf(changes) {
  /** @type {Map<string, Fill & {op: "fill", tiles: Pair[]}>} */
  const edits = new Map();
  for (const { tile, fill } of changes) {
    const key = JSON.stringify(fill);
    const edit = edits.get(key) ?? { op: "fill", tiles: /** @type {Pair[]} */ ([]), ...fill };
    edit.tiles.push(tile);
    edits.set(key, edit);
  }
  return [...edits.values()];
}

/** Reads the tiles afresh, as those on the screen may lack the stroke before. The eraser leaves
 * the terrain under an obstacle that it removes.
 * @param {Stroke} stroke
 * @param {string} map
 * @returns {Promise<Plan>} */
async function planBrush(stroke, map) {
  const removed = (stroke.tool === "erase" ? stroke.obstacles : []).filter(({ rect }) =>
    stroke.stroke.some((erased) => overlaps(erased, rect)),
  );
  const changes = [];
  for (const tiles of tilesByChunk(stroke.stroke)) {
    const chunk = await readChunk(map, rectAround(tiles));
    const [left, top, width] = chunk.rect;
    for (const tile of tiles)
      if (!removed.some(({ rect }) => contains(rect, tile)))
        changes.push({
          tile,
          ...changeOf(stroke, chunk, (tile[1] - top) * width + tile[0] - left),
        });
  }
  const edits = fillsOf(changes.map(({ tile, after }) => ({ tile, fill: after })));
  const undo = fillsOf(changes.map(({ tile, before }) => ({ tile, fill: before })));
  for (const obstacle of removed) {
    edits.push({ op: "remove", id: obstacle.id });
    undo.push({ op: "place", ...obstacle });
  }
  return { edits, undo };
}

/** @param {Stroke} stroke
 * @returns {Plan} */
function planObstacle(stroke) {
  const { info, open_to: teams } = stroke;
  const id = `${teams.length ? "gate" : "block"}-${randomId()}`;
  const blocks = stroke.blocks === "all" ? info.layers : [layerInUse(stroke, info)];
  const gate = teams.length ? { open_to: teams } : {};
  return {
    edits: [{ op: "place", id, rect: stroke.stroke[0], blocks, ...gate }],
    undo: [{ op: "remove", id }],
  };
}

/** @param {Stroke} stroke
 * @param {string} map The stroke's own, or its scratch clone. */
export const planStroke = async (stroke, map) =>
  stroke.tool === "obstacle" ? planObstacle(stroke) : planBrush(stroke, map);
