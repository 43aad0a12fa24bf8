// Compiled, not run: the package's types allow these uses with no cast, and catch the mistakes.
import { connect, GridsweepError, load, type Query } from "gridsweep";

const match = await connect("http://127.0.0.1:8080", { token: "t" }).clone("riverlands", "m", {
  ttl: 60,
});
using local = await load(await match.export());

const [x, y]: [number, number] = local.path({ from: [1, 1], to_obstacle: "hq", mode: "shortest" })
  .points[0];
const moved = await match.moves(
  { from: new Float32Array([x, y]), to: [[2, 2]], radius: 0.5 },
  { at_version: 3 },
);
const position: Float64Array = moved.position;

const { results } = local.batch({
  edits: [{ op: "place", id: "gate", rect: [1, 1, 1, 1], open_to: [0] }],
  queries: [
    { op: "targets", at: position, team: new Uint8Array(1), range: 10 },
    { op: "fov", viewers: { at: position }, range: 12 },
    { op: "rays", rays: position },
  ],
});
const [targets, fog] = results;
if ("error" in targets) throw new Error(targets.error.detail);
targets.target satisfies Int32Array;
if (!("error" in fog)) fog.bitmap satisfies Uint8Array | undefined;

const many: Query[] = [{ op: "los", from_tile: [0, 0], to: [1, 1] }];
await match
  .batch({ queries: many })
  .catch((error) => error instanceof GridsweepError && error.field);

// @ts-expect-error: neither `from` nor `from_tile`
local.los({ to: [1, 1] });
// @ts-expect-error: no such field
local.los({ from: [0, 0], to: [1, 1], colour: "red" });
// @ts-expect-error: a promise has no answer yet
match.los({ from: [0, 0], to: [1, 1] }).clear;
// @ts-expect-error: that is another query's
targets.bitmap;
