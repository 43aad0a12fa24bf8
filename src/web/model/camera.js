/* Which part of the world the canvas shows. `state.view` is a rectangle that must fit, so a link
 * shows the same thing in a window of any shape. */
import { clamp, clipToMap, pair, tidy, tileAt } from "./grid.js";
import { state, update } from "./state.js";

/** @typedef {import("../api/types.js").MapInfo} MapInfo */
/** @typedef {import("../api/types.js").Pair} Pair */

/** Pixels left around the whole map, for the controls that float over it. */
const MARGIN = [16, 56];
const MOST_PIXELS_A_TILE = 1024;
const SMALLEST_SHARE_OF_FIT = 0.25;

export class Camera {
  /** @param {MapInfo} info */
  constructor(info) {
    const { size, view } = state;
    this.info = info;
    this.size = size;
    this.extent = pair((axis) => [info.width, info.height][axis] * info.tile_size[axis]);
    const room = pair((axis) => Math.max(size[axis] - 2 * MARGIN[axis], size[axis] / 2));
    this.fit = Math.min(...pair((axis) => room[axis] / this.extent[axis]));
    /** Pixels a world unit. */
    this.scale = view ? this.limit(Math.min(size[0] / view[2], size[1] / view[3])) : this.fit;
    this.centre = pair((axis) =>
      view
        ? this.keepOnMap(view[axis] + view[axis + 2] / 2, axis)
        : info.origin[axis] + this.extent[axis] / 2,
    );
    /** A tile's size in pixels. */
    this.tile = pair((axis) => info.tile_size[axis] * this.scale);
    /** Where the map starts on the canvas. */
    this.corner = this.toScreen(info.origin);
  }

  /** @param {number} scale */
  limit(scale) {
    const closest = Math.max(MOST_PIXELS_A_TILE / Math.min(...this.info.tile_size), this.fit);
    return clamp(scale, this.fit * SMALLEST_SHARE_OF_FIT, closest);
  }

  /** @param {number} value
   * @param {number} axis */
  keepOnMap(value, axis) {
    return clamp(value, this.info.origin[axis], this.info.origin[axis] + this.extent[axis]);
  }

  /** @param {Pair} point */
  toScreen(point) {
    return pair((axis) => (point[axis] - this.centre[axis]) * this.scale + this.size[axis] / 2);
  }

  /** @param {Pair} pixel */
  toWorld(pixel) {
    return pair((axis) => (pixel[axis] - this.size[axis] / 2) / this.scale + this.centre[axis]);
  }

  /** Rounds to as few digits as still tell one pixel from the next.
   * @param {number} value */
  round(value) {
    const step = 10 ** Math.floor(Math.log10(1.5 / this.scale));
    return tidy(Math.round(value / step) * step);
  }

  visibleTiles() {
    const first = tileAt(this.info, this.toWorld([0, 0]));
    const last = tileAt(this.info, this.toWorld(this.size));
    return clipToMap(this.info, [...first, ...pair((axis) => last[axis] - first[axis] + 1)]);
  }
}

export const currentCamera = () => state.info && new Camera(state.info);

/** Zooms by `factor`, and brings what was at the pixel `from` to the pixel `to`.
 * @param {number} factor
 * @param {Pair} from
 * @param {Pair} to */
function moveCamera(factor, from, to) {
  const camera = currentCamera();
  if (!camera) return;
  const held = camera.toWorld(from);
  const scale = camera.limit(camera.scale * factor);
  const start = pair((axis) => held[axis] - to[axis] / scale);
  update({ view: [...start, ...pair((axis) => camera.size[axis] / scale)] });
}

/** @param {Pair} pixels */
export const pan = (pixels) => moveCamera(1, [0, 0], pixels);

/** @param {number} factor
 * @param {Pair} [pixel] What stays in place. */
export function zoom(factor, pixel = pair((axis) => state.size[axis] / 2)) {
  moveCamera(factor, pixel, pixel);
}

/** Pans just enough to show `point`.
 * @param {Pair} point */
export function reveal(point) {
  const pixel = currentCamera()?.toScreen(point);
  if (!pixel) return;
  const inset = 12;
  const shift = pair((axis) => clamp(pixel[axis], inset, state.size[axis] - inset) - pixel[axis]);
  if (shift.some(Boolean)) pan(shift);
}
