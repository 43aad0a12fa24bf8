/* The two ends of a scratch map: discarded, or kept under a name. */
import { asApiError, call, mapPath } from "../api/client.js";
import { reportFailure } from "./failure.js";
import { accept, listMaps, openMap, settingsOfMap } from "./follow.js";
import { oneAtATime } from "./pace.js";
import { isScratch, originalOf } from "./scratch.js";
import { state, update } from "./state.js";
import { createClone } from "./writes.js";

/** A map that is already gone is no failure.
 * @param {string} name */
async function deleteMap(name) {
  try {
    await call(mapPath(name), { method: "DELETE" });
  } catch (error) {
    if (asApiError(error).status !== 404) throw error;
  }
}

/** Deletes the open scratch map, and goes back to its original if it has one. */
export const discardScratch = oneAtATime(async () => {
  const { info } = state;
  if (!info || !isScratch(info)) return;
  /* The second half of a double click may land on the map. */
  update({ tool: "aim" });
  try {
    const original = originalOf(info.name);
    const hasOriginal = (await listMaps()).includes(original);
    await deleteMap(info.name);
    if (state.map !== info.name) return;
    if (hasOriginal) openMap(original, settingsOfMap());
    else openMap("");
  } catch (error) {
    reportFailure("The scratch map may not have been discarded", error);
  }
});

/** Stores the open scratch map as `name`, if the daemon has storage. Throws if it is refused.
 * @param {string} name */
export async function keepScratch(name) {
  const scratch = state.map;
  const kept = await createClone(name, scratch, { durable: true }).catch((error) => {
    if (asApiError(error).field !== "durable") throw error;
    return createClone(name, scratch, {});
  });
  if (state.map === scratch) accept(kept);
  const title = `Kept as ${name}`;
  const text = "This daemon has no storage, so the map lasts only until it restarts.";
  update({ notice: kept.durable ? { kind: "info", title } : { kind: "warning", title, text } });
  /* Nobody waits for this: if it fails, the scratch map expires. */
  void deleteMap(scratch).catch(asApiError);
}
