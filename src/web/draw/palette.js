/* The canvas takes its colours from the style sheet, which the legend shares. */
const style = getComputedStyle(document.documentElement);

/** @param {string} name */
const colour = (name) => style.getPropertyValue(`--${name}`).trim();

export const PALETTE = {
  ink: colour("ink"),
  text: colour("text"),
  floor: colour("floor"),
  wall: colour("wall"),
  partWall: colour("part-wall"),
  wallEdge: colour("wall-edge"),
  otherLayer: colour("other-layer"),
  high: colour("high"),
  low: colour("low"),
  obstacle: colour("obstacle"),
  line: colour("line"),
  blocking: colour("blocking"),
  earliest: colour("earliest"),
  route: colour("route"),
  seen: colour("seen"),
  costly: colour("costly"),
  near: colour("near"),
  midway: colour("midway"),
  far: colour("far"),
};

export const TEAM_COLOURS = [0, 1, 2, 3].map((team) => colour(`team-${team}`));

/** @param {string} hex As #rrggbb. */
export const channels = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

export const FONT = style.getPropertyValue("--sans");

/** @param {string} hex As #rrggbb.
 * @param {number} opacity */
export const faded = (hex, opacity) =>
  hex +
  Math.round(opacity * 255)
    .toString(16)
    .padStart(2, "0");
