/* A chunk as a picture, so that a frame costs one copy a chunk however many tiles are in view. */
import { PALETTE } from "./palette.js";

/** @typedef {import("../model/terrain.js").Chunk} Chunk */

/**
 * @typedef {object} Look
 * @property {number} layer The bit of the layer on show.
 * @property {number} allLayers
 * @property {number} tallest The height that gets the full tint; 0 to show no heights.
 * @property {number} step Tiles a pixel, on each axis.
 */

/** @type {WeakMap<Chunk, {image: HTMLCanvasElement, look: Look}>} */
const pictures = new WeakMap();

/** @param {string} hex */
const channels = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
const [FLOOR, WALL, PART_WALL, OTHER, HIGH, LOW] = [
  PALETTE.floor,
  PALETTE.wall,
  PALETTE.partWall,
  PALETTE.otherLayer,
  PALETTE.high,
  PALETTE.low,
].map(channels);

/** Averages the tiles under each pixel, so that thin walls fade instead of flickering.
 * @param {Chunk} chunk
 * @param {Look} look */
function render(
  { rect: [, , width, height], tiles, heights },
  { layer, allLayers, tallest, step },
) {
  const picture = new ImageData(Math.ceil(width / step), Math.ceil(height / step));
  const { data } = picture;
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
          const base = !set ? FLOOR : set === allLayers ? WALL : set & layer ? PART_WALL : OTHER;
          const level = tallest && heights ? heights[i] / tallest : 0;
          const tint = level < 0 ? LOW : HIGH;
          const share = Math.abs(level) * (base === FLOOR ? 1 : 0.25);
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
  const image = Object.assign(document.createElement("canvas"), {
    width: picture.width,
    height: picture.height,
  });
  image.getContext("2d")?.putImageData(picture, 0, 0);
  return image;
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
