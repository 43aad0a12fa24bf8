/* Everything that the viewer changes on the daemon. */
import { asApiError, call, createFromFile, mapPath } from "../api/client.js";
import { accept, listMaps, openMap } from "./follow.js";
import { oneAtATime } from "./pace.js";
import { SCRATCH_FIELDS, isScratch, mapNameFor, originalOf, scratchNameFor } from "./scratch.js";
import { state, update } from "./state.js";
import { chunkAt } from "./terrain.js";

/** @typedef {import("../api/types.js").Edit} Edit */
/** @typedef {import("../api/types.js").MapInfo} MapInfo */

/** Edits not yet sent, each with the map and the choice of safety that it was made under.
 * @type {{edit: Edit, map: string, onScratch: boolean}[]} */
let queue = [];

/** @param {string} title
 * @param {unknown} error
 * @param {() => void} [retry] */
function reportFailure(title, error, retry) {
  const { status, message } = asApiError(error);
  const needsToken = status === 401 || (status === 403 && message.includes("write token"));
  const text =
    "You can look around and run every query. Editing, even on a scratch copy, and opening " +
    "files need the daemon's write token.";
  const refusal = { title: "You have read-only access", text, offersToken: true };
  update({
    notice: needsToken
      ? { kind: "info", ...refusal }
      : { kind: "error", title, text: message, retry },
  });
}

/** @param {string} original
 * @returns {Promise<MapInfo>} */
async function cloneToScratch(original) {
  const path = mapPath(scratchNameFor(original), "", { clone_of: original, ...SCRATCH_FIELDS });
  return (await call(path, { method: "PUT", headers: { "If-None-Match": "*" } })).body;
}

/** The map that edits of `info` go to; the view moves there too.
 * @param {MapInfo} info
 * @param {boolean} onScratch */
async function targetFor(info, onScratch) {
  if (!onScratch || isScratch(info)) return info.name;
  const clone = await cloneToScratch(info.name);
  for (const waiting of queue) if (waiting.map === info.name) waiting.map = clone.name;
  if (state.info?.name === info.name) accept(clone);
  return clone.name;
}

/** @param {import("./state.js").State["wet"][number]} paint */
export const isStillWet = ({ rect, revision }) =>
  (chunkAt(rect[0], rect[1])?.revision ?? 0) < revision;

const sendEdits = oneAtATime(async () => {
  const { info } = state;
  const batch = queue.filter(({ map }) => map === info?.name);
  queue = [];
  if (!info || batch.length === 0) return;
  const edits = batch.map(({ edit }) => edit);
  try {
    const target = await targetFor(
      info,
      batch.some(({ onScratch }) => onScratch),
    );
    const { body } = await call(mapPath(target), { method: "PATCH", json: { edits } });
    if (state.info?.name !== target) return;
    const sent = new Set(edits.map((edit) => edit.rect));
    const wet = state.wet
      .filter(isStillWet)
      .map((paint) => (sent.has(paint.rect) ? { ...paint, revision: state.revision + 1 } : paint));
    accept(body, { wet });
  } catch (error) {
    queue = [];
    update({ wet: [], tool: "aim" });
    reportFailure("The edit was not made", error);
  }
});

/** @param {Edit[]} edits */
export function applyEdits(edits) {
  const { map, on_scratch: onScratch } = state;
  queue.push(...edits.map((edit) => ({ edit, map, onScratch })));
  const painted = edits.flatMap(({ rect }) => (rect ? [{ rect, revision: Infinity }] : []));
  update({ wet: [...state.wet, ...painted] });
  sendEdits();
}

/** Deletes the open scratch map, and goes back to its original if it has one. */
export async function discardScratch() {
  const { info, from, to, pinned, view, layer, box, radius, range } = state;
  if (!info || !isScratch(info)) return;
  try {
    const original = originalOf(info.name);
    const hasOriginal = (await listMaps()).includes(original);
    await call(mapPath(info.name), { method: "DELETE" });
    if (hasOriginal) openMap(original, { from, to, pinned, view, layer, box, radius, range });
    else openMap("");
  } catch (error) {
    reportFailure("The scratch map was not discarded", error);
  }
}

/** @param {File} file */
export async function uploadMap(file) {
  const { on_scratch: onScratch, import_options: options } = state;
  const name = onScratch ? scratchNameFor(mapNameFor(file.name)) : mapNameFor(file.name);
  const fields = Object.fromEntries(new URLSearchParams(options.trim()));
  const path = mapPath(name, "", { ...fields, ...(onScratch && SCRATCH_FIELDS) });
  /** @param {number} fraction */
  const showProgress = (fraction) => {
    const stage =
      fraction < 1
        ? { title: `Uploading ${file.name}`, fraction }
        : { title: `Reading ${file.name}` };
    update({ notice: { kind: "progress", ...stage } });
  };
  showProgress(0);
  try {
    const { format, width, height, rule, warnings } = await createFromFile(
      path,
      file,
      showProgress,
    );
    const text = [`${width} × ${height} tiles, read as ${format}: ${rule}`, ...warnings].join("\n");
    update({ notice: { kind: "info", title: `Opened ${file.name}`, text } });
    openMap(name);
  } catch (error) {
    const failure = asApiError(error);
    if (failure.status === 412)
      failure.message = `A map named ${name} exists, and the viewer never replaces one.`;
    const isAboutContent = failure.status === 400 || failure.status === 422;
    reportFailure(
      `Cannot open ${file.name}`,
      failure,
      isAboutContent ? () => uploadMap(file) : undefined,
    );
  }
}
