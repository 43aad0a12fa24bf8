/* Tiles and world units. This only places things on the screen: every verdict is the daemon's. */

/** @typedef {import("../api/types.js").MapInfo} MapInfo */
/** @typedef {import("../api/types.js").Pair} Pair */
/** @typedef {import("../api/types.js").Rect} Rect */

/** @param {(axis: number) => number} value
 * @returns {Pair} */
export const pair = (value) => [value(0), value(1)];

/** @param {number} value
 * @param {number} low
 * @param {number} high */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** Drops the noise of binary fractions, which would show in every URL.
 * @param {number} value */
export const tidy = (value) => Number(value.toPrecision(14));

/** @param {MapInfo} info
 * @param {Pair} tiles */
export const toWorld = (info, tiles) =>
  pair((axis) => tidy(info.origin[axis] + tiles[axis] * info.tile_size[axis]));

/** @param {MapInfo} info
 * @param {Pair} point */
export const toTiles = (info, point) =>
  pair((axis) => (point[axis] - info.origin[axis]) / info.tile_size[axis]);

/** @param {MapInfo} info
 * @param {Pair} point */
export const tileAt = (info, point) => pair((axis) => Math.floor(toTiles(info, point)[axis]));

/** The nearest corner, centre or middle of a side, moved by `steps` half tiles.
 * @param {MapInfo} info
 * @param {Pair} point
 * @param {Pair} [steps] */
export function snapToHalves(info, point, steps = [0, 0]) {
  const tiles = toTiles(info, point);
  return toWorld(
    info,
    pair((axis) => (Math.round(tiles[axis] * 2) + steps[axis]) / 2),
  );
}

/** The part of `rect` that is on the map, if any.
 * @param {MapInfo} info
 * @param {Rect} rect
 * @returns {Rect | null} */
export function clipToMap(info, [x, y, width, height]) {
  const left = Math.max(x, 0),
    right = Math.min(x + width, info.width);
  const top = Math.max(y, 0),
    bottom = Math.min(y + height, info.height);
  return left < right && top < bottom ? [left, top, right - left, bottom - top] : null;
}

/** From one corner to the other.
 * @param {Pair} a
 * @param {Pair} b
 * @param {number} [size] Of a corner: 1 for a tile, 0 for a point.
 * @returns {Rect} */
export const rectBetween = (a, b, size = 1) => [
  ...pair((axis) => Math.min(a[axis], b[axis])),
  ...pair((axis) => Math.abs(a[axis] - b[axis]) + size),
];

/** @param {Pair[]} tiles At least one.
 * @param {number} [margin] */
export const rectAround = (tiles, margin = 0) =>
  rectBetween(
    pair((axis) => tiles.reduce((least, tile) => Math.min(least, tile[axis]), Infinity) - margin),
    pair((axis) => tiles.reduce((most, tile) => Math.max(most, tile[axis]), -Infinity) + margin),
  );

/** @param {Rect} rect
 * @param {Pair} point */
export const contains = (rect, point) =>
  [0, 1].every((axis) => point[axis] >= rect[axis] && point[axis] < rect[axis] + rect[axis + 2]);

/** @param {Rect} a
 * @param {Rect} b */
export const overlaps = (a, b) =>
  [0, 1].every((axis) => a[axis] < b[axis] + b[axis + 2] && b[axis] < a[axis] + a[axis + 2]);
