/* Asks for a token when the daemon wants one. It is kept for this tab only, and never in a URL. */
import { hasToken, useToken } from "../api/client.js";
import { refresh } from "../model/follow.js";
import { state, update, watch } from "../model/state.js";
import { byId, element, onClick } from "./dom.js";

const STORAGE_KEY = "gridsweep-token";

const dialog = element("token-dialog", HTMLDialogElement);
const field = element("token", HTMLInputElement);

/** Null where the browser forbids storage; the token then lasts until the page is left. */
function storage() {
  try {
    return sessionStorage;
  } catch {
    return null;
  }
}

/** @param {string} token */
function adopt(token) {
  useToken(token);
  storage()?.setItem(STORAGE_KEY, token);
  byId("change-token").hidden = !token;
}

function ask() {
  byId("token-refused").hidden = !(hasToken() && state.trouble?.status === 401);
  field.value = "";
  if (!dialog.open) dialog.showModal();
}

export function bindToken() {
  adopt(storage()?.getItem(STORAGE_KEY) ?? "");
  watch(["trouble"], () => state.trouble?.status === 401 && ask());
  for (const id of ["change-token", "curtain-token", "notice-token"]) onClick(id, ask);
  onClick("token-cancel", () => dialog.close());
  dialog.addEventListener("submit", (event) => {
    event.preventDefault();
    adopt(field.value.trim());
    dialog.close();
    update({ trouble: null, notice: null });
    refresh();
  });
}
