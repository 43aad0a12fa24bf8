/* The keys that the help dialog lists. */
import { pan, reveal, zoom } from "../model/camera.js";
import { pair, snapToHalves, tileAt, toWorld } from "../model/grid.js";
import { QUERIES, TOOLS } from "../model/settings.js";
import { state, update } from "../model/state.js";
import { beginStroke, cancelStroke, endStroke } from "../model/tools.js";
import { element, onClick } from "./dom.js";
import { ZOOM_STEP } from "./form.js";
import { copyCurl, copyLink } from "./sharing.js";

/** @typedef {import("../api/types.js").Pair} Pair */

const PAN_PIXELS = 80;

/** @type {Record<string, Pair>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const help = element("help-dialog", HTMLDialogElement);

/** Aiming goes by half tiles, to reach corners; a tool goes from tile to tile.
 * @param {"from" | "to"} end
 * @param {Pair} direction */
function step(end, direction) {
  const { info } = state;
  if (!info) return;
  const tile = tileAt(info, state[end]);
  const point =
    state.tool === "aim" || end === "from"
      ? snapToHalves(info, state[end], direction)
      : toWorld(
          info,
          pair((axis) => tile[axis] + direction[axis] + 0.5),
        );
  update({ [end]: point, pinned: state.pinned || end === "to" });
  reveal(point);
}

/** An obstacle takes two presses, one at each corner. */
function useTool() {
  if (state.tool === "aim") return update({ pinned: !state.pinned });
  if (state.anchor) return endStroke();
  beginStroke();
  if (!state.anchor) endStroke();
}

function escape() {
  if (state.anchor) cancelStroke();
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
  c: copyCurl,
  l: copyLink,
  "?": () => help.showModal(),
  escape,
};

/** @param {KeyboardEvent} event
 * @param {HTMLCanvasElement} canvas
 * @returns {(() => unknown) | undefined} */
function actionFor({ key, target, shiftKey, ctrlKey, metaKey, altKey }, canvas) {
  const isTyping =
    target instanceof Element && target.matches("select, input[type=text], dialog, dialog *");
  if (isTyping || ctrlKey || metaKey || altKey) return undefined;
  /* Other controls have their own use for these. */
  if (target === canvas || target === document.body) {
    if (key in ARROWS) return () => step(shiftKey ? "from" : "to", ARROWS[key]);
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
