/* Opens a map file that is dropped on the page or picked in the file dialog. */
import { state, update } from "../model/state.js";
import { openFile } from "../model/upload.js";
import { byId, element, onClick } from "./dom.js";

/** @param {FileList | null | undefined} files */
function open(files) {
  if (!files?.length || state.notice?.kind === "progress") return;
  if (files.length === 1) openFile(files[0]);
  else update({ notice: { kind: "error", title: "Drop one map file at a time" } });
}

/** @param {DragEvent} event */
function showTarget(event) {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  byId("drop-target").hidden = false;
}

export function bindDrop() {
  const target = byId("drop-target");
  document.addEventListener("dragenter", showTarget);
  document.addEventListener("dragover", showTarget);
  target.addEventListener("dragleave", () => (target.hidden = true));
  document.addEventListener("drop", (event) => {
    target.hidden = true;
    if (event.dataTransfer?.files.length) event.preventDefault();
    open(event.dataTransfer?.files);
  });

  const picker = element("file", HTMLInputElement);
  onClick("open-file", () => picker.click());
  picker.addEventListener("change", () => {
    open(picker.files);
    picker.value = ""; /* so that the same file can be picked again */
  });
}
