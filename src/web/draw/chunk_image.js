/* A chunk as a picture, so that a frame costs one copy a chunk however many tiles are in view. */
import { PALETTE, channels } from "./palette.js";
import { canvasOf } from "./raster.js";

/** @typedef {import("../model/terrain.js").Chunk} Chunk */

/**
 * @typedef {object} Look
 * @property {number} layer The bit of the layer on show.
 * @property {string} layerName
 * @property {number} allLayers
 * @property {number} tallest The height that gets the full tint; 0 to show no heights.
 * @property {number} step Tiles a pixel, on each axis.
 */

/** @type {WeakMap<Chunk, {image: HTMLCanvasElement, look: Look}>} */
const pictures = new WeakMap();

const [FLOOR, WALL, PART_WALL, OTHER, HIGH, LOW, COSTLY] = [
  PALETTE.floor,
  PALETTE.wall,
  PALETTE.partWall,
  PALETTE.otherLayer,
  PALETTE.high,
  PALETTE.low,
  PALETTE.costly,
].map(channels);

/** Open ground, by its cost. Each doubling takes it a third of the way to the full tint. */
const GROUND = Array.from({ length: 256 }, (_, cost) =>
  FLOOR.map((value, i) => COSTLY[i] + (value - COSTLY[i]) * (2 / 3) ** Math.log2(cost || 1)),
);

/** Averages the tiles under each pixel, so that thin walls fade instead of flickering.
 * @param {Chunk} chunk
 * @param {Look} look */
function render(
  { rect: [, , width, height], tiles, heights, costs },
  { layer, layerName, allLayers, tallest, step },
) {
  const picture = new ImageData(Math.ceil(width / step), Math.ceil(height / step));
  const { data } = picture;
  const cost = costs.get(layerName);
  for (let top = 0, at = 0; top < height; top += step) {
    for (let left = 0; left < width; left += step, at += 4) {
      const bottom = Math.min(top + step, height),
        right = Math.min(left + step, width);
      let red = 0,
        green = 0,
        blue = 0;
      for (let y = top; y < bottom; y++) {
        for (let i = y * width + left; i < y * width + right; i++) {
          const set = tiles[i];
          const ground = GROUND[cost ? cost[i] : 1];
          const base = !set ? ground : set === allLayers ? WALL : set & layer ? PART_WALL : OTHER;
          const level = tallest && heights ? heights[i] / tallest : 0;
          const tint = level < 0 ? LOW : HIGH;
          const share = Math.abs(level) * (set ? 0.25 : 1);
          red += base[0] + (tint[0] - base[0]) * share;
          green += base[1] + (tint[1] - base[1]) * share;
          blue += base[2] + (tint[2] - base[2]) * share;
        }
      }
      const count = (bottom - top) * (right - left);
      data[at] = red / count;
      data[at + 1] = green / count;
      data[at + 2] = blue / count;
      data[at + 3] = 255;
    }
  }
  return canvasOf(picture);
}

/** Past `deadline` it makes do with a picture of another look, and says so.
 * @param {Chunk} chunk
 * @param {Look} look
 * @param {number} deadline */
export function pictureOf(chunk, look, deadline) {
  const known = pictures.get(chunk);
  if (known) {
    const { layer, tallest, step } = known.look;
    const current = layer === look.layer && tallest === look.tallest && step === look.step;
    if (current || performance.now() > deadline) return { ...known, current };
  }
  const made = { image: render(chunk, look), look };
  pictures.set(chunk, made);
  return { ...made, current: true };
}
