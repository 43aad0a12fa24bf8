/* Where A starts on a map that is opened for the first time. */
import { clipToMap, pair, toWorld } from "./grid.js";
import { readChunk } from "./terrain.js";

/** @typedef {import("../api/types.js").Rect} Rect */

const SEARCHED_SIDE = 128;

/** The indices of the tiles in the largest open area, so that A is not on an island.
 * @param {Uint16Array} tiles
 * @param {number} width */
function largestArea(tiles, width) {
  const unvisited = [...tiles].map((blocks) => blocks === 0);
  /** @type {number[]} */
  let largest = [];
  for (let seed = 0; seed < tiles.length; seed++) {
    if (!unvisited[seed]) continue;
    unvisited[seed] = false;
    const area = [seed];
    for (const at of area) {
      const beside = [at % width > 0 ? at - 1 : -1, (at + 1) % width > 0 ? at + 1 : -1];
      for (const next of [...beside, at - width, at + width]) {
        if (unvisited[next]) area.push(next);
        unvisited[next] &&= false;
      }
    }
    if (area.length > largest.length) largest = area;
  }
  return largest;
}

/** A place near the middle with room around it, unless all is wall there.
 * @param {import("../api/types.js").MapInfo} info */
export async function openStart(info) {
  const corner = pair((axis) => ([info.width, info.height][axis] - SEARCHED_SIDE) >> 1);
  const rect = /** @type {Rect} */ (clipToMap(info, [...corner, SEARCHED_SIDE, SEARCHED_SIDE]));
  const [left, top, width, height] = rect;
  const { tiles } = await readChunk(info.name, rect);
  const around = [-width, 0, width].flatMap((row) => [row - 1, row, row + 1]);
  const [best] = largestArea(tiles, width)
    .map((at) => {
      const [x, y] = [at % width, Math.floor(at / width)];
      const isRoomy = around.every((offset) => tiles[at + offset] === 0);
      return { x, y, cost: Math.hypot(x - width / 2, y - height / 2) + (isRoomy ? 0 : width) };
    })
    .sort((a, b) => a.cost - b.cost);
  return best ? { from: toWorld(info, [left + best.x + 0.5, top + best.y + 0.5]) } : {};
}
