// node check.mjs URL: validates a running daemon's OpenAPI document, then calls every operation in
// it and holds each request and reply to it.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import SwaggerParser from "@apidevtools/swagger-parser";
import { Ajv2020 } from "ajv/dist/2020.js";

const base = process.argv[2];
const MAP = "/v1/maps/{map}";
const BYTES = "application/octet-stream";
const ajv = new Ajv2020({ strictTypes: false, allErrors: true });

/** @type {any} */
const served = await (await fetch(`${base}/openapi.json`)).json();
/** @type {any} */
const api = await SwaggerParser.validate(served, { resolve: { external: false } });

/** @type {Set<string>} */
const uncalled = new Set();
for (const operations of Object.values(api.paths)) {
  for (const { operationId } of Object.values(operations)) {
    assert(!uncalled.has(operationId), `two operations are named ${operationId}`);
    uncalled.add(operationId);
  }
}

/**
 * The document leaves replies open, so that they may grow. Here a member it lacks is a fault.
 * @param {any} schema
 * @returns {any}
 */
function closed(schema) {
  if (Array.isArray(schema)) return schema.map(closed);
  if (typeof schema !== "object") return schema;
  const copy = Object.fromEntries(Object.entries(schema).map(([key, part]) => [key, closed(part)]));
  return schema.properties ? { additionalProperties: false, ...copy } : copy;
}

/** @param {any} schema @param {unknown} value @param {string} what */
function conform(schema, value, what) {
  assert(ajv.validate(schema, value), `${what}: ${ajv.errorsText()} in ${JSON.stringify(value)}`);
}

/** @typedef {{query?: object, body?: any, headers?: Record<string, string>, map?: string}} Call */

/** @param {any} operation @param {Call} call */
function checkRequest(operation, { query = {}, body }) {
  const what = `the request to ${operation.operationId}`;
  for (const [name, value] of Object.entries(query)) {
    const parameter = operation.parameters.find((/** @type {any} */ p) => p.name === name);
    assert(parameter, `${what} has no parameter ${name}`);
    conform(parameter.schema, value, what);
  }
  if (body instanceof Float32Array) assert(operation.requestBody.content[BYTES], what);
  else if (body) conform(operation.requestBody.content["application/json"].schema ?? {}, body, what);
}

/** @param {any} operation @param {Response} reply */
async function checkReply(operation, reply) {
  const what = `${reply.status} from ${operation.operationId}`;
  const { responses } = operation;
  const described = responses[reply.status] ?? responses[`${Math.floor(reply.status / 100)}XX`];
  assert(described, `${what} is not described`);
  const text = await reply.text();
  const type = reply.headers.get("Content-Type")?.split(";")[0];
  if (!type) return assert(!described.content, `${what} has no body`);
  const content = described.content[type];
  assert(content, `${what} is ${type}`);
  if (type.endsWith("json") && content.schema) conform(closed(content.schema), JSON.parse(text), what);
}

/** @param {string} method @param {string} path @param {number} status @param {Call} call */
async function send(method, path, status, call = {}) {
  const operation = api.paths[path]?.[method.toLowerCase()];
  assert(operation, `${method} ${path} is not described`);
  if (status < 400) checkRequest(operation, call);
  const { query = {}, body, headers = {}, map = "m" } = call;
  const search = Object.entries(query).map(([name, value]) => `${name}=${value}`).join("&");
  const packed = body instanceof Float32Array;
  const reply = await fetch(`${base}${path.replace("{map}", map)}?${search}`, {
    method,
    headers: packed ? { "Content-Type": BYTES } : headers,
    body: packed ? body : JSON.stringify(body),
  });
  if (reply.status !== status) assert.fail(`${method} ${path}: ${await reply.text()}`);
  await checkReply(operation, reply);
  if (reply.ok) uncalled.delete(operation.operationId);
}

/** By POST, and by GET if its fields fit a query string. @param {any} query */
async function ask({ op, ...fields }) {
  const path = op === "intersect" ? "/v1/intersect" : `${MAP}/${op}`;
  await send("POST", path, 200, { body: fields });
  const isFlat = Object.values(fields).flat(2).every((value) => typeof value !== "object");
  const query = Object.fromEntries(
    Object.entries(fields).map(([name, value]) => [name, Array.isArray(value) ? value.flat() : value]),
  );
  if (isFlat && api.paths[path].get) await send("GET", path, 200, { query });
}

async function checkMaps() {
  const file = { rows: [".#..", "...."], heights: [[0, 0, 1, 0], [0, 0, 0, 0]] };
  const edits = [
    { op: "place", id: "hut", rect: [2, 1, 1, 1], open_to: [0, 31] },
    { op: "fill", tiles: [[3, 0]], blocks: ["sight"], height: 2, cost: { sight: 3 } },
    { op: "remove", id: "absent" },
  ];
  await send("PUT", MAP, 201, { body: file, query: { tile_size: [1, 1] } });
  await send("PUT", MAP, 200, { body: file });
  await send("PUT", MAP, 201, { map: "copy", query: { clone_of: "m", ttl: 60 } });
  await send("PATCH", MAP, 200, { body: { edits } });
  await send("GET", MAP, 200, { query: { min_version: 1 } });
  await send("GET", MAP, 304, { headers: { "If-None-Match": "*" } });
  await send("GET", "/v1/maps", 200, { query: { limit: 1 } });
  await send("GET", `${MAP}/obstacles`, 200);
  for (const format of ["json", "text", "png"])
    await send("GET", `${MAP}/export`, 200, { query: { format } });
  await send("POST", `${MAP}/batch`, 200, { body: { edits, queries: [{ op: "path", from: [0, 0], to_obstacle: "none" }] } });
  await send("DELETE", MAP, 204, { map: "copy" });
}

async function checkQueries() {
  const ends = { from_tile: [0, 1], to: [9, 1.5] };
  for (const op of ["sweep", "los"]) await ask({ op, ...ends, all: true });
  for (const op of ["move", "moves", "path", "reachable", "ground"]) await ask({ op, ...ends });
  const goals = [{ to_tile: [1, 1] }, { to: [0.5, 0.5] }, { to_rect: [0, 0, 1, 1] }];
  await ask({ op: "path", from_tile: [0, 1], goals, goal_range: 0.25, goal_in_sight: true });
  await ask({ op: "reachable", from_tile: [0, 1], to_rect: [0, 0, 1, 1], mode: "grid" });
  for (const op of ["overlap", "near", "fov"]) await ask({ op, at: [1.5, 0.5], range: 2 });
  await ask({ op: "sweep", points: [[0.5, 0.5], [0.5, -1]] });
  await ask({ op: "flow", to_tile: [0, 1], from: [[0.5, 0.5], [-9000, 0]] });
  for (const form of ["tiles", "grid"])
    await ask({ op: "flow", to_tile: [0, 1], max_cost: 2, [form]: true });
  await ask({ op: "intersect", segment: [0, 0, 2, 2], rect: [1, 1, 1, 1] });
  await ask({ op: "rays", hits: true, rays: [[0, 0.5, 3, 0.5], [0, 0, 0, 1], [null, 0, 0, 0]] });
  await send("POST", `${MAP}/rays`, 200, { body: new Float32Array(4), query: { layer: "ground" } });
  const viewers = [{ at: [0.5, 0.5], range: 3 }];
  await ask({ op: "fov", viewers });
  const at = [[0.5, 0.5], [1.5, 0.5]];
  await ask({ op: "fov", range: 2, viewers: { at, obstacle: [null, "hut"] } });
  await ask({ op: "crowd", at, radius: 0.3, max_distance: 1, order: 0, orders: [{ to: [1, 1] }] });
  await ask({ op: "crowd", at, radius: 0.3, max_distance: 1, to: [1, 1] });
  await ask({ op: "targets", at, team: [0, 1], range: 2, seen_by: true });
  await send("POST", `${MAP}/fov`, 200, { body: { viewers }, headers: { Accept: BYTES } });
}

async function checkErrors() {
  await send("GET", MAP, 404, { map: "absent" });
  await send("GET", MAP, 412, { headers: { "If-Match": '"other"' } });
  await send("PUT", MAP, 422, { body: { rows: [".?"] } });
  const { schema } = api.paths[`${MAP}/sweep`].post.requestBody.content["application/json"];
  const [from, to] = [[0, 0], [1, 1]];
  const faults = [{ from }, { from, to, from_tile: from }, { from, to, corners: "x" }, { from, to, x: 1 }];
  for (const body of faults) {
    assert(!ajv.validate(schema, body), `the document allows ${JSON.stringify(body)}`);
    await send("POST", `${MAP}/sweep`, 400, { body });
  }
}

await checkMaps();
await checkQueries();
await checkErrors();
const { cases } = JSON.parse(await readFile(new URL("../cases.json", import.meta.url), "utf8"));
for (const { map, edits = [], query } of cases) {
  if (map) await send("PUT", MAP, 200, { body: map });
  for (const edit of edits) await send("PATCH", MAP, 200, { body: { edits: [edit] } });
  await ask(query);
}
const samples = JSON.parse(await readFile(new URL("../samples.json", import.meta.url), "utf8"));
await send("PUT", MAP, 200, { body: samples.map });
for (const query of samples.queries) await ask(query);
await send("POST", `${MAP}/batch`, 200, { body: { queries: samples.queries } });
for (const path of ["/healthz", "/readyz", "/metrics", "/openapi.json"]) await send("GET", path, 200);
assert.deepEqual([...uncalled], [], "every operation needs a call here");
console.log("The OpenAPI document is valid, and replies match it.");
// Node 20 can keep an idle connection alive until the daemon closes it, two minutes later.
process.exit();
