/* Shows the answer's summary and its reply. */
import { state, watch } from "../model/state.js";
import { byId, element, make, setText, shortened } from "./dom.js";
import { summarize } from "./summary.js";

const MOST_REPLY_CHARACTERS = 4000;

function showAnswer() {
  const { tone, verdict, note, facts } = summarize(state.answer);
  const isLate = state.overdue > 0;
  byId("answer").dataset.tone = isLate ? "late" : tone;
  setText("verdict", verdict);
  setText("note", isLate ? "Waiting for the daemon; this may be out of date" : note);
  const rows = Object.entries(facts).map(([name, value]) =>
    make("div", make("dt", name), Object.assign(make("dd", value), { title: value })),
  );
  byId("facts").replaceChildren(...rows);
  const milliseconds = state.answer?.milliseconds;
  setText("latency", milliseconds === undefined ? "" : `${milliseconds.toFixed(1)} ms`);
  showReply();
}

function showReply() {
  if (!element("reply-box", HTMLDetailsElement).open) return;
  setText("reply", shortened(state.answer?.text ?? "", MOST_REPLY_CHARACTERS));
}

export function bindAnswer() {
  watch(["answer", "overdue"], showAnswer);
  byId("reply-box").addEventListener("toggle", showReply);
}
