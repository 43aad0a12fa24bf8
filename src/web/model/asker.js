/* Turns the settings into queries, and keeps `state.answer` up to date. */
import { asApiError, bytesOf, call, mapPath } from "../api/client.js";
import { clipToMap, rectAround, tileAt } from "./grid.js";
import { RETRY_MILLISECONDS, oneAtATime } from "./pace.js";
import { DEFAULTS, bodyInUse, isAboutSight } from "./settings.js";
import { keysOf, state, update, watch } from "./state.js";
import { awaited } from "./waiting.js";

/** @typedef {import("./settings.js").Settings} Settings */
/** @typedef {import("../api/client.js").Fields} Fields */

/**
 * @typedef {object} Answer
 * @property {Settings} asked What it answers; the settings may have moved on since.
 * @property {string} path Of the chosen query; empty if there was nothing to ask.
 * @property {object} [json] The body that was posted.
 * @property {string} [text] Its reply as sent.
 * @property {number} [milliseconds]
 * @property {import("../api/client.js").ApiError} [error]
 * @property {import("../api/types.js").LineReply} [line] Every query shows the line from A to B.
 * @property {import("../api/types.js").MoveReply} [move]
 * @property {import("../api/types.js").PathReply} [route]
 * @property {import("../api/types.js").FovReply} [fov]
 * @property {Heat} [heat]
 * @property {import("./army.js").Tick} [army]
 */

/** The cost of the way to B from each tile of `rect`.
 * @typedef {{rect: import("../api/types.js").Rect, costs: Float32Array, dearest: number}} Heat */

/** How far from B the heat map reaches, in tiles. */
const HEAT_REACH = 256;

/** @param {Settings} s
 * @param {import("../api/types.js").MapInfo} info
 * @returns {Record<string, Fields>} The fields of each query, without those at their defaults. */
function fieldsByQuery(s, info) {
  const body = bodyInUse(s);
  const walls = {
    layer: info.layers.includes(s.layer) && s.layer,
    corners: body === "point" && s.corners !== DEFAULTS.corners && s.corners,
    ignore: s.ignore,
    team: s.team,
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
    flow: { to: s.to, ...mover, ...walls, use_costs: s.mode === "shortest" && "false", grid: true },
    fov: { at: s.from, range: s.range, ...walls, ...heights, ignore_start: s.ignore_start },
  };
}

/** The last reply to each query, so that moving B does not ask for the same field of view again.
 * @type {Map<string, {key: string, reply: Awaited<ReturnType<typeof call>>}>} */
const lastReplies = new Map();
let retry = 0;

/** @param {string} query
 * @param {string} path */
async function replyTo(query, path) {
  const key = `${state.revision} ${path}`;
  const last = lastReplies.get(query);
  if (last?.key === key) return last.reply;
  const reply = await awaited(call(path));
  lastReplies.set(query, { key, reply });
  return reply;
}

/** @param {import("../api/types.js").MapInfo} info
 * @param {Settings} asked
 * @param {Fields} fields
 * @returns {Promise<Heat | undefined>} */
async function askHeat(info, asked, fields) {
  const rect = clipToMap(info, rectAround([tileAt(info, asked.to)], HEAT_REACH));
  if (!rect) return undefined;
  /** @type {import("../api/types.js").FlowReply} */
  const flow = (await replyTo("flow", mapPath(info.name, "flow", { ...fields, rect }))).body;
  const costs = new Float32Array(bytesOf(flow.costs ?? "").buffer);
  const dearest = costs.reduce((most, cost) => (cost < Infinity ? Math.max(most, cost) : most), 0);
  return { rect, costs, dearest };
}

const ask = oneAtATime(async () => {
  const asked = { ...state, answer: null };
  const { info, query } = asked;
  if (!info) return update({ answer: null });
  if (query === "army") return;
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
    if (query === "path" && asked.flow) answer.heat = await askHeat(info, asked, fields.flow);
  } catch (error) {
    answer.error = asApiError(error);
  }
  clearTimeout(retry);
  if (answer.error?.mayPass) retry = window.setTimeout(ask, RETRY_MILLISECONDS);
  if (state.info?.name === info.name && state.query !== "army") update({ answer });
});

export function startAsking() {
  const settings = keysOf(DEFAULTS).filter((key) => key !== "view" && key !== "heights");
  watch([...settings, "info", "trouble"], ask);
}
