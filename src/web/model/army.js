/* Steps the army as a game would, with one batch a tick, for as long as anything moves. */
import { asApiError, call, errorOf, mapPath } from "../api/client.js";
import { clipToMap, rectAround, tileAt } from "./grid.js";
import { RETRY_MILLISECONDS, oneAtATime, sleep } from "./pace.js";
import { layerInUse } from "./settings.js";
import { state, update, watch } from "./state.js";
import { inWorldUnits } from "./units.js";
import { awaited } from "./waiting.js";

/** @typedef {import("../api/types.js").Schemas} Schemas */
/** @typedef {import("../api/types.js").MapInfo} MapInfo */
/** @typedef {import("./units.js").Unit} Unit */

/**
 * @typedef {object} Tick
 * @property {Unit[]} units As they were sent. The replies' columns follow their order.
 * @property {Schemas["CrowdResult"]} [crowd]
 * @property {Schemas["TargetsResult"]} [targets]
 * @property {Schemas["FovResult"]} [fov]
 * @property {import("../api/types.js").Rect} [fogRect] The tiles that `fov` covers.
 */

/** The meanings of a unit's `status`. */
export const MOVING = 0,
  ARRIVED = 1,
  NO_WAY = 2;

const TICK_MILLISECONDS = 33;
/** Under three quarters of the smallest radius, so that a step takes one round. */
const TILES_A_TICK = 0.22;
const EYE_HEIGHT = 1;

let retry = 0;

/** A unit whose building is gone has no order.
 * @param {Unit[]} units
 * @param {MapInfo} info
 * @returns {Schemas["CrowdQuery"]} */
function crowdQuery(units, info) {
  const standing = new Set(state.obstacles.map(({ id }) => id));
  const orders = [...new Set(units.flatMap(({ order }) => order ?? []))].filter(
    ({ to_obstacle: id }) => !id || standing.has(id),
  );
  return {
    op: "crowd",
    layer: layerInUse(state, info),
    max_distance: inWorldUnits(TILES_A_TICK),
    orders,
    order: units.map(({ order }) => (order ? orders.indexOf(order) : -1)),
    at: units.map(({ at }) => at),
    radius: units.map(({ radius }) => radius),
    mass: units.map(({ radius }) => Math.round((10 * radius) / inWorldUnits(1)) ** 2),
    team: units.map(({ team }) => team),
    state: units.map((unit) => unit.state),
  };
}

/** @param {Unit[]} units
 * @param {MapInfo} info
 * @returns {Schemas["TargetsQuery"]} */
const targetsQuery = (units, info) => ({
  op: "targets",
  at: units.map(({ at }) => at),
  team: units.map(({ team }) => team),
  range: inWorldUnits(state.unit_range),
  ...(info.has_heights && { height: EYE_HEIGHT }),
});

/** Asks only about the tiles within the chosen team's range, if there are any.
 * @param {Unit[]} units
 * @param {MapInfo} info
 * @returns {Schemas["FovQuery"] | undefined} */
function fogQuery(units, info) {
  const at = units.filter(({ team }) => team === state.unit_team).map((unit) => unit.at);
  const tiles = at.map((point) => tileAt(info, point));
  const rect = at.length && clipToMap(info, rectAround(tiles, Math.ceil(state.unit_range)));
  if (!rect) return undefined;
  const heights = info.has_heights && { from_height: EYE_HEIGHT, to_height: EYE_HEIGHT };
  return { op: "fov", viewers: { at }, range: inWorldUnits(state.unit_range), rect, ...heights };
}

/** The user may have dropped, removed or ordered units while the step was on its way.
 * @param {Unit[]} sent
 * @param {Schemas["CrowdResult"]} crowd */
function moveUnits(sent, crowd) {
  const indices = new Map(sent.map(({ id }, index) => [id, index]));
  const units = state.units.map((unit) => {
    const index = indices.get(unit.id);
    if (index === undefined) return unit;
    const hasNewOrder = unit.order !== sent[index].order;
    const next = { ...unit, at: crowd.at[index], state: hasNewOrder ? 0 : crowd.state[index] };
    const isAtRest =
      crowd.status[index] !== MOVING &&
      next.state === unit.state &&
      String(next.at) === String(unit.at);
    return isAtRest ? unit : next;
  });
  /* A change of `units` brings on the next tick. */
  if (units.some((unit, index) => unit !== state.units[index])) update({ units });
}

/** @param {import("./asker.js").Answer} answer Is filled in.
 * @param {Unit[]} units
 * @param {MapInfo} info */
async function askTick(answer, units, info) {
  const fog = state.fog ? fogQuery(units, info) : undefined;
  const queries = [
    crowdQuery(units, info),
    ...(state.targets ? [targetsQuery(units, info)] : []),
    ...(fog ? [fog] : []),
  ];
  const json = { queries };
  answer.json = json;
  const { body, text, milliseconds } = await awaited(call(answer.path, { method: "POST", json }));
  /** @type {Schemas["Result"][]} */
  const results = body.results;
  for (const result of results) if ("error" in result) throw errorOf(result.error);
  const replies = Object.fromEntries(queries.map(({ op }, index) => [op, results[index]]));
  Object.assign(answer, { text, milliseconds, army: { units, fogRect: fog?.rect, ...replies } });
}

const tick = oneAtATime(async () => {
  const { info, units, query } = state;
  if (!info || query !== "army") return;
  const pause = sleep(TICK_MILLISECONDS);
  const asked = { ...state, answer: null };
  /** @type {import("./asker.js").Answer} */
  const answer = { asked, path: mapPath(info.name, "batch") };
  try {
    if (units.length) await askTick(answer, units, info);
    else Object.assign(answer, { path: "", army: { units } });
  } catch (error) {
    answer.error = asApiError(error);
  }
  clearTimeout(retry);
  if (answer.error?.mayPass) retry = window.setTimeout(tick, RETRY_MILLISECONDS);
  if (state.info?.name !== info.name || state.query !== "army") return;
  if (answer.army?.crowd) moveUnits(units, answer.army.crowd);
  update({ answer });
  await pause;
});

export function startArmy() {
  const sight = /** @type {const} */ (["targets", "fog", "unit_team", "unit_range"]);
  watch([...sight, "query", "info", "trouble", "obstacles", "layer", "units"], tick);
}
