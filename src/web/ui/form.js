/* Binds each named control to the setting of that name, and shows those that apply. */
import { zoom } from "../model/camera.js";
import { EDIT_PARSERS, PARSERS, bodyInUse, layerInUse } from "../model/settings.js";
import { keysOf, state, update, watch } from "../model/state.js";
import { removeSelected, select } from "../model/units.js";
import { element, make, onClick, setOptions, setText } from "./dom.js";

const ALL_PARSERS = { ...PARSERS, ...EDIT_PARSERS };
export const ZOOM_STEP = 1.5;

/** @type {Record<string, string>} */
const HINTS = {
  aim: "Drag A · click to pin B · scroll to zoom",
  pinned: "B is pinned · drag it, or click to let it go",
  wall: "Drag to paint walls",
  erase: "Drag to erase walls and obstacles",
  obstacle: "Drag out a rectangle",
  height: "Drag to set the height of tiles",
  cost: "Drag to set the cost of tiles on this layer",
  units: "Click to drop a squad · then Aim to send it",
  army: "Drag to select · click to send",
};

/** @param {HTMLInputElement | HTMLSelectElement} control
 * @param {unknown} value */
function show(control, value) {
  const text = Array.isArray(value) ? value.join(", ") : String(value ?? "");
  if (control instanceof HTMLSelectElement) control.value = text;
  else if (control.type === "checkbox") control.checked = value === true;
  else if (control.type === "radio") control.checked = control.value === text;
  else control.value = text;
  showRefusal(control, "");
}

/** @param {HTMLInputElement | HTMLSelectElement} control
 * @param {string} reason Empty if the input will do. */
function showRefusal(control, reason) {
  control.setAttribute("aria-invalid", String(reason !== ""));
  control.parentElement?.querySelector(".refusal")?.remove();
  if (reason)
    control.after(Object.assign(make("span", reason), { className: "refusal", role: "alert" }));
}

/** @param {HTMLInputElement | HTMLSelectElement} control
 * @param {keyof typeof ALL_PARSERS} key */
function bindControl(control, key) {
  const { read, wants } = ALL_PARSERS[key];
  let typing = false;
  control.addEventListener("input", () => {
    const isCheckbox = control instanceof HTMLInputElement && control.type === "checkbox";
    const value = read(isCheckbox ? String(control.checked) : control.value);
    showRefusal(control, value === undefined ? `Needs ${wants}` : "");
    if (value === undefined) return;
    typing = true;
    update({ [key]: value, ...(key === "to" && { pinned: true }) });
    typing = false;
  });
  if (control.type === "text") control.addEventListener("blur", () => show(control, state[key]));
  watch([key], () => typing || show(control, state[key]));
}

/** An element with `data-query="sweep move"` shows only for those queries; likewise the others. */
function showWhatApplies() {
  const now = {
    query: state.query,
    body: state.query === "army" ? "" : bodyInUse(state),
    tool: state.tool,
  };
  for (const part of document.querySelectorAll("[data-query], [data-body], [data-tool]"))
    if (part instanceof HTMLElement)
      part.hidden = keysOf(now).some(
        (key) => part.dataset[key]?.split(" ").includes(now[key]) === false,
      );
}

function showLayers() {
  const { info, query, layer } = state;
  if (!info) return;
  const usual = layerInUse({ query, layer: "" }, info);
  /** @type {[string, string][]} */
  const options = info.layers.map((name) => [name, name]);
  const chosen = info.layers.includes(layer) ? layer : "";
  setOptions(element("layer", HTMLSelectElement), [[`Default (${usual})`, ""], ...options], chosen);
}

function showHint() {
  const { tool, query, pinned } = state;
  const aim = query === "army" ? "army" : pinned ? "pinned" : "aim";
  setText("hint", HINTS[tool === "aim" ? aim : tool]);
}

export function bindForm() {
  for (const key of keysOf(ALL_PARSERS))
    for (const control of document.getElementsByName(key))
      if (control instanceof HTMLInputElement || control instanceof HTMLSelectElement)
        bindControl(control, key);
  watch(["query", "body", "tool"], showWhatApplies);
  watch(["info", "query", "layer"], showLayers);
  watch(["tool", "query", "pinned"], showHint);
  onClick("select-all", () => select(state.units));
  onClick("remove-units", removeSelected);
  onClick("zoom-in", () => zoom(ZOOM_STEP));
  onClick("zoom-out", () => zoom(1 / ZOOM_STEP));
  onClick("zoom-fit", () => update({ view: null }));
}
