// node generated_client.mjs URL: a client on the types that openapi-typescript makes from the daemon's
// document. It uses every query with no cast, so it compiles only if the schemas say enough.
import assert from "node:assert/strict";
import createClient from "openapi-fetch";
import type { components, paths } from "./generated/api.js";

type Schemas = components["schemas"];
type Query = Schemas["Query"];

const api = createClient<paths, "application/json">({ baseUrl: process.argv[2] });
const params = { path: { map: "generated" } };

const file: Schemas["MapDocument"] = {
  rows: ["....", ".#..", "...."],
  costs: {
    ground: [
      [1, 1, 1, 1],
      [1, 1, 4, 1],
      [1, 1, 1, 1],
    ],
  },
  obstacles: [{ id: "gate", rect: [3, 0, 1, 1], open_to: [1] }],
};
const [from, to] = [
  [0.5, 1.5],
  [3.5, 1.5],
];
const queries: { [Op in Query["op"]]: Extract<Query, { op: Op }> } = {
  crowd: {
    op: "crowd",
    at: [from, to],
    radius: 0.3,
    max_distance: 0.2,
    order: [0, -1],
    orders: [{ to }],
  },
  flow: { op: "flow", from: [from], to_rect: [3, 2, 1, 1] },
  fov: { op: "fov", range: 2, viewers: [{ at: from }, { at_tile: [3, 2], range: 1 }] },
  ground: { op: "ground", from, to },
  intersect: { op: "intersect", segment: [0, 0, 2, 2], rect: [1, 1, 1, 1] },
  los: { op: "los", from, to, corners: "strict" },
  move: { op: "move", from, to, radius: 0.25 },
  moves: { op: "moves", from: [from, to], to, radius: [0.2, 0.3] },
  near: { op: "near", at: from, range: 2 },
  overlap: { op: "overlap", at: from, box: [1, 1] },
  path: { op: "path", from, goals: [{ to }, { to_obstacle: "gate" }], team: 0 },
  rays: { op: "rays", rays: [[0, 0, 1, 0], { from, to, ignore_end: true }] },
  reachable: { op: "reachable", from, to },
  sweep: { op: "sweep", from, to },
  targets: { op: "targets", at: [from, to], team: [0, 1], range: 5 },
};

// Each of these is a mistake that the types must catch.
// @ts-expect-error: `range` is required
void ({ op: "near", at: from } satisfies Query);
// @ts-expect-error: there is no such rule
void ({ op: "los", from, to, corners: "round" } satisfies Query);
// @ts-expect-error: an edit needs its id
void ({ op: "remove" } satisfies Schemas["Edit"]);

const made = await api.PUT("/v1/maps/{map}", { params, body: file });
assert.equal(made.data?.obstacle_count, 1);

const batch = await api.POST("/v1/maps/{map}/batch", {
  params,
  body: {
    edits: [{ op: "place", id: "hut", rect: [0, 0, 1, 1] }],
    queries: Object.values(queries),
  },
});
assert.equal(batch.data?.results.length, Object.keys(queries).length);
assert.deepEqual(
  batch.data?.results.flatMap((result) => ("error" in result ? [result.error.code] : [])),
  [],
);

// It sends these lists as from=0.5&from=1.5.
const swept = await api.GET("/v1/maps/{map}/sweep", {
  params: { ...params, query: { from, to_tile: [3, 1], ignore: ["hut", "gate"] } },
});
assert.deepEqual(swept.data?.hit?.tile, [1, 1]);

const listed = await api.GET("/v1/maps/{map}/obstacles", { params });
assert.deepEqual(
  listed.data?.obstacles.map((obstacle) => obstacle.id),
  ["gate", "hut"],
);
const exported = await api.GET("/v1/maps/{map}/export", { params });
assert.deepEqual(exported.data?.obstacles?.[0].open_to, [1]);
console.log("A generated client compiles and runs.");
