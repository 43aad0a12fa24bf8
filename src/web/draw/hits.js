/* What a line hits. Each colour has a shape too: blocking tiles are striped, and the earliest is
 * plain, framed, and has a bar on the side that was met. */
import { pair } from "../model/grid.js";
import { PALETTE, faded } from "./palette.js";

/** @typedef {import("./pen.js").Pen} Pen */
/** @typedef {import("../api/types.js").Hit} Hit */
/** @typedef {import("../api/types.js").Pair} Pair */
/** @typedef {import("../api/types.js").Rect} Rect */

const NORMAL_PIXELS = 34;
const STRIPE_PIXELS = 9;
/* From afar, a tile is drawn larger than life so that the line does not hide it. */
const LEAST_PIXELS = 7;
const LEAST_EARLIEST_PIXELS = 13;

/** @param {Pen} pen
 * @param {Rect[]} places */
function drawStriped(pen, places) {
  const { context } = pen;
  context.fillStyle = PALETTE.blocking;
  for (const place of places) context.fillRect(...place);
  if (Math.min(...pen.camera.tile) < STRIPE_PIXELS) return;
  pen.shape({ stroke: faded(PALETTE.ink, 0.4), width: 1.5 }, (path) => {
    for (const [left, top, width, height] of places) {
      path.rect(left + 0.5, top + 0.5, width - 1, height - 1);
      for (let reach = STRIPE_PIXELS; reach < width + height; reach += STRIPE_PIXELS) {
        path.moveTo(left + Math.min(reach, width), top + Math.max(reach - width, 0));
        path.lineTo(left + Math.max(reach - height, 0), top + Math.min(reach, height));
      }
    }
  });
}

/** @param {Pen} pen
 * @param {import("../api/types.js").LineReply} line */
export function drawHitTiles(pen, { hit, hits = [] }) {
  const [across, down] = pen.camera.size;
  const places = hits
    .map(({ tile }) => pen.place([...tile, 1, 1], LEAST_PIXELS))
    .filter(([x, y, width, height]) => x < across && y < down && x + width > 0 && y + height > 0);
  drawStriped(pen, places);
  if (hit)
    pen.box(pen.place([...hit.tile, 1, 1], LEAST_EARLIEST_PIXELS), {
      fill: PALETTE.earliest,
      stroke: PALETTE.ink,
    });
}

/** The part of the tile that was met: the two ends of a side, or one corner.
 * @param {Pen} pen
 * @param {Hit} hit
 * @returns {Pair[]} */
function partMet(pen, { tile, side, point }) {
  const [left, top, width, height] = pen.place([...tile, 1, 1], LEAST_EARLIEST_PIXELS);
  const [right, bottom] = [left + width, top + height];
  const [x, y] = pen.camera.toScreen(point);
  /** @type {Record<Hit["side"], Pair[]>} */
  const parts = {
    left: [
      [left, top],
      [left, bottom],
    ],
    right: [
      [right, top],
      [right, bottom],
    ],
    top: [
      [left, top],
      [right, top],
    ],
    bottom: [
      [left, bottom],
      [right, bottom],
    ],
    corner: [[x < left + width / 2 ? left : right, y < top + height / 2 ? top : bottom]],
    inside: [],
    none: [],
  };
  return parts[side];
}

/** @param {Pen} pen
 * @param {Hit} hit
 * @param {string} colour */
export function drawNormal(pen, { point, normal }, colour) {
  const pixel = pen.camera.toScreen(point);
  if (normal.some(Boolean))
    pen.arrow(pixel, normal, NORMAL_PIXELS, { stroke: colour, width: 2, halo: true });
  pen.circle(pixel, 3.5, { fill: colour, stroke: PALETTE.ink, width: 1.5 });
}

/** The side and normal of the earliest hit.
 * @param {Pen} pen
 * @param {Hit} hit */
export function drawContact(pen, hit) {
  const part = partMet(pen, hit);
  const isSmall = Math.min(...pen.camera.tile) < 16;
  const bar = { stroke: PALETTE.text, width: isSmall ? 2 : 4, halo: !isSmall };
  if (part.length === 2) pen.line(part, bar);
  if (part.length === 1) pen.circle(part[0], 7, { ...bar, width: 2.5 });
  drawNormal(pen, hit, PALETTE.earliest);
}

/** @param {Hit} hit */
const timeTag = (hit) =>
  `t = ${hit.t.toFixed(3)} · ${hit.side === "none" ? "from above" : hit.side}`;

/** The time, past the normal's tip, on the side of it that the line does not come from.
 * @param {Pen} pen
 * @param {Hit} hit
 * @param {Pair} from */
export function drawTime(pen, hit, from) {
  const pixel = pen.camera.toScreen(hit.point);
  if (!pen.isOnCanvas(pixel)) return;
  const away = pair(
    (axis) => Math.sign(hit.normal[axis]) || (from[axis] < hit.point[axis] ? 1 : -1),
  );
  const reach = pair((axis) => hit.normal[axis] * (NORMAL_PIXELS + 2) || away[axis] * 10);
  pen.label(
    timeTag(hit),
    pair((axis) => pixel[axis] + reach[axis]),
    away,
    PALETTE.earliest,
  );
}

/** The time, behind the tile, where it hides nothing of a slide or a bounce.
 * @param {Pen} pen
 * @param {Hit} hit */
export function drawTimeBehind(pen, hit) {
  const place = pen.place([...hit.tile, 1, 1], LEAST_EARLIEST_PIXELS);
  /** @type {Pair} */
  const away = hit.normal.some(Boolean) ? pair((axis) => -Math.sign(hit.normal[axis])) : [0, -1];
  const pixel = pair(
    (axis) => place[axis] + (place[axis + 2] * (1 + away[axis])) / 2 + away[axis] * 6,
  );
  if (pen.isOnCanvas(pen.camera.toScreen(hit.point)))
    pen.label(timeTag(hit), pixel, away, PALETTE.earliest);
}
