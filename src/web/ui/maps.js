/* The choice of map, and what is said about the open one. */
import { asApiError } from "../api/client.js";
import { listMaps, openMap } from "../model/follow.js";
import { oneAtATime } from "../model/pace.js";
import { originalOf } from "../model/scratch.js";
import { state, update, watch } from "../model/state.js";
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
  const { info, warnings } = state;
  document.title = info ? `${info.name} · gridsweep` : "gridsweep";
  const size = info && `${info.width} × ${info.height} tiles of ${info.tile_size.join(" × ")}`;
  setText("map-facts", info ? `${size} · version ${info.version}` : "");
  byId("warnings").hidden = !warnings;
}

/** @param {import("../api/client.js").ApiError} trouble */
function explain({ status, code, message }) {
  if (status === 401) return ["This daemon needs a token", "Enter one to see its maps."];
  if (code === "no_maps") return [message, "Drop a map file here to open it."];
  if (code !== "no_such_map")
    return [status ? "Cannot read the map" : message, status ? message : "Trying again…"];
  const wasScratch = originalOf(state.map) !== state.map;
  const advice = wasScratch
    ? "A scratch map ends when the daemon restarts, when it is discarded, or after an hour unused."
    : "Pick another, or drop a map file here.";
  return [`There is no map named ${state.map}`, advice];
}

function showTrouble() {
  const { trouble, info, overdue } = state;
  const [kind, words] =
    trouble?.status === 0
      ? ["down", "Offline"]
      : info && !trouble && !overdue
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
  watch(["info", "warnings"], showMap);
  watch(["info", "trouble", "overdue"], showTrouble);
  onClick("warnings", () => update({ notice: state.warnings }));
}
