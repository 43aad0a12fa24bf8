// A game loop on gridsweep: two squads cross an arena while a tower goes up between them.
// Each tick is one batch that moves every unit, and one packed request for who sees whom.
//
//   [GRIDSWEEP_URL=http://127.0.0.1:8080] [GRIDSWEEP_TOKEN=...] node game_loop.mjs
import { Buffer } from "node:buffer";
import http from "node:http";
import process from "node:process";

const TICKS = 60;
const TEMPLATE = "/v1/maps/example-arena";
const MATCH = `/v1/maps/example-match-${process.pid}`;
const CLONE = `${MATCH}?clone_of=example-arena&ttl=600`;
const ARENA = {
  tile_size: [32, 32],
  rows: [
    "................",
    "....#...........",
    "....#......~~...",
    "...........~~...",
    "................",
    "................",
    "..........#.....",
    "..........#.....",
  ],
};

/** @typedef {{at: number[], goal: number[]}} Unit */

const server = process.env.GRIDSWEEP_URL ?? "http://127.0.0.1:8080";
const token = process.env.GRIDSWEEP_TOKEN;
const agent = new http.Agent({ keepAlive: true });

/** The daemon has no such match, or a copy of it that lacks our latest edits. */
class MatchLost extends Error {}

/**
 * @param {string} method
 * @param {string} path
 * @param {object} [body] sent as it is if it is a Buffer, and otherwise as JSON
 * @param {string} [etag] the state that the map must be in
 * @returns {Promise<{reply: Buffer, etag: string}>}
 */
async function call(method, path, body, etag) {
  const packed = Buffer.isBuffer(body);
  const headers = {
    "Content-Type": packed ? "application/octet-stream" : "application/json",
    ...(token && { Authorization: `Bearer ${token}` }),
    ...(etag && { "If-Match": etag }),
  };
  /** @returns {Promise<http.IncomingMessage>} */
  const send = () =>
    new Promise((resolve, reject) => {
      http
        .request(server + path, { method, headers, agent }, resolve)
        .on("error", reject)
        .end(packed ? body : JSON.stringify(body));
    });
  // A kept connection may have been closed, and every request here is safe to repeat.
  const response = await send().catch(send);
  const reply = Buffer.concat(await response.toArray());
  if (response.statusCode === 404 || response.statusCode === 412) throw new MatchLost(`${reply}`);
  if ((response.statusCode ?? 500) >= 400) throw new Error(`${method} ${path}: ${reply}`);
  return { reply, etag: response.headers.etag ?? "" };
}

/**
 * Every `place` edit that still stands: all that it takes to make the match again.
 * @type {object[]}
 */
const buildings = [];

/** The state in which we last left the match. Sending it with each request rules out an old copy. */
let matchEtag = "";

/**
 * @param {string} method
 * @param {string} path
 * @param {object} body
 */
async function callMatch(method, path, body) {
  const { reply, etag } = await call(method, path, body, matchEtag);
  matchEtag = etag;
  return reply;
}

async function createMatch() {
  await call("PUT", TEMPLATE, ARENA);
  matchEtag = (await call("PUT", CLONE)).etag;
  if (buildings.length) await callMatch("PATCH", MATCH, { edits: buildings });
}

/**
 * A match is kept in memory only, so after a restart or a failover it has to be made again.
 * @param {string} query
 * @param {object} body
 */
async function ask(query, body) {
  try {
    return await callMatch("POST", `${MATCH}/${query}`, body);
  } catch (error) {
    if (!(error instanceof MatchLost)) throw error;
    console.log("the match is gone or out of date: rebuilding it");
    await createMatch();
    return callMatch("POST", `${MATCH}/${query}`, body);
  }
}

/**
 * @param {Unit[]} units
 * @param {object[]} edits
 */
async function move(units, edits) {
  const queries = units.map(({ at, goal }) => ({
    op: "move",
    from: at,
    to: goal,
    radius: 10,
    max_distance: 12,
  }));
  const { results } = JSON.parse((await ask("batch", { edits, queries })).toString());
  units.forEach((unit, i) => {
    if (results[i].error) throw new Error(results[i].error.detail);
    unit.at = results[i].position ?? unit.at;
  });
}

/**
 * @param {Unit[]} viewers
 * @param {Unit[]} targets
 */
async function countSightings(viewers, targets) {
  const numbers = viewers.flatMap((a) => targets.flatMap((b) => [...a.at, ...b.at]));
  const rays = Buffer.alloc(4 * numbers.length);
  numbers.forEach((number, i) => rays.writeFloatLE(number, 4 * i));
  return (await ask("rays", rays)).filter((verdict) => verdict === 0).length;
}

const red = [16, 112, 208].map((y) => ({ at: [16, y], goal: [496, 256 - y] }));
const blue = red.map(({ at, goal }) => ({ at: goal, goal: at }));

await createMatch();
for (let tick = 1; tick <= TICKS; tick++) {
  const edits = tick === 5 ? [{ op: "place", id: "tower", rect: [7, 3, 2, 2] }] : [];
  buildings.push(...edits);
  if (tick === 12) await call("DELETE", MATCH); // what a restart of the daemon would do
  if (tick === 14) await call("PUT", CLONE); // like reaching a node that has an old copy
  await move([...red, ...blue], edits);
  const sightings = await countSightings(red, blue);
  if (tick % 10 === 0) {
    const places = red.map(({ at }) => at.map(Math.floor).join(",")).join(" ");
    console.log(`tick ${tick}: red at ${places}, ${sightings} lines of sight`);
  }
}
await call("DELETE", MATCH);
