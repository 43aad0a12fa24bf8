/* Sends edits in the order made. A stroke is one request, so all of it is stored or none. */
import { asApiError, call, mapPath } from "../api/client.js";
import { planStroke } from "./edits.js";
import { reportFailure } from "./failure.js";
import { accept, rememberMap } from "./follow.js";
import { oneAtATime } from "./pace.js";
import { SCRATCH_FIELDS, isScratch, scratchNameFor } from "./scratch.js";
import { state, update } from "./state.js";
import { chunkAt } from "./terrain.js";

/** @typedef {import("../api/types.js").Edit} Edit */
/** @typedef {import("../api/types.js").MapInfo} MapInfo */
/** @typedef {{info: MapInfo, stroke?: import("./edits.js").Stroke}} Job With no stroke, an undo. */

const MOST_UNDONE = 100;

/** The first is being sent.
 * @type {Job[]} */
const queue = [];

/** @param {string} name
 * @param {string} original
 * @param {import("../api/client.js").Fields} fields
 * @returns {Promise<MapInfo>} */
export async function createClone(name, original, fields) {
  const path = mapPath(name, "", { clone_of: original, ...fields });
  return (await call(path, { method: "PUT", headers: { "If-None-Match": "*" } })).body;
}

/** The view, and the edits that wait, move to the clone.
 * @param {string} original */
async function moveToScratch(original) {
  const clone = await createClone(scratchNameFor(original), original, SCRATCH_FIELDS);
  for (const job of queue) if (job.info.name === original) job.info = clone;
  if (state.info?.name !== original) return;
  rememberMap();
  accept(clone);
}

/** @param {import("./state.js").State["wet"][number]} paint */
export const isStillWet = ({ rect, revision }) =>
  (chunkAt(rect[0], rect[1])?.revision ?? 0) < revision;

/** @param {string} map
 * @param {Edit[]} edits
 * @returns {Promise<MapInfo>} */
const patch = async (map, edits) =>
  (await call(mapPath(map), { method: "PATCH", json: { edits } })).body;

/** @param {Job} job
 * @param {import("./edits.js").Stroke} stroke */
async function sendStroke(job, stroke) {
  if (stroke.on_scratch && !isScratch(job.info)) await moveToScratch(job.info.name);
  const { name } = job.info;
  const { edits, undo } = await planStroke(stroke, name);
  const info = await patch(name, edits);
  if (state.info?.name !== name)
    return update({ notice: { kind: "warning", title: `Your last edit went to ${name}` } });
  const sent = new Set(stroke.stroke);
  const wet = state.wet
    .filter(isStillWet)
    .map((paint) => (sent.has(paint.rect) ? { ...paint, revision: state.revision + 1 } : paint));
  accept(info, { wet, undo: [...state.undo, undo].slice(-MOST_UNDONE) });
}

/** @param {string} name */
async function sendUndo(name) {
  const edits = state.undo.at(-1);
  if (!edits || state.info?.name !== name) return;
  const info = await patch(name, edits);
  if (state.info?.name === name) accept(info, { undo: state.undo.slice(0, -1) });
}

const sendQueue = oneAtATime(async () => {
  for (; queue.length; queue.shift()) {
    const [job] = queue;
    try {
      await (job.stroke ? sendStroke(job, job.stroke) : sendUndo(job.info.name));
    } catch (error) {
      const lost = new Set(job.stroke?.stroke);
      update({ wet: state.wet.filter(({ rect }) => !lost.has(rect)) });
      const outcome = asApiError(error).mayPass ? "may not have been" : "was not";
      reportFailure(`The ${job.stroke ? "edit" : "undo"} ${outcome} made`, error);
    }
  }
});

/** Sends the stroke in progress. */
export function commitStroke() {
  const { info, stroke, wet } = state;
  if (!info || stroke.length === 0) return;
  queue.push({ info, stroke: { ...state, info } });
  update({ wet: [...wet, ...stroke.map((rect) => ({ rect, revision: Infinity }))] });
  sendQueue();
}

export function undo() {
  if (state.info) queue.push({ info: state.info });
  sendQueue();
}
