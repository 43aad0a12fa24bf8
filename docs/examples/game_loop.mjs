// A skirmish on the npm package: two squads march on each other's keep while a tower goes up between
// them. Each tick is one batch that moves every unit, picks their targets and lifts red's fog.
//
//   npm install path/to/gridsweep-*.tgz
//   [GRIDSWEEP_URL=http://127.0.0.1:8080] [GRIDSWEEP_TOKEN=...] node game_loop.mjs
import process from "node:process";
import { connect } from "gridsweep";

const TICKS = 120;
const [RED, BLUE] = [0, 1];
const ARENA = {
  rows: [
    "..............................",
    "..............##..............",
    "..............##......~~~.....",
    "......................~~~.....",
    "..............................",
    "..............................",
    "..............................",
    "..............................",
    ".....~~~......................",
    ".....~~~......##..............",
    "..............##..............",
    "..............................",
  ],
  obstacles: [
    { id: "red-keep", rect: [0, 5, 2, 2] },
    { id: "blue-keep", rect: [28, 5, 2, 2] },
  ],
};
// Each team's order has the team's own index.
const ORDERS = [{ to_obstacle: "blue-keep" }, { to_obstacle: "red-keep" }];

/** @typedef {{team: number, at: number[], state: number, health: number}} Unit */

/** @param {number} team @param {number} x @param {number} count @returns {Unit[]} */
function squad(team, x, count) {
  return Array.from({ length: count }, (_, i) => ({
    team,
    at: [x + (i % 3), 3.5 + Math.floor(i / 3)],
    state: 0,
    health: 20,
  }));
}

/** @template {object} T @param {T | import("gridsweep").Failure} result */
function answerOf(result) {
  if ("error" in result) throw new Error(result.error.detail);
  return result;
}

const client = connect(process.env.GRIDSWEEP_URL ?? "http://127.0.0.1:8080", {
  token: process.env.GRIDSWEEP_TOKEN,
});
await client.upload("example-arena", ARENA);
const match = await client.clone("example-arena", `example-match-${process.pid}`, { ttl: 600 });
let units = [...squad(RED, 3.5, 18), ...squad(BLUE, 24.5, 12)];

for (let tick = 1; tick <= TICKS; tick++) {
  // What a restart of the daemon would do, and then a node that has an old copy. The package mends both.
  if (tick === 12) await client.delete(match.name);
  if (tick === 14) await client.clone("example-arena", match.name);

  const at = units.map((unit) => unit.at);
  const team = units.map((unit) => unit.team);
  const state = units.map((unit) => unit.state);
  const { results } = await match.batch({
    edits: tick === 5 ? [{ op: "place", id: "tower", rect: [14, 5, 2, 2] }] : [],
    queries: [
      { op: "crowd", at, state, orders: ORDERS, order: team, radius: 0.4, max_distance: 0.25 },
      { op: "targets", at, team, range: 4 },
      { op: "fov", viewers: { at: at.filter((_, i) => team[i] === RED) }, range: 6 },
    ],
  });
  const [step, aims, fog] = [answerOf(results[0]), answerOf(results[1]), answerOf(results[2])];

  units.forEach((unit, i) => {
    unit.at = [step.at[2 * i], step.at[2 * i + 1]];
    unit.state = step.state[i];
    if (aims.target[i] >= 0) units[aims.target[i]].health--;
  });
  units = units.filter((unit) => unit.health > 0);

  if (tick % 20 === 0) {
    const count = (/** @type {number} */ side) => units.filter((unit) => unit.team === side).length;
    const seen = [...(fog.bitmap ?? [])]
      .map((byte) => byte.toString(2))
      .join("")
      .replaceAll("0", "").length;
    const arrived = step.status.filter((status) => status === 1).length;
    console.log(
      `tick ${tick}: ${count(RED)} red, ${count(BLUE)} blue, ${arrived} arrived; red sees ${seen} tiles`,
    );
  }
}
console.log(`buildings: ${(await match.describe()).obstacle_count}`);
await match.delete();
