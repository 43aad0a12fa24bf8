/* Tells the user why a change was refused. */
import { asApiError, hasToken } from "../api/client.js";
import { update } from "./state.js";

const READ_ONLY =
  "You can look around and run every query. Editing, even on a scratch copy, and opening files " +
  "need the daemon's write token.";

/** @param {string} title
 * @param {unknown} error
 * @param {import("./state.js").Retry} [retry] */
export function reportFailure(title, error, retry) {
  const { status, message } = asApiError(error);
  if (status === 401) {
    const text = hasToken() ? "The daemon did not accept the token." : "The daemon needs a token.";
    update({ notice: { kind: "error", title, text, offersToken: true } });
  } else if (status === 403 && message.includes("write token")) {
    const refusal = { title: "You have read-only access", text: READ_ONLY, offersToken: true };
    update({ notice: { kind: "warning", ...refusal } });
  } else {
    update({ notice: { kind: "error", title, text: message, retry } });
  }
}
