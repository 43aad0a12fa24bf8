/* Shapes on a canvas, in CSS pixels. */
import { clamp, pair } from "../model/grid.js";
import { FONT, PALETTE, faded } from "./palette.js";

/** @typedef {import("../api/types.js").Pair} Pair */
/** @typedef {import("../api/types.js").Rect} Rect */
/** @typedef {{fill?: string, stroke?: string, width?: number, dash?: number[], halo?: boolean}} Style */

export class Pen {
  /** @param {CanvasRenderingContext2D} context
   * @param {import("../model/camera.js").Camera} camera */
  constructor(context, camera) {
    this.context = context;
    this.camera = camera;
    context.lineJoin = context.lineCap = "round";
    context.textBaseline = "middle";
    context.textAlign = "center";
  }

  /** Where a grid line is, on a whole device pixel so that neighbours leave no seam.
   * @param {number} tiles
   * @param {number} axis */
  edge(tiles, axis) {
    const pixels = this.camera.corner[axis] + tiles * this.camera.tile[axis];
    return Math.round(pixels * devicePixelRatio) / devicePixelRatio;
  }

  /** Where tiles are on the canvas.
   * @param {Rect} rect
   * @param {number} [least] Grows to this many pixels a side.
   * @returns {Rect} */
  place([x, y, width, height], least = 0) {
    const [left, top] = [this.edge(x, 0), this.edge(y, 1)];
    const [across, down] = [this.edge(x + width, 0) - left, this.edge(y + height, 1) - top];
    const [wide, tall] = [Math.max(across, least), Math.max(down, least)];
    return [left - (wide - across) / 2, top - (tall - down) / 2, wide, tall];
  }

  /** Draws what `trace` adds to a path. A halo keeps a line legible on any tile.
   * @param {Style} style
   * @param {(path: CanvasRenderingContext2D) => void} trace */
  shape({ fill, stroke, width = 1, dash = [], halo }, trace) {
    const { context } = this;
    context.beginPath();
    trace(context);
    context.setLineDash(dash);
    if (fill) {
      context.fillStyle = fill;
      context.fill();
    }
    if (halo) this.strokeWith(faded(PALETTE.ink, 0.75), width + 2.5);
    if (stroke) this.strokeWith(stroke, width);
  }

  /** @param {string} colour
   * @param {number} width */
  strokeWith(colour, width) {
    this.context.strokeStyle = colour;
    this.context.lineWidth = width;
    this.context.stroke();
  }

  /** @param {Pair[]} pixels
   * @param {Style} style */
  line(pixels, style) {
    this.shape(style, (path) => pixels.forEach((pixel) => path.lineTo(...pixel)));
  }

  /** @param {Rect} rect
   * @param {Style} style */
  box(rect, style) {
    this.shape(style, (path) => path.rect(...rect));
  }

  /** @param {Pair} centre
   * @param {number} radius
   * @param {Style} style */
  circle(centre, radius, style) {
    this.shape(style, (path) => path.arc(...centre, radius, 0, 2 * Math.PI));
  }

  /** @param {Pair} centre
   * @param {number} radius
   * @param {Style} style */
  diamond([x, y], radius, style) {
    this.shape(style, (path) => {
      path.moveTo(x - radius, y);
      path.lineTo(x, y - radius);
      path.lineTo(x + radius, y);
      path.lineTo(x, y + radius);
      path.closePath();
    });
  }

  /** @param {Pair} tail
   * @param {Pair} direction A unit vector.
   * @param {number} length
   * @param {Style} style */
  arrow(tail, [dx, dy], length, style) {
    const [x, y] = pair((axis) => tail[axis] + [dx, dy][axis] * length);
    this.shape(style, (path) => {
      path.moveTo(...tail);
      path.lineTo(x, y);
      path.moveTo(x - 8 * dx - 5 * dy, y - 8 * dy + 5 * dx);
      path.lineTo(x, y);
      path.lineTo(x - 8 * dx + 5 * dy, y - 8 * dy - 5 * dx);
    });
  }

  /** @param {string} words
   * @param {Pair} centre
   * @param {string} colour
   * @param {number} [size] */
  text(words, centre, colour, size = 12) {
    this.context.font = `600 ${size}px ${FONT}`;
    this.context.fillStyle = colour;
    this.context.fillText(words, centre[0], centre[1] + 0.5);
  }

  /** @param {string} words
   * @param {number} [size] */
  widthOf(words, size = 12) {
    this.context.font = `600 ${size}px ${FONT}`;
    return this.context.measureText(words).width;
  }

  /** A tag that lies beyond `pixel` towards `direction`, and within the canvas.
   * @param {string} words
   * @param {Pair} pixel
   * @param {Pair} direction
   * @param {string} colour */
  label(words, pixel, direction, colour) {
    const size = [this.widthOf(words) + 16, 22];
    const corner = pair((axis) => {
      const start = pixel[axis] + ((direction[axis] - 1) * size[axis]) / 2;
      return clamp(start, 4, this.camera.size[axis] - size[axis] - 4);
    });
    const style = { fill: faded(PALETTE.ink, 0.92), stroke: faded(colour, 0.6) };
    this.shape(style, (path) => path.roundRect(...corner, size[0], size[1], 6));
    this.text(
      words,
      pair((axis) => corner[axis] + size[axis] / 2),
      colour,
    );
  }

  /** @param {Pair} pixel */
  isOnCanvas(pixel) {
    return pixel.every((value, axis) => value >= 0 && value <= this.camera.size[axis]);
  }
}
