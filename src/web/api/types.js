/* The API's replies, as far as the viewer reads them. */

/** @typedef {[number, number]} Pair */
/** @typedef {[x: number, y: number, width: number, height: number]} Rect */

/**
 * @typedef {object} MapInfo
 * @property {string} name
 * @property {number} width
 * @property {number} height
 * @property {Pair} tile_size
 * @property {Pair} origin
 * @property {string[]} layers
 * @property {number} obstacle_count
 * @property {boolean} has_heights
 * @property {number} version
 * @property {string} checksum
 * @property {number} [ttl]
 */

/** @typedef {MapInfo & {format: string, rule: string, warnings: string[]}} Uploaded */
/** @typedef {{id: string, rect: Rect, blocks: string[]}} Obstacle */

/**
 * @typedef {object} MapDocument
 * @property {string[]} layers
 * @property {Record<string, string[]>} [legend]
 * @property {string[]} [rows]
 * @property {string} [tiles] Packed, where there are too many kinds of tile for a legend.
 * @property {number[][]} [heights]
 */

/**
 * @typedef {object} Edit
 * @property {"fill" | "place" | "remove"} op
 * @property {string} [id]
 * @property {Rect} [rect]
 * @property {string[]} [blocks]
 * @property {number} [height]
 */

/**
 * @typedef {object} Hit
 * @property {number} t
 * @property {Pair} point
 * @property {number} distance
 * @property {Pair} tile
 * @property {"left" | "right" | "top" | "bottom" | "corner" | "inside"} side
 * @property {Pair} normal
 * @property {boolean} [outside]
 * @property {string} [obstacle]
 */

/** @typedef {{clear: boolean, hit?: Hit, hits?: Hit[]}} LineReply */
/** @typedef {{position: Pair, contacts: Hit[], pushed_out: boolean}} MoveReply */
/** @typedef {{tiles: Pair[]}} FovReply */

/**
 * @typedef {object} PathReply
 * @property {"direct" | "found" | "partial" | "unreachable" | "budget"} status
 * @property {Pair[]} points
 * @property {number} length
 * @property {number} expanded
 */

export {};
