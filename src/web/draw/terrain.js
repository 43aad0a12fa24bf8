/* The map itself: tiles, heights, costs and obstacles. */
import { overlaps } from "../model/grid.js";
import { layerInUse } from "../model/settings.js";
import { state } from "../model/state.js";
import { HEIGHT_STEPS, chunkAt, chunksInView, tallestSeen } from "../model/terrain.js";
import { pictureOf } from "./chunk_image.js";
import { PALETTE, TEAM_COLOURS, faded } from "./palette.js";

/** @typedef {import("./pen.js").Pen} Pen */
/** @typedef {import("../api/types.js").Rect} Rect */

const RENDER_MILLISECONDS_A_FRAME = 8;
/** The least size of a tile, in pixels, at which each detail shows. */
const SHOWS_GRID = 9,
  SHOWS_MARKS = 14,
  SHOWS_NUMBERS = 20;

/** @param {Pen} pen */
const allLayersOf = (pen) => 2 ** pen.camera.info.layers.length - 1;

/** @param {Pen} pen
 * @param {number} layer
 * @returns {boolean} Whether every picture was current. */
function drawChunks(pen, layer) {
  const pixelsATile = Math.max(...pen.camera.tile) * devicePixelRatio;
  const step = 2 ** Math.max(0, Math.floor(Math.log2(1 / pixelsATile)));
  const look = {
    layer,
    layerName: layerInUse(state, pen.camera.info),
    allLayers: allLayersOf(pen),
    step,
    tallest: state.heights ? tallestSeen() : 0,
  };
  const deadline = performance.now() + RENDER_MILLISECONDS_A_FRAME;
  let complete = true;
  pen.context.imageSmoothingEnabled = pixelsATile < 2;
  for (const rect of chunksInView(pen.camera)) {
    const chunk = chunkAt(rect[0], rect[1]);
    if (!chunk) continue;
    const { image, current } = pictureOf(chunk, look, deadline);
    pen.context.drawImage(image, ...pen.place(rect));
    complete &&= current;
  }
  return complete;
}

/** @param {number} x
 * @param {number} y
 * @param {(chunk: import("../model/terrain.js").Chunk) => ArrayLike<number> | null | undefined} plane */
function valueAt(x, y, plane) {
  const chunk = chunkAt(x, y);
  if (!chunk) return 0;
  const [left, top, width, height] = chunk.rect;
  if (x >= left + width || y >= top + height) return 0;
  return plane(chunk)?.[(y - top) * width + x - left] ?? 0;
}

/** @param {number} x
 * @param {number} y */
const blocksAt = (x, y) => valueAt(x, y, (chunk) => chunk.tiles);

/** @param {Rect} rect
 * @param {(x: number, y: number) => void} visit */
function eachTile([left, top, width, height], visit) {
  for (let y = top; y < top + height; y++) for (let x = left; x < left + width; x++) visit(x, y);
}

/** @param {Pen} pen
 * @param {Rect} visible */
function drawGrid(pen, visible) {
  const [left, top, width, height] = pen.place(visible);
  const thin = 1 / devicePixelRatio;
  pen.context.fillStyle = faded(PALETTE.text, 0.06);
  for (let x = 1; x < visible[2]; x++)
    pen.context.fillRect(pen.edge(visible[0] + x, 0), top, thin, height);
  for (let y = 1; y < visible[3]; y++)
    pen.context.fillRect(left, pen.edge(visible[1] + y, 1), width, thin);
}

/** Outlines the walls, and puts a ring on tiles that block some layers and not others.
 * @param {Pen} pen
 * @param {Rect} visible
 * @param {number} layer */
function drawMarks(pen, visible, layer) {
  const { context } = pen;
  /** @param {number} x
   * @param {number} y */
  const isWall = (x, y) => blocksAt(x, y) & layer;
  context.fillStyle = PALETTE.wallEdge;
  pen.shape({ stroke: faded(PALETTE.text, 0.4) }, (path) =>
    eachTile(visible, (x, y) => {
      const set = blocksAt(x, y);
      if (!set) return;
      const [left, top, width, height] = pen.place([x, y, 1, 1]);
      if (isWall(x, y)) {
        if (!isWall(x - 1, y)) context.fillRect(left, top, 1, height);
        if (!isWall(x + 1, y)) context.fillRect(left + width - 1, top, 1, height);
        if (!isWall(x, y - 1)) context.fillRect(left, top, width, 1);
        if (!isWall(x, y + 1)) context.fillRect(left, top + height - 1, width, 1);
      }
      if (set !== allLayersOf(pen)) {
        path.moveTo(left + width / 2 + 2.5, top + height / 2);
        path.arc(left + width / 2, top + height / 2, 2.5, 0, 2 * Math.PI);
      }
    }),
  );
}

/** @param {Pen} pen
 * @param {Rect} visible */
function drawHeights(pen, visible) {
  eachTile(visible, (x, y) => {
    const level = valueAt(x, y, (chunk) => chunk.heights) / HEIGHT_STEPS;
    if (!level) return;
    const [left, top, width, height] = pen.place([x, y, 1, 1]);
    const words = String(Number(level.toPrecision(width < 40 ? 2 : 4)));
    pen.text(words, [left + width / 2, top + height / 2], faded(PALETTE.text, 0.65), 10);
  });
}

/** @param {Pen} pen
 * @param {Rect} visible
 * @param {string} layerName */
function drawCosts(pen, visible, layerName) {
  eachTile(visible, (x, y) => {
    const cost = valueAt(x, y, (chunk) => chunk.costs.get(layerName));
    if (cost <= 1) return;
    const [left, top, width, height] = pen.place([x, y, 1, 1]);
    pen.text(`×${cost}`, [left + width / 2, top + height / 2], faded(PALETTE.text, 0.65), 10);
  });
}

/** Solid where the obstacle blocks the query, dashed where it does not. A gate is framed in the
 * colour of its first team.
 * @param {Pen} pen
 * @param {import("../api/types.js").Obstacle} obstacle
 * @param {string} layerName */
function drawObstacle(pen, { id, rect, blocks, open_to: teams = [] }, layerName) {
  const [left, top, width, height] = pen.place(rect, 2);
  const team = state.query === "army" ? state.unit_team : state.team;
  const solid = blocks.includes(layerName) && (team === null || !teams.includes(team));
  const fill = faded(PALETTE.obstacle, solid ? 0.55 : 0.12);
  pen.box([left + 0.5, top + 0.5, width - 1, height - 1], {
    fill,
    stroke: TEAM_COLOURS[teams[0]] ?? PALETTE.obstacle,
    width: teams.length ? 2 : 1,
    dash: solid ? [] : [3, 4],
  });
  const words = teams.length ? `open to ${teams.join(", ")}` : id;
  if (height >= 14 && pen.widthOf(words, 11) + 8 < width)
    pen.text(words, [left + width / 2, top + height / 2], PALETTE.text, 11);
}

/** @param {Pen} pen
 * @returns {boolean} False if it needs another frame to finish. */
export function drawTerrain(pen) {
  const { info, tile } = pen.camera;
  const visible = pen.camera.visibleTiles();
  if (!visible) return true;
  const layerName = layerInUse(state, info);
  const layer = 1 << info.layers.indexOf(layerName);
  const complete = drawChunks(pen, layer);
  const side = Math.min(...tile);
  if (side >= SHOWS_GRID) drawGrid(pen, visible);
  if (side >= SHOWS_MARKS) drawMarks(pen, visible, layer);
  if (side >= SHOWS_MARKS && tile[0] >= SHOWS_NUMBERS) {
    if (state.tool === "cost") drawCosts(pen, visible, layerName);
    else if (state.heights) drawHeights(pen, visible);
  }
  for (const obstacle of state.obstacles)
    if (overlaps(obstacle.rect, visible)) drawObstacle(pen, obstacle, layerName);
  const [left, top, width, height] = pen.place([0, 0, info.width, info.height]);
  pen.box([left - 0.5, top - 0.5, width + 1, height + 1], { stroke: PALETTE.wall });
  return complete;
}
