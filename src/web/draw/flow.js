/* A flow as a heat map: bright near the goal, dark far from it, and bare where there is no way. */
import { PALETTE, channels } from "./palette.js";
import { drawRaster } from "./raster.js";

/** Few enough to show as contours. */
const BANDS = 16;
const ALPHA = 150;

const STOPS = [PALETTE.near, PALETTE.midway, PALETTE.far].map(channels);
const RAMP = Array.from({ length: BANDS }, (_, band) => {
  const along = (band / BANDS) * (STOPS.length - 1);
  const [from, to] = STOPS.slice(Math.floor(along));
  return [...from.map((value, i) => value + (to[i] - value) * (along % 1)), ALPHA];
});

/** @param {import("./pen.js").Pen} pen
 * @param {import("../model/asker.js").Heat} heat */
export function drawFlow(pen, { rect, costs, dearest }) {
  drawRaster(pen, costs, rect, (x, y) => {
    const cost = costs[y * rect[2] + x];
    if (cost === Infinity) return null;
    return RAMP[Math.min(Math.floor((cost / (dearest || 1)) * BANDS), BANDS - 1)];
  });
}
