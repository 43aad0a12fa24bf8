/* One message at a time, over the map. Errors stay until they are dismissed. */
import { state, update, watch } from "../model/state.js";
import { byId, element, onClick, setText } from "./dom.js";

const BRIEF_MILLISECONDS = 2000;
const LONG_MILLISECONDS = 12000;

let timer = 0;

const dismiss = () => update({ notice: null });

function showNotice() {
  const { notice } = state;
  clearTimeout(timer);
  byId("notice").hidden = !notice;
  if (!notice) return;
  byId("notice").dataset.kind = notice.kind;
  setText("notice-title", notice.title);
  setText("notice-text", notice.text ?? "");
  byId("notice-token").hidden = !notice.offersToken;
  byId("retry").hidden = !notice.retry;
  const bar = element("progress", HTMLProgressElement);
  bar.hidden = notice.kind !== "progress";
  if (notice.fraction === undefined) bar.removeAttribute("value");
  else bar.value = notice.fraction;
  if (notice.kind === "info" && !notice.offersToken)
    timer = window.setTimeout(dismiss, notice.text ? LONG_MILLISECONDS : BRIEF_MILLISECONDS);
}

export function bindNotices() {
  watch(["notice"], showNotice);
  onClick("notice-close", dismiss);
  byId("retry").addEventListener("submit", (event) => {
    event.preventDefault();
    state.notice?.retry?.();
  });
}
