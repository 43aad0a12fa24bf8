/* One message at a time, over the map. Errors and warnings stay until they are dismissed. */
import { state, update, watch } from "../model/state.js";
import { byId, element, onClick, setOptions, setText } from "./dom.js";

const BRIEF_MILLISECONDS = 2000;
const LONG_MILLISECONDS = 12000;

/** The upload options that take several choices. */
const TAKES_SEVERAL = /^(solid_|only_layers$)/;

const choiceList = element("choices", HTMLSelectElement);
const optionsField = element("retry-options", HTMLInputElement);

let timer = 0;

const dismiss = () => update({ notice: null });

/** @param {import("../model/state.js").Retry} retry */
function showRetry({ options, field, choices }) {
  optionsField.value = options;
  optionsField.hidden = choices.length > 0;
  choiceList.hidden = choices.length === 0;
  choiceList.multiple = TAKES_SEVERAL.test(field);
  choiceList.size = choiceList.multiple ? Math.min(choices.length, 6) : 0;
  choiceList.ariaLabel = `Choose ${field}`;
  setOptions(
    choiceList,
    choices.map((choice) => [choice, choice]),
    choices[0],
  );
}

/** @param {import("../model/state.js").Retry} retry */
function tryAgain({ field, choices, run }) {
  if (choices.length === 0) return run(optionsField.value);
  const options = new URLSearchParams(optionsField.value);
  options.set(field, [...choiceList.selectedOptions].map(({ value }) => value).join(","));
  return run(options.toString());
}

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
  if (notice.retry) showRetry(notice.retry);
  const bar = element("progress", HTMLProgressElement);
  bar.hidden = notice.kind !== "progress";
  if (notice.fraction === undefined) bar.removeAttribute("value");
  else bar.value = notice.fraction;
  if (notice.kind === "info")
    timer = window.setTimeout(dismiss, notice.text ? LONG_MILLISECONDS : BRIEF_MILLISECONDS);
}

export function bindNotices() {
  watch(["notice"], showNotice);
  onClick("notice-close", dismiss);
  byId("retry").addEventListener("submit", (event) => {
    event.preventDefault();
    if (state.notice?.retry) tryAgain(state.notice.retry);
  });
}
