/* Copies the query as a curl command, and the view as a link. */
import { curlCommand } from "../api/client.js";
import { linkToView } from "../model/link.js";
import { state, update, watch } from "../model/state.js";
import { onClick, setText, shortened } from "./dom.js";

const MOST_SHOWN_CHARACTERS = 400;

/** For plain HTTP on another host, where browsers withhold navigator.clipboard.
 * @param {string} text */
function copyByCommand(text) {
  /** @param {ClipboardEvent} event */
  const supply = (event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", supply);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", supply);
  return copied;
}

/** @param {string} what
 * @param {string} text */
async function copy(what, text) {
  let copied = true;
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    copied = copyByCommand(text);
  }
  if (copied) update({ notice: { kind: "info", title: `Copied ${what}` } });
  else update({ notice: { kind: "error", title: `The browser would not copy ${what}`, text } });
}

const command = () => (state.answer?.path ? curlCommand(state.answer) : "");

export const copyCurl = () => command() && copy("the curl command", command());
export const copyLink = () => copy("a link to this view", linkToView(true));

export function bindSharing() {
  watch(["answer"], () => setText("curl", shortened(command(), MOST_SHOWN_CHARACTERS)));
  onClick("copy-curl", copyCurl);
  onClick("copy-link", copyLink);
}
