/* Turns the settings into queries, and keeps `state.answer` up to date. */
import { asApiError, call, mapPath } from "../api/client.js";
import { oneAtATime } from "./pace.js";
import { DEFAULTS, bodyInUse, isAboutSight } from "./settings.js";
import { keysOf, state, update, watch } from "./state.js";

/** @typedef {import("./settings.js").Settings} Settings */
/** @typedef {import("../api/client.js").Fields} Fields */

/**
 * @typedef {object} Answer
 * @property {Settings} asked What it answers; the settings may have moved on since.
 * @property {string} path Of the chosen query.
 * @property {string} [text] Its reply as sent.
 * @property {number} [milliseconds]
 * @property {import("../api/client.js").ApiError} [error]
 * @property {import("../api/types.js").LineReply} [line] Every query shows the line from A to B.
 * @property {import("../api/types.js").MoveReply} [move]
 * @property {import("../api/types.js").PathReply} [route]
 * @property {import("../api/types.js").FovReply} [fov]
 */

/** @param {Settings} s
 * @param {import("../api/types.js").MapInfo} info
 * @returns {Record<string, Fields>} The fields of each query, without those at their defaults. */
function fieldsByQuery(s, info) {
  const body = bodyInUse(s);
  const walls = {
    layer: info.layers.includes(s.layer) && s.layer,
    corners: body === "point" && s.corners !== DEFAULTS.corners && s.corners,
    ignore: s.ignore,
  };
  const mover = { box: body === "box" && s.box, radius: body === "circle" && s.radius };
  const trip = { from: s.from, to: s.to, ...mover, ...walls };
  const heights = { from_height: s.from_height, to_height: s.to_height };
  const isLine = s.query === "sweep" || s.query === "los";
  const line = {
    ...trip,
    ...(isLine && { ignore_start: s.ignore_start, ignore_end: s.ignore_end }),
  };
  return {
    sweep: { ...line, all: true },
    los: { ...line, ...heights, ignore_start: s.ignore_start, all: true },
    move: { ...trip, response: s.response, skin: s.skin },
    path: { ...trip, mode: s.mode !== DEFAULTS.mode && s.mode, nearest: s.nearest },
    fov: { at: s.from, range: s.range, ...walls, ...heights, ignore_start: s.ignore_start },
  };
}

/** The last reply to each query, so that moving B does not ask for the same field of view again.
 * @type {Map<string, {key: string, reply: Awaited<ReturnType<typeof call<any>>>}>} */
const lastReplies = new Map();

/** @param {string} query
 * @param {string} path */
async function replyTo(query, path) {
  const key = `${state.revision} ${path}`;
  const last = lastReplies.get(query);
  if (last?.key === key) return last.reply;
  const reply = await call(path);
  lastReplies.set(query, { key, reply });
  return reply;
}

async function ask() {
  const asked = { ...state, answer: null };
  const { info, query } = asked;
  if (!info) return update({ answer: null });
  const fields = fieldsByQuery(asked, info);
  const lineQuery = isAboutSight(query) ? "los" : "sweep";
  /** @param {string} name */
  const pathOf = (name) => mapPath(info.name, name, fields[name]);
  /** @type {Answer} */
  const answer = { asked, path: pathOf(query) };
  try {
    const { body, text, milliseconds } = await replyTo(query, answer.path);
    Object.assign(answer, { text, milliseconds });
    if (query === "move") answer.move = body;
    if (query === "path") answer.route = body;
    if (query === "fov") answer.fov = body;
    answer.line = query === lineQuery ? body : (await replyTo(lineQuery, pathOf(lineQuery))).body;
  } catch (error) {
    answer.error = asApiError(error);
  }
  if (state.info?.name === info.name) update({ answer });
}

export function startAsking() {
  const settings = keysOf(DEFAULTS).filter((key) => key !== "view" && key !== "heights");
  watch([...settings, "info", "trouble"], oneAtATime(ask));
}
