/* Units, their orders and targets, and fog. */
import { bytesOf } from "../api/client.js";
import { NO_WAY } from "../model/army.js";
import { contains, pair, tileAt } from "../model/grid.js";
import { state } from "../model/state.js";
import { PALETTE, TEAM_COLOURS, channels, faded } from "./palette.js";
import { drawRaster } from "./raster.js";

/** @typedef {import("./pen.js").Pen} Pen */
/** @typedef {import("../api/types.js").Pair} Pair */
/** @typedef {import("../model/army.js").Tick} Tick */
/** @typedef {import("../model/units.js").Unit} Unit */

const FOG_ALPHA = 170;
const LEAST_RADIUS_PIXELS = 2;

/** @param {Pen} pen
 * @param {Tick} tick
 * @returns {(tile: Pair) => boolean} Whether a tile is in view. */
function drawFog(pen, { fov, fogRect }) {
  const { context, camera } = pen;
  context.fillStyle = faded(PALETTE.low, FOG_ALPHA / 255);
  context.fillRect(...pen.place([0, 0, camera.info.width, camera.info.height]));
  if (!fov?.bitmap || !fogRect) return () => false;
  const [left, top, width] = fogRect;
  const bits = bytesOf(fov.bitmap);
  /** @param {number} x
   * @param {number} y */
  const sees = (x, y) => Boolean((bits[y * Math.ceil(width / 8) + (x >> 3)] >> (x & 7)) & 1);
  context.clearRect(...pen.place(fogRect));
  const shade = [...channels(PALETTE.low), FOG_ALPHA];
  drawRaster(pen, fov, fogRect, (x, y) => (sees(x, y) ? null : shade));
  return (tile) => contains(fogRect, tile) && sees(tile[0] - left, tile[1] - top);
}

/** @param {Pen} pen
 * @param {Unit[]} units
 * @param {import("./pen.js").Style} style
 * @param {number} [margin] Pixels beyond the body. */
function drawDiscs(pen, units, style, margin = 0) {
  pen.shape(style, (path) => {
    for (const unit of units) {
      const [x, y] = pen.camera.toScreen(unit.at);
      const radius = Math.max(unit.radius * pen.camera.scale, LEAST_RADIUS_PIXELS) + margin;
      path.moveTo(x + radius, y);
      path.arc(x, y, radius, 0, 2 * Math.PI);
    }
  });
}

/** @param {Pen} pen
 * @param {Unit[]} units */
function drawOrders(pen, units) {
  const style = { stroke: PALETTE.route, width: 2, halo: true };
  for (const order of new Set(units.flatMap((unit) => unit.order ?? []))) {
    const building = state.obstacles.find(({ id }) => id === order.to_obstacle);
    if (building) pen.box(pen.place(building.rect), style);
    if (order.to) pen.diamond(pen.camera.toScreen(order.to), 7, style);
  }
}

/** @param {Pen} pen
 * @param {Tick} tick
 * @param {(unit: Unit) => boolean} isShown */
function drawTargets(pen, { units, targets }, isShown) {
  pen.shape({ stroke: faded(PALETTE.earliest, 0.55) }, (path) =>
    targets?.target.forEach((target, index) => {
      if (target < 0 || !isShown(units[index])) return;
      path.moveTo(...pen.camera.toScreen(units[index].at));
      path.lineTo(...pen.camera.toScreen(units[target].at));
    }),
  );
}

/** Units that the fog hides are outlines, so that they can still be picked.
 * @param {Pen} pen
 * @param {Tick} [tick] The last that was answered. */
export function drawArmy(pen, tick) {
  const { units, selected, anchor, cursor } = state;
  const sees = state.fog && tick?.crowd ? drawFog(pen, tick) : () => true;
  /** @param {Unit} unit */
  const isShown = ({ team, at }) => team === state.unit_team || sees(tileAt(pen.camera.info, at));
  if (tick) drawTargets(pen, tick, isShown);
  const chosen = units.filter(({ id }) => selected.has(id));
  drawDiscs(pen, chosen, { fill: PALETTE.text }, 1.5);
  TEAM_COLOURS.forEach((colour, team) => {
    const own = units.filter((unit) => unit.team === team);
    const hidden = own.filter((unit) => !isShown(unit));
    drawDiscs(pen, own.filter(isShown), { fill: colour, stroke: PALETTE.ink, width: 0.75 });
    drawDiscs(pen, hidden, { stroke: faded(colour, 0.35) });
  });
  const stuck = tick?.units.filter((_, index) => tick.crowd?.status[index] === NO_WAY) ?? [];
  drawDiscs(pen, stuck, { stroke: PALETTE.earliest, dash: [2, 3] }, 3);
  drawOrders(pen, units);
  if (!anchor || state.tool !== "aim") return;
  const [from, to] = [anchor, cursor].map((point) => pen.camera.toScreen(point));
  const style = { fill: faded(PALETTE.text, 0.08), stroke: PALETTE.text, dash: [4, 4] };
  pen.box([...from, ...pair((axis) => to[axis] - from[axis])], style);
}
