/* Keeps the view in the URL's fragment, which never reaches the daemon or a proxy's log. */
import { currentCamera } from "./camera.js";
import { openMap } from "./follow.js";
import { DEFAULTS, PARSERS, defaultsFor } from "./settings.js";
import { keysOf, state, update, watch } from "./state.js";

/** Browsers refuse to rewrite the address many times a second. */
const QUIET_MILLISECONDS = 250;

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
  return new URL(`#${fields.toString().replaceAll("%2C", ",")}`, location.href).href;
}

/** Skips what it cannot read, so that a damaged link still opens.
 * @param {string} link */
function openLink(link) {
  const fields = new URLSearchParams(new URL(link).hash.slice(1));
  const given = keysOf(PARSERS)
    .filter((key) => fields.has(key))
    .map((key) => [key, PARSERS[key](fields.get(key) ?? "")])
    .filter(([, value]) => value !== undefined);
  const settings = Object.fromEntries(given);
  update(DEFAULTS);
  openMap(fields.get("map") ?? "", { ...settings, pinned: "to" in settings });
}

export function startLink() {
  openLink(location.href);
  addEventListener("hashchange", (event) => openLink(event.newURL));
  let timer = 0;
  watch([...keysOf(DEFAULTS), "pinned", "map"], () => {
    clearTimeout(timer);
    timer = window.setTimeout(() => {
      const link = linkToView(state.pinned);
      if (link !== location.href) history.replaceState(null, "", link);
    }, QUIET_MILLISECONDS);
  });
}
