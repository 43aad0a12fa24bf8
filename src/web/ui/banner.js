/* The banner that says where edits go, and the dialog that keeps a scratch map. */
import { asApiError } from "../api/client.js";
import { discardScratch, keepScratch } from "../model/keeping.js";
import { isScratch, originalOf } from "../model/scratch.js";
import { isEditing } from "../model/settings.js";
import { state, update, watch } from "../model/state.js";
import { undo } from "../model/writes.js";
import { byId, element, onClick, setText } from "./dom.js";

const dialog = element("keep-dialog", HTMLDialogElement);
const nameField = element("keep-name", HTMLInputElement);
const confirm = element("keep-confirm", HTMLButtonElement);

/** @param {import("../api/types.js").MapInfo} info */
function whereEditsGo(info) {
  if (isScratch(info)) return "Scratch copy, not stored";
  if (state.on_scratch) return "Edits go to a scratch copy";
  return info.durable ? "Edits change the live map" : "Edits change the live map, until a restart";
}

function showBanner() {
  const { info, on_scratch: onScratch, tool } = state;
  const scratch = info !== null && isScratch(info);
  const banner = byId("banner");
  banner.hidden = !info || !(scratch || !onScratch || isEditing(tool));
  banner.classList.toggle("warning", !onScratch);
  banner.title = scratch ? "Lost at a restart of the daemon, or after an hour unused" : "";
  byId("discard").hidden = byId("keep").hidden = !scratch;
  byId("undo").hidden = state.undo.length === 0;
  setText("banner-text", info ? whereEditsGo(info) : "");
}

function warnIfStillScratch() {
  const { info, on_scratch: onScratch } = state;
  if (onScratch || !info || !isScratch(info)) return;
  const text = "Edits still go to it, and a restart loses it. Use Keep to give it a name.";
  update({ notice: { kind: "warning", title: "This map is a scratch copy", text } });
}

function askName() {
  nameField.value = `${originalOf(state.map)}-edited`;
  setText("keep-refused", "");
  dialog.showModal();
  nameField.select();
}

/** @param {Event} event */
async function keep(event) {
  event.preventDefault();
  const name = nameField.value.trim();
  confirm.disabled = true;
  try {
    await keepScratch(name);
    dialog.close();
  } catch (error) {
    const { status, message } = asApiError(error);
    setText("keep-refused", status === 412 ? `A map named ${name} exists.` : message);
  }
  confirm.disabled = false;
}

export function bindBanner() {
  watch(["info", "on_scratch", "tool", "undo"], showBanner);
  watch(["on_scratch"], warnIfStillScratch);
  onClick("undo", undo);
  onClick("discard", discardScratch);
  onClick("keep", askName);
  onClick("keep-cancel", () => dialog.close());
  dialog.addEventListener("submit", keep);
}
