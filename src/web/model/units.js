/* The army's units, and what the user does to them. They live in this tab only. */
import { contains, pair, rectBetween, tidy, tileAt } from "./grid.js";
import { state, update } from "./state.js";

/** @typedef {import("../api/types.js").Pair} Pair */
/** @typedef {{to?: Pair, to_obstacle?: string, goal_range?: number}} Order */

/**
 * @typedef {object} Unit
 * @property {number} id
 * @property {Pair} at
 * @property {number} radius
 * @property {number} team
 * @property {Order | null} order Units that were sent together share one.
 * @property {number} state What the last step answered.
 */

/** In tiles.
 * @type {Record<string, number>} */
const RADII = { small: 0.3, medium: 0.48, large: 0.9 };
const MOST_UNITS = 5000;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
/** Spreads a squad just so far that its units do not touch. */
const SPREAD = 1.3;
/** How near to a building counts as there, in tiles. */
const REACH = 0.25;

let lastId = 0;

/** @param {number} tiles */
export const inWorldUnits = (tiles) => tidy(tiles * Math.min(...(state.info?.tile_size ?? [1])));

/** Drops a squad in a spiral round the cursor, and selects it. */
export function dropSquad() {
  const { cursor, units, squad, unit_team: team } = state;
  if (units.length + squad > MOST_UNITS)
    return update({ notice: { kind: "error", title: `The viewer holds ${MOST_UNITS} units` } });
  const radius = inWorldUnits(RADII[state.unit_size]);
  const dropped = Array.from({ length: squad }, (_, index) => {
    const angle = index * GOLDEN_ANGLE;
    const direction = [Math.cos(angle), Math.sin(angle)];
    const at = pair((axis) => cursor[axis] + direction[axis] * SPREAD * radius * Math.sqrt(index));
    return { id: ++lastId, at, radius, team, order: null, state: 0 };
  });
  update({ units: [...units, ...dropped] });
  select(dropped);
}

/** @param {Unit[]} units */
export const select = (units) => update({ selected: new Set(units.map(({ id }) => id)) });

/** Selects the units whose centres are in the box between two points.
 * @param {Pair} a
 * @param {Pair} b */
export function selectBetween(a, b) {
  const box = rectBetween(a, b, 0);
  select(state.units.filter(({ at }) => contains(box, at)));
}

export function removeSelected() {
  update({ units: state.units.filter(({ id }) => !state.selected.has(id)), selected: new Set() });
}

/** Selects the unit under the cursor, or else sends the selection to the building or place. */
export function command() {
  const { info, cursor, units, selected, obstacles } = state;
  if (!info) return;
  const pointed = units.find(
    ({ at, radius }) => Math.hypot(at[0] - cursor[0], at[1] - cursor[1]) <= radius,
  );
  if (pointed) return select([pointed]);
  const building = obstacles.find(({ rect }) => contains(rect, tileAt(info, cursor)));
  const order = building
    ? { to_obstacle: building.id, goal_range: inWorldUnits(REACH) }
    : { to: cursor };
  update({
    units: units.map((unit) => (selected.has(unit.id) ? { ...unit, order, state: 0 } : unit)),
  });
}
