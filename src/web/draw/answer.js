/* The daemon's answer, over the map. */
import { pair } from "../model/grid.js";
import { bodyInUse } from "../model/settings.js";
import { drawFlow } from "./flow.js";
import { drawContact, drawHitTiles, drawNormal, drawTime, drawTimeBehind } from "./hits.js";
import { PALETTE, faded } from "./palette.js";

/** @typedef {import("./pen.js").Pen} Pen */
/** @typedef {import("../api/types.js").Pair} Pair */
/** @typedef {import("../api/types.js").Rect} Rect */
/** @typedef {import("../model/settings.js").Settings} Settings */

/** @type {WeakMap<Pair[], Rect[]>} */
const knownRuns = new WeakMap();

/** Joins tiles into runs along rows: a wide view has too many to draw one by one.
 * @param {Pair[]} tiles */
function runsOf(tiles) {
  const known = knownRuns.get(tiles);
  if (known) return known;
  /** @type {Rect[]} */
  const runs = [];
  for (const [x, y] of [...tiles].sort((a, b) => a[1] - b[1] || a[0] - b[0])) {
    const last = runs.at(-1);
    if (last && last[1] === y && last[0] + last[2] === x) last[2]++;
    else runs.push([x, y, 1, 1]);
  }
  knownRuns.set(tiles, runs);
  return runs;
}

/** Lights what is in view, and dims the rest.
 * @param {Pen} pen
 * @param {Settings} asked
 * @param {import("../api/types.js").FovReply} fov */
function drawView(pen, asked, fov) {
  const { context, camera } = pen;
  context.fillStyle = faded(PALETTE.ink, 0.55);
  context.fillRect(...pen.place([0, 0, camera.info.width, camera.info.height]));
  context.fillStyle = faded(PALETTE.seen, 0.25);
  for (const run of runsOf(fov.tiles ?? [])) {
    const place = pen.place(run);
    context.clearRect(...place);
    context.fillRect(...place);
  }
  const style = { stroke: faded(PALETTE.seen, 0.7), dash: [2, 5] };
  pen.circle(pen.camera.toScreen(asked.from), asked.range * pen.camera.scale, style);
}

/** @param {Pen} pen
 * @param {Settings} asked
 * @param {Pair} point
 * @param {string} colour
 * @param {boolean} [solid] Otherwise an outline: where it would be. */
function drawBody(pen, asked, point, colour, solid = false) {
  const { scale } = pen.camera;
  const centre = pen.camera.toScreen(point);
  const style = solid
    ? { fill: faded(colour, 0.25), stroke: colour, width: 2 }
    : { stroke: colour, dash: [3, 4] };
  const size = pair((axis) => asked.box[axis] * scale);
  const body = bodyInUse(asked);
  if (body === "circle") pen.circle(centre, asked.radius * scale, style);
  if (body === "box") pen.box([...pair((axis) => centre[axis] - size[axis] / 2), ...size], style);
}

/** Solid as far as the first hit and dashed beyond, over the band that a body sweeps.
 * @param {Pen} pen
 * @param {Settings} asked
 * @param {Pair} stop */
function drawLine(pen, asked, stop) {
  const [from, contact, to] = [asked.from, stop, asked.to].map((point) =>
    pen.camera.toScreen(point),
  );
  drawBand(pen, asked, from, to);
  pen.line([contact, to], { stroke: PALETTE.line, width: 2, dash: [6, 6], halo: true });
  pen.line([from, contact], { stroke: PALETTE.line, width: 3, halo: true });
  drawBody(pen, asked, asked.to, PALETTE.line);
  drawBody(pen, asked, asked.from, PALETTE.line, true);
}

/** @param {Pen} pen
 * @param {Settings} asked
 * @param {Pair} from
 * @param {Pair} to */
function drawBand(pen, asked, from, to) {
  const body = bodyInUse(asked);
  const length = Math.hypot(to[0] - from[0], to[1] - from[1]);
  if (body === "point" || length === 0) return;
  const across = [(from[1] - to[1]) / length, (to[0] - from[0]) / length];
  const reach = pair((axis) =>
    body === "box"
      ? ((across[axis] < 0 ? -1 : 1) * asked.box[axis]) / 2
      : across[axis] * asked.radius,
  );
  /** @param {Pair} end
   * @param {number} side */
  const beside = (end, side) => pair((axis) => end[axis] + side * reach[axis] * pen.camera.scale);
  const outline = [beside(from, 1), beside(to, 1), beside(to, -1), beside(from, -1)];
  pen.line(outline, { fill: faded(PALETTE.line, 0.12) });
}

/** @param {Pen} pen
 * @param {Pair[]} points */
function drawTrack(pen, points) {
  const pixels = points.map((point) => pen.camera.toScreen(point));
  pen.line(pixels, { stroke: PALETTE.route, width: 2.5, halo: true });
  return pixels;
}

/** @param {Pen} pen
 * @param {Settings} asked
 * @param {import("../api/types.js").MoveReply} move */
function drawMove(pen, asked, { contacts, position }) {
  if (!position) return;
  /* Up to the first contact the track is the blue line. */
  const turns = contacts.map(({ point }) => point);
  drawTrack(pen, [...turns, position]);
  for (const contact of contacts.slice(1)) drawNormal(pen, contact, PALETTE.route);
  drawBody(pen, asked, position, PALETTE.route, true);
  pen.diamond(pen.camera.toScreen(position), 7, {
    fill: PALETTE.route,
    stroke: PALETTE.ink,
    width: 1.5,
  });
}

/** @param {Pen} pen
 * @param {Settings} asked
 * @param {import("../api/types.js").PathReply} route */
function drawRoute(pen, asked, { status, points, pushed_out: pushedOut }) {
  if (points.length === 0 || (status === "direct" && !pushedOut)) return;
  const pixels = drawTrack(pen, points);
  const push = { stroke: PALETTE.route, width: 2.5, dash: [1, 6], halo: true };
  if (pushedOut) pen.line([pen.camera.toScreen(asked.from), pixels[0]], push);
  const first = pushedOut ? 0 : 1;
  const size = Math.min(...pen.camera.tile) < 4 ? 3.5 : 5.5;
  for (const point of points.slice(first)) drawBody(pen, asked, point, PALETTE.route);
  for (const pixel of pixels.slice(first))
    pen.diamond(pixel, size, { fill: PALETTE.route, stroke: PALETTE.ink });
}

/** @param {Pen} pen
 * @param {import("../model/asker.js").Answer} answer */
export function drawAnswer(pen, { asked, line, move, route, fov, heat }) {
  const hit = line?.hit;
  if (heat) drawFlow(pen, heat);
  if (fov) drawView(pen, asked, fov);
  if (line) drawHitTiles(pen, line);
  /* With no answer, no part of the line is known to be clear. */
  drawLine(pen, asked, line ? (hit?.point ?? asked.to) : asked.from);
  if (hit) drawBody(pen, asked, hit.point, PALETTE.earliest, !move);
  if (route) drawRoute(pen, asked, route);
  if (hit) drawContact(pen, hit);
  if (hit && move) drawTimeBehind(pen, hit);
  else if (hit) drawTime(pen, hit, asked.from);
  if (move) drawMove(pen, asked, move);
}
