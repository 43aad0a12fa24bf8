/* Mouse, pen and touch on the canvas. */
import { currentCamera, pan, zoom } from "../model/camera.js";
import { pair, snapToHalves } from "../model/grid.js";
import { keysOf, state, update } from "../model/state.js";
import { beginStroke, cancelStroke, continueStroke, endStroke } from "../model/tools.js";
import { command } from "../model/units.js";

/** @typedef {import("../api/types.js").Pair} Pair */

const GRAB_PIXELS = 16;
/** A press that strays less than this is a click. */
const CLICK_PIXELS = 4;

/** The pointers that are down, and where each last was.
 * @type {Map<number, Pair>} */
const pressed = new Map();

/** @typedef {"from" | "to" | "click" | "pan" | "stroke"} Gesture */

/** What the press in progress does. "click" turns into `ifDragged` once it moves.
 * @type {Gesture | null} */
let gesture = null;
/** @type {Gesture} */
let ifDragged = "pan";

/** @param {MouseEvent} event
 * @returns {Pair} */
function pixelOf({ clientX, clientY, currentTarget }) {
  const { left, top } = /** @type {Element} */ (currentTarget).getBoundingClientRect();
  return [clientX - left, clientY - top];
}

/** @param {Pair} a
 * @param {Pair} b */
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** @param {"from" | "to" | "cursor"} end
 * @param {MouseEvent} event */
function moveEnd(end, event) {
  const camera = currentCamera();
  if (!camera) return;
  const point = camera.toWorld(pixelOf(event));
  const snapped = event.shiftKey && state.tool === "aim";
  update({
    [end]: snapped ? snapToHalves(camera.info, point) : pair((axis) => camera.round(point[axis])),
  });
}

/** B comes along unless it is pinned.
 * @param {MouseEvent} event */
function moveCursor(event) {
  moveEnd("cursor", event);
  if (!state.pinned && state.query !== "army") moveEnd("to", event);
}

/** The end that a press would pick up.
 * @param {PointerEvent} event */
function endUnder(event) {
  const camera = currentCamera();
  if (!camera || state.tool !== "aim" || state.query === "army") return null;
  /** @param {Pair} point */
  const isNear = (point) => distance(camera.toScreen(point), pixelOf(event)) <= GRAB_PIXELS;
  if (isNear(state.from)) return "from";
  return (state.pinned || event.pointerType === "touch") && isNear(state.to) ? "to" : null;
}

/** @param {PointerEvent} event */
function press(event) {
  pressed.set(event.pointerId, pixelOf(event));
  if (pressed.size > 1 || event.button !== 0) {
    cancelStroke();
    gesture = "pan";
  } else if (state.tool === "aim") {
    ifDragged = state.query === "army" ? "stroke" : (endUnder(event) ?? "pan");
    gesture = ifDragged === "from" ? "from" : "click";
    moveEnd("cursor", event);
  } else {
    gesture = "stroke";
    moveCursor(event);
    beginStroke();
  }
}

/** Pans with one pointer; with two, also zooms about the one that stayed.
 * @param {PointerEvent} event
 * @param {Pair} last */
function drag(event, last) {
  const now = pixelOf(event);
  const other = [...pressed].find(([id]) => id !== event.pointerId)?.[1];
  pressed.set(event.pointerId, now);
  if (!other) return pan(pair((axis) => now[axis] - last[axis]));
  const middle = pair((axis) => (last[axis] + other[axis]) / 2);
  zoom(Math.max(distance(now, other), 1) / Math.max(distance(last, other), 1), middle);
  pan(pair((axis) => (now[axis] - last[axis]) / 2));
}

/** @param {PointerEvent} event */
function move(event) {
  const last = pressed.get(event.pointerId);
  if (!last) return moveCursor(event);
  if (gesture === "click" && distance(last, pixelOf(event)) >= CLICK_PIXELS) {
    gesture = ifDragged;
    if (gesture === "stroke") beginStroke();
  }
  if (gesture === "click") return;
  if (gesture === "pan") return drag(event, last);
  pressed.set(event.pointerId, pixelOf(event));
  if (gesture === "from" || gesture === "to") return moveEnd(gesture, event);
  moveCursor(event);
  continueStroke();
}

/** @param {PointerEvent} event */
function release(event) {
  if (!pressed.delete(event.pointerId)) return;
  if (event.type === "pointercancel") {
    cancelStroke();
  } else if (gesture === "stroke") {
    endStroke();
  } else if (gesture === "click" && state.query === "army") {
    command();
  } else if (gesture === "click") {
    moveEnd("to", event);
    /* A finger does not hover, so a tap always places B. */
    update({ pinned: event.pointerType === "touch" || !state.pinned });
  }
  if (pressed.size === 0) gesture = null;
}

/** @param {WheelEvent} event */
function scroll(event) {
  event.preventDefault();
  const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 32);
  /* A touchpad's pinch comes as small steps with Ctrl held. */
  const rate = event.ctrlKey && Math.abs(pixels) < 50 ? 0.01 : 0.002;
  zoom(Math.exp(-pixels * rate), pixelOf(event));
}

/** @param {HTMLCanvasElement} canvas */
export function bindPointer(canvas) {
  /** @param {PointerEvent} event */
  const showCursor = (event) => {
    const holds = gesture === "pan" || gesture === "from" || gesture === "to";
    canvas.dataset.cursor = holds ? "grabbing" : endUnder(event) ? "grab" : "";
  };
  canvas.addEventListener("pointerdown", (event) => canvas.setPointerCapture(event.pointerId));
  const handlers = {
    pointerdown: press,
    pointermove: move,
    pointerup: release,
    pointercancel: release,
  };
  for (const type of keysOf(handlers)) {
    canvas.addEventListener(type, handlers[type]);
    canvas.addEventListener(type, showCursor);
  }
  canvas.addEventListener("wheel", scroll, { passive: false });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
}
