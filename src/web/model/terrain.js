/* The open map's tiles and obstacles. Tiles come in square chunks, and only those in view are
 * fetched, so a large map opens at once and an edit costs what is on the screen. */
import { asApiError, bytesOf, call, listAll, mapPath } from "../api/client.js";
import { currentCamera } from "./camera.js";
import { clipToMap, tileAt } from "./grid.js";
import { RETRY_MILLISECONDS, oneAtATime, sleep } from "./pace.js";
import { originalOf } from "./scratch.js";
import { state, update, watch } from "./state.js";

/** @typedef {import("../api/types.js").MapInfo} MapInfo */
/** @typedef {import("../api/types.js").MapDocument} MapDocument */
/** @typedef {import("../api/types.js").Rect} Rect */

/**
 * @typedef {object} Chunk
 * @property {Rect} rect
 * @property {number} revision
 * @property {Uint16Array} tiles Row by row, a bit for each layer that the terrain blocks.
 * @property {Int32Array | null} heights In steps.
 * @property {Map<string, Uint8Array>} costs For the layers that have any.
 */

/** Steps to a unit of height. */
export const HEIGHT_STEPS = 65536;

const SIDE = 256;
const FETCHED_TOGETHER = 4;
const MOST_KEPT_OUT_OF_VIEW = 256;

/** @type {Map<number, Chunk>} */
const chunks = new Map();
let shape = "";
let tallest = 0;

/** @param {number} x
 * @param {number} y */
export const chunkKeyAt = (x, y) => Math.floor(y / SIDE) * 1024 + Math.floor(x / SIDE);

/** The chunk that holds a tile, if it has arrived.
 * @param {number} x
 * @param {number} y */
export const chunkAt = (x, y) => chunks.get(chunkKeyAt(x, y));

/** The greatest height, up or down, seen on this map, in steps. */
export const tallestSeen = () => tallest;

/** The rectangles of the chunks in view.
 * @param {import("./camera.js").Camera} camera */
export function chunksInView(camera) {
  const [left, top, width, height] = camera.visibleTiles() ?? [0, 0, 0, 0];
  const rects = [];
  for (let y = top - (top % SIDE); y < top + height; y += SIDE)
    for (let x = left - (left % SIDE); x < left + width; x += SIDE)
      rects.push(/** @type {Rect} */ (clipToMap(camera.info, [x, y, SIDE, SIDE])));
  return rects;
}

/** @param {string} base64 Of zlib-packed, little-endian layer sets. */
async function unpackTiles(base64) {
  const packed = new Blob([bytesOf(base64)]);
  const plain = packed.stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint16Array(await new Response(plain).arrayBuffer());
}

/** @param {MapDocument} document */
function readRows({ rows = [], legend = {}, layers = [] }) {
  const sets = new Uint16Array(128);
  for (const [symbol, names] of Object.entries(legend))
    for (const name of names) sets[symbol.charCodeAt(0)] |= 1 << layers.indexOf(name);
  const symbols = rows.join("");
  const tiles = new Uint16Array(symbols.length);
  for (let i = 0; i < tiles.length; i++) tiles[i] = sets[symbols.charCodeAt(i)];
  return tiles;
}

/** The daemon packs no heights or costs of so few tiles.
 * @param {string | number[][]} rows */
const flatten = (rows) => /** @type {number[][]} */ (rows).flat();

/** @param {string} map
 * @param {Rect} rect No larger than a chunk.
 * @returns {Promise<Chunk>} */
export async function readChunk(map, rect) {
  const { revision } = state;
  /** @type {MapDocument} */
  const body = (await call(mapPath(map, "export", { rect }))).body;
  const tiles = body.tiles ? await unpackTiles(body.tiles) : readRows(body);
  const heights = body.heights
    ? Int32Array.from(flatten(body.heights), (height) => Math.round(height * HEIGHT_STEPS))
    : null;
  const costs = new Map();
  for (const [layer, rows] of Object.entries(body.costs ?? {}))
    costs.set(layer, new Uint8Array(flatten(rows)));
  return { rect, revision, tiles, heights, costs };
}

/** @param {MapInfo} info
 * @param {Rect} rect */
async function fetchChunk(info, rect) {
  const wantedShape = shape;
  const chunk = await readChunk(info.name, rect);
  if (shape !== wantedShape) return;
  for (const height of chunk.heights ?? []) tallest = Math.max(tallest, Math.abs(height));
  chunks.set(chunkKeyAt(rect[0], rect[1]), chunk);
  update({ arrivals: state.arrivals + 1 });
}

/** @param {Rect[]} inView */
function forgetFarChunks(inView) {
  if (chunks.size <= inView.length + MOST_KEPT_OUT_OF_VIEW) return;
  const kept = new Set(inView.map(([x, y]) => chunkKeyAt(x, y)));
  for (const key of chunks.keys()) if (!kept.has(key)) chunks.delete(key);
}

/** Missing chunks come first, then the stalest, and among equals those nearest B. */
const fetchChunks = oneAtATime(async () => {
  const camera = currentCamera();
  if (!camera || state.trouble) return;
  const inView = chunksInView(camera);
  forgetFarChunks(inView);
  const [bx, by] = tileAt(camera.info, state.to);
  const due = inView
    .map((rect) => ({
      rect,
      revision: chunkAt(rect[0], rect[1])?.revision ?? 0,
      distance: Math.hypot(rect[0] + SIDE / 2 - bx, rect[1] + SIDE / 2 - by),
    }))
    .filter(({ revision }) => revision < state.revision)
    .sort((a, b) => a.revision - b.revision || a.distance - b.distance)
    .slice(0, FETCHED_TOGETHER);
  if (due.length === 0) return;
  const started = performance.now();
  try {
    await Promise.all(due.map(({ rect }) => fetchChunk(camera.info, rect)));
    /* Watching a busy match must leave the daemon time for the match. */
    if (due[0].revision) await sleep(performance.now() - started);
  } catch (error) {
    await recoverFrom(error);
  }
  fetchChunks();
});

const fetchObstacles = oneAtATime(async () => {
  const { info } = state;
  if (!info || state.trouble) return;
  try {
    const path = mapPath(info.name, "obstacles");
    const obstacles = info.obstacle_count ? await listAll(path, "obstacles") : [];
    if (state.info?.name === info.name) update({ obstacles });
  } catch (error) {
    await recoverFrom(error);
    fetchObstacles();
  }
});

/** @param {unknown} error */
async function recoverFrom(error) {
  const { status, message } = asApiError(error);
  /* A map that is gone or has shrunk, and a daemon that is down, show at the next poll. */
  if (status >= 500)
    update({ notice: { kind: "error", title: "Cannot draw the map", text: message } });
  await sleep(RETRY_MILLISECONDS);
}

/** A new version or a scratch clone keeps the old tiles on show until its own arrive. */
function forgetOtherMap() {
  const { info } = state;
  const now = info ? [originalOf(info.name), info.width, info.height, info.layers].join() : "";
  if (now === shape) return;
  shape = now;
  tallest = 0;
  chunks.clear();
}

export function startTerrain() {
  watch(["info"], forgetOtherMap);
  watch(["info", "trouble", "view", "size"], fetchChunks);
  watch(["info", "trouble"], fetchObstacles);
}
