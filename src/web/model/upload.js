/* Opens a file as a new map. */
import { asApiError, createFromFile, mapPath } from "../api/client.js";
import { reportFailure } from "./failure.js";
import { openMap } from "./follow.js";
import { SCRATCH_FIELDS, mapNameFor, scratchNameFor } from "./scratch.js";
import { state, update } from "./state.js";

/** @param {File} file
 * @param {number} fraction */
function showProgress({ name }, fraction) {
  const stage =
    fraction < 1 ? { title: `Uploading ${name}`, fraction } : { title: `Reading ${name}` };
  update({ notice: { kind: "progress", ...stage } });
}

/** @param {File} file
 * @param {import("../api/types.js").Uploaded} map */
function showOpened(file, { name, format, width, height, rule, warnings }) {
  const text = [`${width} × ${height} tiles, read as ${format}: ${rule}`, ...warnings].join("\n");
  /** @type {import("./state.js").Notice} */
  const notice = { kind: warnings.length ? "warning" : "info", title: `Opened ${file.name}`, text };
  openMap(name, { warnings: warnings.length ? notice : null });
  update({ notice });
}

/** @param {File} file
 * @param {string} options A query string, for this file alone. */
async function upload(file, options) {
  const { on_scratch: onScratch } = state;
  const name = onScratch ? scratchNameFor(mapNameFor(file.name)) : mapNameFor(file.name);
  const fields = Object.fromEntries(new URLSearchParams(options.trim()));
  const path = mapPath(name, "", { ...fields, ...(onScratch && SCRATCH_FIELDS) });
  showProgress(file, 0);
  try {
    showOpened(file, await createFromFile(path, file, (done) => showProgress(file, done)));
  } catch (error) {
    const failure = asApiError(error);
    const { status, field, choices } = failure;
    if (status === 412)
      failure.message = `A map named ${name} exists, and the viewer never replaces one.`;
    const retry = { options, field, choices, run: upload.bind(null, file) };
    const isAboutContent = status === 400 || status === 422;
    reportFailure(`Cannot open ${file.name}`, failure, isAboutContent ? retry : undefined);
  }
}

/** @param {File} file */
export function openFile(file) {
  upload(file, state.import_options);
  update({ import_options: "" });
}
