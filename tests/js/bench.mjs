/* The WebAssembly module beside the daemon's native code, and beside npm's pathfinding. */
import { existsSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import pathfinding from "pathfinding";
import { connect, load } from "../../build/npm/lib/index.js";
import { Daemon } from "../web/daemon.mjs";
import { Dice } from "./random_requests.mjs";

const [PATHS, PEER_PATHS, MOVES, ROUNDS] = [400, 12, 20000, 30];

function report(what, measured, relation, target) {
  const isMet = relation === ">=" ? measured >= target : measured <= target;
  console.log(
    `  ${what.padEnd(62)} ${measured.toFixed(2).padStart(11)}   target ${relation} ${target}: ${isMet ? "met" : "MISSED"}`,
  );
  if (!isMet) process.exitCode = 1;
}

async function bestMs(run, rounds = ROUNDS) {
  let best = Infinity;
  for (let round = 0; round < rounds; round++) {
    const start = performance.now();
    await run();
    best = Math.min(best, performance.now() - start);
  }
  return best;
}

const daemon = await Daemon.start();
const real = `${process.env.TEST_MAPS}/movingai/BigGameHunters.map`;
const client = connect(daemon.url);
const remote = existsSync(real)
  ? await client.upload("m", readFileSync(real))
  : client.map("riverlands");
const document = await remote.export();
const local = await load(document);
const dice = new Dice(1);

/** The daemon's own time, without the client's and the network's. */
async function nativeMs(run) {
  const spent = async () =>
    Number(
      /^process_cpu_seconds_total (.*)$/m.exec(
        await (await fetch(`${daemon.url}metrics`)).text(),
      )[1],
    );
  let best = Infinity;
  for (let round = 0; round < ROUNDS; round++) {
    const start = await spent();
    await run();
    best = Math.min(best, ((await spent()) - start) * 1000);
  }
  return best;
}

function openTile() {
  for (;;) {
    const [x, y] = [dice.below(document.width), dice.below(document.height)];
    if (document.rows[y][x] === ".") return [x, y];
  }
}

function longTrip() {
  for (;;) {
    const trip = { from_tile: openTile(), to_tile: openTile() };
    const distance = Math.hypot(...trip.from_tile.map((at, axis) => at - trip.to_tile[axis]));
    if (distance > 0.6 * document.width && local.reachable(trip).reachable) return trip;
  }
}

const trips = dice.many(PATHS, longTrip);
const from = Float64Array.from(dice.many(MOVES, openTile).flat(), (at) => at + 0.5);
const workloads = {
  "grid paths": [PATHS, { queries: trips.map((trip) => ({ op: "path", mode: "grid", ...trip })) }],
  "any-angle paths": [
    PATHS,
    { queries: trips.map((trip) => ({ op: "path", radius: 0.4, ...trip })) },
  ],
  moves: [
    MOVES,
    {
      queries: [
        { op: "moves", from, to: from.map((at) => at + 2 * dice.unit() - 1), box: [0.75, 0.75] },
      ],
    },
  ],
};
console.log(
  `WebAssembly in Node ${process.versions.node}, on ${existsSync(real) ? "BigGameHunters" : "riverlands"}`,
);
for (const [name, [count, batch]] of Object.entries(workloads)) {
  const [here, there] = [
    await bestMs(() => local.batch(batch)),
    await nativeMs(() => remote.batch(batch)),
  ];
  const each = (ms) => ((1000 * ms) / count).toPrecision(3);
  report(`${name}: ${each(here)} us, over the daemon's ${each(there)}`, here / there, "<=", 2);
}
await daemon.stop();

// The peer spoils its grid as it searches. Copying that is left out of its time.
const grid = new pathfinding.Grid(
  document.rows.map((row) => [...row].map((tile) => Number(tile !== "."))),
);
const diagonalMovement = pathfinding.DiagonalMovement.OnlyWhenNoObstacles;
const peers = {
  "A*": new pathfinding.AStarFinder({ diagonalMovement }),
  "jump points": pathfinding.JumpPointFinder({ diagonalMovement }),
};
const few = trips.slice(0, PEER_PATHS);
const ours = await bestMs(() => few.map((trip) => local.path({ mode: "grid", ...trip })), 50);
for (const [name, finder] of Object.entries(peers)) {
  let ms = 0;
  for (const { from_tile, to_tile } of few) {
    const copies = [grid.clone(), grid.clone()];
    ms += await bestMs(
      () => finder.findPath(...from_tile, ...to_tile, copies.pop()),
      copies.length,
    );
  }
  const what = `long grid paths, times pathfinding's ${name} (${(ms / PEER_PATHS).toFixed(1)} ms)`;
  if (name === "A*") report(what, ms / ours, ">=", 500);
  else console.log(`  ${what.padEnd(62)} ${(ms / ours).toFixed(2).padStart(11)}`);
}
report(
  "the module, kB gzipped",
  gzipSync(readFileSync("build/npm/lib/gridsweep.wasm"), { level: 9 }).length / 1000,
  "<=",
  150,
);
