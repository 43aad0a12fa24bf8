/* Two canvases, so that moving B repaints the answer and not the map under it. */
import { currentCamera } from "../model/camera.js";
import { tileAt } from "../model/grid.js";
import { isEditing } from "../model/settings.js";
import { state, update, watch } from "../model/state.js";
import { footprint } from "../model/tools.js";
import { isStillWet } from "../model/writes.js";
import { drawAnswer } from "./answer.js";
import { drawArmy } from "./army.js";
import { PALETTE, faded } from "./palette.js";
import { Pen } from "./pen.js";
import { drawTerrain } from "./terrain.js";

/** @param {Pen} pen */
function drawTool(pen) {
  const { info } = pen.camera;
  const painted = [...state.wet.filter(isStillWet).map(({ rect }) => rect), ...state.stroke];
  pen.shape({ fill: faded(PALETTE.text, 0.3) }, (path) => {
    for (const rect of painted) path.rect(...pen.place(rect));
  });
  const rect = isEditing(state.tool) && footprint(info, tileAt(info, state.cursor));
  if (!rect) return;
  const colour = state.tool === "obstacle" ? PALETTE.obstacle : PALETTE.text;
  pen.box(pen.place(rect, 3), { fill: faded(colour, 0.15), stroke: colour, width: 1.5 });
}

/** A is a disc. B is a ring while it follows the mouse, and a square once pinned.
 * @param {Pen} pen */
function drawEnds(pen) {
  const [a, b] = [state.from, state.to].map((point) => pen.camera.toScreen(point));
  const ring = { fill: PALETTE.ink, stroke: PALETTE.line, width: 2 };
  if (state.tool !== "aim" && !state.pinned) {
    pen.circle(b, 3, ring);
  } else {
    pen.shape(ring, (path) => path.roundRect(b[0] - 9, b[1] - 9, 18, 18, state.pinned ? 3 : 9));
    pen.text("B", b, PALETTE.text, 11);
  }
  pen.circle(a, 10, { fill: PALETTE.line, stroke: PALETTE.ink, width: 2 });
  pen.text("A", a, PALETTE.ink);
}

/** @param {Pen} pen */
function drawOverlay(pen) {
  const { answer, query, cursor } = state;
  if (query === "army") {
    drawArmy(pen, answer?.army);
    pen.circle(pen.camera.toScreen(cursor), 3, { stroke: PALETTE.text, halo: true });
  } else if (answer && answer.asked.query !== "army") {
    drawAnswer(pen, answer);
  }
  drawTool(pen);
  if (query !== "army") drawEnds(pen);
  return true;
}

/** Returns a function that asks for `canvas` to be painted in the next frame.
 * @param {HTMLCanvasElement} canvas
 * @param {(pen: Pen) => boolean} draw Returns false to get another frame. */
function painter(canvas, draw) {
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  let frame = 0;
  const paint = () => {
    frame = 0;
    const [width, height] = state.size.map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, state.size[0] + 1, state.size[1] + 1);
    const camera = currentCamera();
    if (camera && !draw(new Pen(context, camera))) request();
  };
  const request = () => {
    frame ||= requestAnimationFrame(paint);
  };
  return request;
}

/** @param {HTMLCanvasElement} terrain
 * @param {HTMLCanvasElement} overlay */
export function startStage(terrain, overlay) {
  new ResizeObserver(([{ contentRect }]) => {
    update({ size: [Math.max(contentRect.width, 1), Math.max(contentRect.height, 1)] });
  }).observe(overlay);
  const both = /** @type {const} */ (["info", "view", "size", "arrivals", "query", "tool"]);
  const tool = /** @type {const} */ (["cursor", "brush", "anchor", "stroke", "wet"]);
  watch(
    [...both, "obstacles", "layer", "heights", "team", "unit_team"],
    painter(terrain, drawTerrain),
  );
  watch(
    [...both, ...tool, "answer", "from", "to", "pinned", "units", "selected"],
    painter(overlay, drawOverlay),
  );
}
