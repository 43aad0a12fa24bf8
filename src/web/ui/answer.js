/* The answer in words and figures. */
import { state, watch } from "../model/state.js";
import { byId, element, make, setText } from "./dom.js";

/** @typedef {import("../model/asker.js").Answer} Answer */
/** @typedef {{tone: string, verdict: string, note: string, facts: Record<string, string>}} Summary */

const MOST_REPLY_CHARACTERS = 4000;
const NONE = "–";

/** @param {number | number[] | undefined} value */
const figure = (value) =>
  value === undefined
    ? NONE
    : [value]
        .flat()
        .map((part) => Number(part.toFixed(3)))
        .join(", ");

/** @param {number} count
 * @param {string} noun */
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {import("../api/types.js").LineReply} line
 * @returns {Summary} */
function summarizeLine({ hit, hits = [] }) {
  const cause = hit?.outside ? "The edge of the map" : hit?.obstacle && `Obstacle ${hit.obstacle}`;
  return {
    tone: hit ? "blocked" : "clear",
    verdict: hit ? "Blocked" : "Clear",
    note: hit
      ? cause || `${counted(hits.length, "blocking tile")} on the way`
      : "Nothing is in the way",
    facts: {
      Time: hit ? String(Number(hit.t.toFixed(6))) : NONE,
      Tile: figure(hit?.tile),
      Side: hit?.side ?? NONE,
      Normal: figure(hit?.normal),
      Point: figure(hit?.point),
      Distance: figure(hit?.distance),
    },
  };
}

/** @param {import("../api/types.js").MoveReply} move
 * @param {string} response
 * @returns {Summary} */
function summarizeMove({ position, contacts, pushed_out: pushedOut }, response) {
  const deed = { stop: "Stops", slide: "Slides", bounce: "Bounces" }[response] ?? response;
  return {
    tone: contacts.length ? "route" : "clear",
    verdict: contacts.length ? deed : "Moves freely",
    note: pushedOut ? "First pushed out of a wall" : counted(contacts.length, "contact"),
    facts: {
      "Ends at": figure(position),
      "First time": figure(contacts[0]?.t),
      Sides: contacts.map(({ side }) => side).join(", ") || NONE,
      "First tile": figure(contacts[0]?.tile),
    },
  };
}

/** @param {import("../api/types.js").PathReply} route
 * @param {boolean} lineIsClear
 * @returns {Summary} */
function summarizeRoute({ status, points, length, expanded }, lineIsClear) {
  const [tone, verdict, note] = {
    direct: ["clear", "Direct", "The straight line is clear"],
    found: [
      "route",
      "Path found",
      lineIsClear ? "From tile to tile" : "The straight line is blocked",
    ],
    partial: ["route", "Partial path", "Ends as near B as it can"],
    unreachable: ["blocked", "Unreachable", "No way leads from A to B"],
    budget: ["blocked", "Out of budget", "The search gave up"],
  }[status];
  const facts = {
    Status: status,
    Length: points.length ? figure(length) : NONE,
    Points: figure(points.length),
    Expanded: counted(expanded, "node"),
  };
  return { tone, verdict, note, facts };
}

/** @param {Answer | null} answer
 * @returns {Summary} */
function summarize(answer) {
  if (answer?.error)
    return { tone: "error", verdict: "No answer", note: answer.error.message, facts: {} };
  if (!answer?.line) return { tone: "", verdict: "No map", note: "", facts: {} };
  if (answer.move) return summarizeMove(answer.move, answer.asked.response);
  if (answer.route) return summarizeRoute(answer.route, answer.line.clear);
  const line = summarizeLine(answer.line);
  if (!answer.fov) return line;
  const note = `The line to B is ${line.verdict.toLowerCase()}`;
  return {
    ...line,
    tone: "seen",
    verdict: `${counted(answer.fov.tiles.length, "tile")} in view`,
    note,
  };
}

function showAnswer() {
  const { tone, verdict, note, facts } = summarize(state.answer);
  byId("answer").dataset.tone = tone;
  setText("verdict", verdict);
  setText("note", note);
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
  const text = state.answer?.text ?? "";
  setText(
    "reply",
    text.length > MOST_REPLY_CHARACTERS ? `${text.slice(0, MOST_REPLY_CHARACTERS)}…` : text,
  );
}

export function bindAnswer() {
  watch(["answer"], showAnswer);
  byId("reply-box").addEventListener("toggle", showReply);
}
