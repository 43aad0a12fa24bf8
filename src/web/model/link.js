/* Keeps the view in the URL's fragment, which never reaches the daemon or a proxy's log. */
import { currentCamera } from "./camera.js";
import { openMap } from "./follow.js";
import { DEFAULTS, PARSERS, defaultsFor } from "./settings.js";
import { keysOf, state, update, watch } from "./state.js";

/** Browsers refuse to rewrite the address many times a second. */
const QUIET_MILLISECONDS = 250;

/** As in the API, a size is enough to choose the body.
 * @param {URLSearchParams} fields */
const bodyImpliedBy = (fields) => (fields.has("radius") ? "circle" : fields.has("box") && "box");

/** @param {boolean} withB A link that holds B opens with B pinned. */
export function linkToView(withB) {
  const camera = currentCamera();
  if (!camera) return location.href;
  const usual = { ...DEFAULTS, ...defaultsFor(camera.info) };
  const shown = { ...state, view: state.view?.map((value) => camera.round(value)) };
  const fields = new URLSearchParams({ map: camera.info.name });
  for (const key of keysOf(DEFAULTS)) {
    const text = String(shown[key] ?? "");
    const wanted = key === "to" ? withB : key === "from" || text !== String(usual[key] ?? "");
    if (wanted) fields.set(key, text);
  }
  if (bodyImpliedBy(fields)) fields.set("body", state.body);
  return new URL(`#${fields.toString().replaceAll("%2C", ",")}`, location.href).href;
}

/** Skips and names what it cannot read, so that a damaged link still opens.
 * @param {string} link */
function openLink(link) {
  const fields = new URLSearchParams(new URL(link).hash.slice(1));
  /** @type {Record<string, unknown>} */
  const settings = { body: bodyImpliedBy(fields) || DEFAULTS.body };
  const faults = [];
  for (const key of keysOf(PARSERS).filter((key) => fields.has(key))) {
    const value = PARSERS[key].read(fields.get(key) ?? "");
    if (value === undefined) faults.push(`${key} needs ${PARSERS[key].wants}.`);
    else settings[key] = value;
  }
  openMap(fields.get("map") ?? "", { ...settings, pinned: "to" in settings });
  update(DEFAULTS);
  const title = "Part of the link was left out";
  if (faults.length) update({ notice: { kind: "warning", title, text: faults.join("\n") } });
}

export function startLink() {
  openLink(location.href);
  addEventListener("hashchange", (event) => openLink(event.newURL));
  let timer = 0;
  watch([...keysOf(DEFAULTS), "pinned", "info"], () => {
    clearTimeout(timer);
    timer = window.setTimeout(() => {
      const link = linkToView(state.pinned);
      if (link !== location.href) history.replaceState(null, "", link);
    }, QUIET_MILLISECONDS);
  });
}
