/* The API's types. `make viewer-types` generates them from the daemon's OpenAPI document. */

/** @typedef {import("../../../build/viewer/openapi.js").components["schemas"]} Schemas */

/** @typedef {[number, number]} Pair */
/** @typedef {[x: number, y: number, width: number, height: number]} Rect */

/** A list of maps may leave these out, but the description of one map does not.
 * @typedef {"width" | "height" | "tile_size" | "origin" | "layers" | "obstacle_count"} Described */
/** @typedef {Schemas["Map"] & Required<Pick<Schemas["Map"], Described>>} MapInfo */
/** @typedef {MapInfo & {format: string, rule: string, warnings: string[]}} Uploaded */

/** @typedef {Schemas["MapDocument"]} MapDocument */
/** @typedef {Schemas["Obstacle"]} Obstacle */
/** @typedef {Schemas["Edit"]} Edit */
/** @typedef {Schemas["Problem"]} Problem */
/** @typedef {Schemas["Hit"]} Hit */
/** @typedef {Schemas["SweepResult"] | Schemas["LosResult"]} LineReply */
/** @typedef {Schemas["MoveResult"]} MoveReply */
/** @typedef {Schemas["PathResult"]} PathReply */
/** @typedef {Schemas["FovResult"]} FovReply */
/** @typedef {Schemas["FlowResult"]} FlowReply */

export {};
