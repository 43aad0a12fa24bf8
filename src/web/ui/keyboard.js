/* The keys that the help dialog lists. */
import { pan, reveal, zoom } from "../model/camera.js";
import { pair, snapToHalves, tileAt, toWorld } from "../model/grid.js";
import { QUERIES, TOOLS } from "../model/settings.js";
import { state, update } from "../model/state.js";
import { beginStroke, cancelStroke, endStroke } from "../model/tools.js";
import { command, removeSelected, select } from "../model/units.js";
import { undo } from "../model/writes.js";
import { element, onClick } from "./dom.js";
import { ZOOM_STEP } from "./form.js";
import { copyCurl, copyLink } from "./sharing.js";

/** @typedef {import("../api/types.js").Pair} Pair */

const PAN_PIXELS = 80;

/** @type {Record<string, Pair>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const help = element("help-dialog", HTMLDialogElement);

/** A and B go by half tiles, to reach corners.
 * @param {"from" | "to"} end
 * @param {Pair} direction */
function stepEnd(end, direction) {
  if (!state.info) return;
  const point = snapToHalves(state.info, state[end], direction);
  update({ [end]: point, pinned: state.pinned || end === "to" });
  reveal(point);
}

/** @param {Pair} direction */
function stepCursor(direction) {
  if (!state.info) return;
  const tile = tileAt(state.info, state.cursor);
  const centre = pair((axis) => tile[axis] + direction[axis] + 0.5);
  update({ cursor: toWorld(state.info, centre) });
  reveal(state.cursor);
}

/** @param {Pair} direction
 * @param {boolean} withShift */
function step(direction, withShift) {
  if (state.query === "army") stepCursor(direction);
  else if (withShift) stepEnd("from", direction);
  else if (state.tool === "aim") stepEnd("to", direction);
  else stepCursor(direction);
}

/** An obstacle takes two presses, one at each corner. */
function useTool() {
  if (state.tool === "aim" && state.query === "army") return command();
  if (state.tool === "aim") return update({ pinned: !state.pinned });
  if (state.anchor) return endStroke();
  beginStroke();
  if (!state.anchor) endStroke();
}

function escape() {
  if (state.anchor || state.stroke.length) cancelStroke();
  else if (state.notice) update({ notice: null });
  else update({ tool: "aim" });
}

/** @type {Record<string, () => unknown>} */
const SHORTCUTS = {
  ...Object.fromEntries(TOOLS.map((tool, index) => [index + 1, () => update({ tool })])),
  q: () => update({ query: QUERIES[(QUERIES.indexOf(state.query) + 1) % QUERIES.length] }),
  w: () => pan([0, PAN_PIXELS]),
  a: () => pan([PAN_PIXELS, 0]),
  s: () => pan([0, -PAN_PIXELS]),
  d: () => pan([-PAN_PIXELS, 0]),
  "+": () => zoom(ZOOM_STEP),
  "=": () => zoom(ZOOM_STEP),
  "-": () => zoom(1 / ZOOM_STEP),
  0: () => update({ view: null }),
  h: () => update({ heights: !state.heights }),
  e: () => select(state.units),
  delete: () => state.query === "army" && removeSelected(),
  z: undo,
  c: copyCurl,
  l: copyLink,
  "?": () => help.showModal(),
  escape,
};

/** @param {KeyboardEvent} event
 * @param {HTMLCanvasElement} canvas
 * @returns {(() => unknown) | undefined} */
function actionFor({ key, target, shiftKey, ctrlKey, metaKey, altKey }, canvas) {
  /* A list is left out: it keeps the focus after a choice, and would take a letter as another. */
  const isTyping =
    target instanceof Element && target.matches("input[type=text], dialog, dialog *");
  if (isTyping || altKey) return undefined;
  if (ctrlKey || metaKey) return key === "z" ? undo : undefined;
  /* Other controls have their own use for these. */
  if (target === canvas || target === document.body) {
    if (key in ARROWS) return () => step(ARROWS[key], shiftKey);
    if (key === "Enter" || key === " ") return useTool;
  }
  return SHORTCUTS[key.toLowerCase()];
}

/** @param {HTMLCanvasElement} canvas */
export function bindKeyboard(canvas) {
  document.addEventListener("keydown", (event) => {
    const action = actionFor(event, canvas);
    if (!action) return;
    event.preventDefault();
    action();
  });
  onClick("help", () => help.showModal());
  onClick("help-close", () => help.close());
}
