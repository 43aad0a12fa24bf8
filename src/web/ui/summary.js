/* The answer in words and figures. */
import { ARRIVED, MOVING, NO_WAY } from "../model/army.js";
import { isAboutSight } from "../model/settings.js";
import { state } from "../model/state.js";

/** @typedef {import("../model/asker.js").Answer} Answer */
/** @typedef {{tone: string, verdict: string, note: string, facts: Record<string, string>}} Summary */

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
  if (!position) {
    const note = "The body is in a wall, and fits nowhere near";
    return { tone: "blocked", verdict: "No free place", note, facts: {} };
  }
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
 * @param {Answer} answer
 * @returns {Summary} */
function summarizeRoute(route, { asked, line, heat }) {
  const { status, points, length, cost, expanded, pushed_out: pushedOut } = route;
  const whyNotStraight =
    asked.mode === "grid" ? "From tile to tile" : "Chosen by the ground's costs";
  const [tone, verdict, note] = {
    direct: ["clear", "Direct", "The straight line is clear"],
    found: ["route", "Path found", line?.clear ? whyNotStraight : "The straight line is blocked"],
    partial: ["route", "Partial path", "Ends as near B as it can"],
    unreachable: ["blocked", "Unreachable", "No way leads from A to B"],
    budget: ["blocked", "Out of budget", "The search gave up"],
  }[status];
  const facts = {
    Status: status,
    Length: points.length ? figure(length) : NONE,
    Points: figure(points.length),
    Expanded: counted(expanded, "node"),
    ...(points.length > 0 && cost !== length && { Cost: figure(cost) }),
    ...(heat && { "Dearest in the flow": figure(heat.dearest) }),
  };
  if (!pushedOut || points.length === 0) return { tone, verdict, note, facts };
  const push = `A is in a wall, so the way starts at ${figure(points[0])}`;
  return { tone: "route", verdict: `Pushed out, then ${verdict.toLowerCase()}`, note: push, facts };
}

/** @param {import("../model/army.js").Tick} tick
 * @returns {Summary} */
function summarizeArmy({ units, crowd, targets }) {
  if (!crowd) {
    const note = "Pick the Units tool, and click to drop a squad";
    return { tone: "", verdict: "No units", note, facts: {} };
  }
  const [moving, arrived, stuck] = [MOVING, ARRIVED, NO_WAY].map(
    (wanted) => crowd.status.filter((status) => status === wanted).length,
  );
  const facts = {
    Moving: figure(moving),
    "Arrived or idle": figure(arrived),
    "No way": figure(stuck),
    ...(targets && { "With a target": figure(targets.target.filter((at) => at >= 0).length) }),
  };
  const caveat = stuck ? ". Those with no way go as near as they can" : "";
  const note = counted(units.length, "unit") + caveat;
  if (moving) return { tone: "route", verdict: "On the move", note, facts };
  return { tone: stuck ? "blocked" : "clear", verdict: stuck ? "No way" : "At rest", note, facts };
}

/** @param {Answer} answer
 * @param {Summary} line
 * @returns {Summary} */
function summarizeSight({ asked, fov }, line) {
  const isFlat = state.info?.has_heights && asked.from_height === null && asked.to_height === null;
  const caveat = isFlat ? ". High ground is ignored until you give a height" : "";
  if (!fov?.tiles) return { ...line, note: line.note + caveat };
  const note = `The line to B is ${line.verdict.toLowerCase()}${caveat}`;
  return { ...line, tone: "seen", verdict: `${counted(fov.tiles.length, "tile")} in view`, note };
}

/** @param {Answer | null} answer
 * @returns {Summary} */
export function summarize(answer) {
  if (answer?.error) {
    const { message, mayPass } = answer.error;
    const note = mayPass ? `${message.replace(/\.$/, "")}. Trying again…` : message;
    return { tone: "error", verdict: "No answer", note, facts: {} };
  }
  if (answer?.army) return summarizeArmy(answer.army);
  if (!answer?.line) return { tone: "", verdict: "No map", note: "", facts: {} };
  if (answer.move) return summarizeMove(answer.move, answer.asked.response);
  if (answer.route) return summarizeRoute(answer.route, answer);
  const line = summarizeLine(answer.line);
  return isAboutSight(answer.asked.query) ? summarizeSight(answer, line) : line;
}
