/* A reply with a value for each tile, as a picture that is made once. */

/** @type {WeakMap<object, HTMLCanvasElement>} */
const pictures = new WeakMap();

/** @param {ImageData} pixels */
export function canvasOf(pixels) {
  const { width, height } = pixels;
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d")?.putImageData(pixels, 0, 0);
  return canvas;
}

/** @param {import("./pen.js").Pen} pen
 * @param {object} reply
 * @param {import("../api/types.js").Rect} rect The tiles that it covers.
 * @param {(x: number, y: number) => number[] | null} colourAt Red, green, blue and alpha. */
export function drawRaster(pen, reply, rect, colourAt) {
  let picture = pictures.get(reply);
  if (!picture) {
    const [, , width, height] = rect;
    const pixels = new ImageData(width, height);
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) {
        const colour = colourAt(x, y);
        if (colour) pixels.data.set(colour, 4 * (y * width + x));
      }
    }
    picture = canvasOf(pixels);
    pictures.set(reply, picture);
  }
  pen.context.imageSmoothingEnabled = false;
  pen.context.drawImage(picture, ...pen.place(rect));
}
