/* The choice of map, and what is said about the open one. */
import { asApiError } from "../api/client.js";
import { listMaps, openMap } from "../model/follow.js";
import { oneAtATime } from "../model/pace.js";
import { isScratch, originalOf } from "../model/scratch.js";
import { state, watch } from "../model/state.js";
import { discardScratch } from "../model/writes.js";
import { byId, element, onClick, setOptions, setText } from "./dom.js";

const picker = element("map", HTMLSelectElement);

/** @type {string[]} */
let names = [];

function showNames() {
  const { map } = state;
  const all = names.includes(map) ? names : [map, ...names];
  setOptions(
    picker,
    all.map((name) => [name || "No map", name]),
    map,
  );
}

const reloadNames = oneAtATime(async () => {
  showNames();
  /* Whatever fails here fails for the open map too, and is shown there. */
  names = await listMaps().catch((error) => asApiError(error) && names);
  showNames();
});

function showMap() {
  const { info, on_scratch: onScratch, tool } = state;
  document.title = info ? `${info.name} · gridsweep` : "gridsweep";
  const size = info && `${info.width} × ${info.height} tiles of ${info.tile_size.join(" × ")}`;
  setText("map-facts", info ? `${size} · version ${info.version}` : "");
  const scratch = info !== null && isScratch(info);
  const live = info !== null && !scratch && !onScratch;
  const banner = byId("banner");
  banner.hidden = !info || !(scratch || live || tool !== "aim");
  banner.classList.toggle("warning", live);
  byId("discard").hidden = !scratch;
  setText(
    "banner-text",
    scratch ? "Scratch copy" : live ? "Edits change the live map" : "Edits go to a scratch copy",
  );
  banner.title = scratch ? "Deleted after an hour unused" : "";
}

/** @param {import("../api/client.js").ApiError} trouble */
function explain({ status, code, message }) {
  if (status === 401) return ["This daemon needs a token", "Enter one to see its maps."];
  if (code === "no_maps") return [message, "Drop a map file here to open it."];
  if (code !== "no_such_map")
    return [status ? "Cannot read the map" : message, status ? message : "Trying again…"];
  const expired = originalOf(state.map) !== state.map;
  const advice = expired
    ? "A scratch map is deleted after an hour unused."
    : "Pick another, or drop a map file here.";
  return [`There is no map named ${state.map}`, advice];
}

function showTrouble() {
  const { trouble, info } = state;
  const [kind, words] =
    trouble?.status === 0
      ? ["down", "Offline"]
      : info && !trouble
        ? ["live", "Live"]
        : ["", "Waiting"];
  byId("connection").dataset.kind = kind;
  setText("connection", words);
  byId("curtain").hidden = !trouble;
  byId("curtain-token").hidden = trouble?.status !== 401;
  const [title, text] = trouble ? explain(trouble) : ["", ""];
  setText("curtain-title", title);
  setText("curtain-text", text);
}

export function bindMaps() {
  picker.addEventListener("change", () => openMap(picker.value));
  for (const event of ["focus", "pointerenter"]) picker.addEventListener(event, reloadNames);
  watch(
    ["map", "trouble"],
    () => (state.map || state.trouble) && state.trouble?.status !== 401 && reloadNames(),
  );
  watch(["info", "on_scratch", "tool"], showMap);
  watch(["info", "trouble"], showTrouble);
  onClick("discard", discardScratch);
}
