/** Runs in the page. Takes places on the page, and gives the canvas's pixels there.
 * @param {HTMLCanvasElement} canvas
 * @param {string} places */
export function readPixels(canvas, places) {
  const { left, top } = canvas.getBoundingClientRect();
  const data = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data ?? [];
  /** @param {number[]} place */
  const pixelAt = ([x, y]) => {
    const at = 4 * (Math.floor(y - top) * canvas.width + Math.floor(x - left));
    return [...data.slice(at, at + 4)];
  };
  return JSON.stringify(JSON.parse(places).map(pixelAt));
}

/** The name that a person would give a pixel.
 * @param {number[]} pixel */
export function nameOf([red, green, blue, alpha]) {
  if (alpha < 50) return "none";
  if (alpha < 110) return green > 215 && blue > 215 ? "light" : "other";
  if (red > 220 && green > 190 && blue < 110) return "yellow";
  if (red > 240 && green > 190 && blue < 180) return "cream";
  if (red > 240 && green < 110 && blue < 100) return "red";
  if (red < 60 && green > 65 && green < 90 && blue < 50) return "moss";
  if (green > red + 50 && green > blue + 25) return "green";
  if (blue > 220 && red < 110) return "blue";
  if (red > 220 && green < 150 && blue > 170) return "pink";
  if (blue > green + 40 && red > green + 10) return "purple";
  if (red > blue + 15 && red < 110) return "brown";
  if (red > 70 && red < 110 && blue > 105 && blue < 140) return "grey";
  return Math.max(red, green, blue) < 80 ? "dark" : "other";
}
