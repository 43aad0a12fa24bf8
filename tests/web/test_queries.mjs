/* What is drawn is what the API answers. */
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { test } from "node:test";
import { Viewer, eventually, openDemo, startDaemon, wallsOf } from "./viewer.mjs";

/** @param {Viewer} viewer
 * @param {{hit?: {tile: number[]}, hits: {tile: number[]}[]}} reply */
async function drawsHits(viewer, { hit, hits }) {
  const later = hits.map(({ tile }) => tile).filter((tile) => String(tile) !== String(hit?.tile));
  await viewer.fills("overlay", "yellow", hit ? [hit.tile] : []);
  await viewer.fills("overlay", "green", later);
  return hits.length;
}

test("B follows the mouse, and the tiles drawn are the API's", async (t) => {
  const { daemon, viewer, ask } = await openDemo(t);
  assert.deepEqual(await viewer.end("A"), [500, 200]);
  await viewer.fills("terrain", "grey", await wallsOf(daemon, "demo"));

  const counts = [];
  for (const to of [
    [1000, 330],
    [990, 620],
    [100, 60],
    [520, 40],
    [170, 610],
  ]) {
    await viewer.pointAt(to);
    const b = await viewer.end("B");
    assert.ok(Math.hypot(b[0] - to[0], b[1] - to[1]) < 4, `B is at ${b}`);
    const reply = await ask("sweep", "&all=true");
    counts.push(await drawsHits(viewer, reply));
    await viewer.shows("#verdict", reply.clear ? /Clear/ : /Blocked/);
    await viewer.draws(
      "overlay",
      [[500 + (b[0] - 500) * 0.15, 200 + (b[1] - 200) * 0.15]],
      ["blue"],
    );
    if (reply.clear) continue;
    const { t: time, side, point, normal } = reply.hit;
    await viewer.shows(
      "#facts",
      new RegExp(`Time\\s+${Number(time.toFixed(6))}\\s[^]*Side\\s+${side}`),
    );
    const alongNormal = [0, 1].map((axis) => point[axis] + normal[axis] * 20);
    await eventually(async () => {
      const around = [-2, -1, 0, 1, 2].map((step) => alongNormal.map((value) => value + step));
      assert.ok((await viewer.coloursAt("overlay", around)).includes("yellow"));
    });
  }
  assert.ok(counts.includes(0) && counts.some((count) => count > 2), `hits: ${counts}`);
});

test("A is dragged, and the layer and corner rule change the answer", async (t) => {
  const { viewer, page, ask } = await openDemo(t);
  await viewer.drag([500, 200], [30, 430]);
  await viewer.pointAt([400, 430]);
  assert.equal(await drawsHits(viewer, await ask("sweep", "&all=true")), 4);
  await page.getByRole("combobox", { name: "Layer" }).selectOption("sight");
  await viewer.shows("#verdict", /Clear/);

  await page.keyboard.down("Shift");
  await viewer.pointAt([380, 420]);
  await page.keyboard.up("Shift");
  assert.deepEqual(await viewer.end("B"), [384, 416]);

  /* Through the diagonal join of tiles 4,8 and 5,7. */
  await page.getByRole("textbox", { name: "A", exact: true }).fill("288, 240");
  await page.getByRole("textbox", { name: "B", exact: true }).fill("352, 272");
  await viewer.shows("#facts", /Side\s+corner/);
  await page.getByLabel("Corner rule").selectOption("squeeze");
  await viewer.shows("#verdict", /Clear/);
});

test("a body stops, slides and bounces where the API says", async (t) => {
  const { viewer, page, ask } = await openDemo(t);
  await viewer.choose("Box");
  await page.getByLabel("Box width").fill("40, 30");
  await viewer.pointAt([1000, 300]);
  assert.ok((await drawsHits(viewer, await ask("sweep", "&all=true&box=40,30"))) > 2);

  await viewer.choose("Move");
  await viewer.choose("Circle");
  await page.getByLabel("Radius").fill("12");
  await viewer.pointAt([740, 270]);
  const ends = new Set();
  for (const response of ["Stop", "Slide", "Bounce"]) {
    await viewer.choose(response);
    const { position } = await ask("move", `&radius=12&response=${response.toLowerCase()}`);
    await viewer.shows("#verdict", new RegExp(response));
    await viewer.draws("overlay", [position], ["pink"]);
    ends.add(String(position));
  }
  assert.equal(ends.size, 3);
});

test("the path, the field of view and heights are shown", async (t) => {
  const { daemon, viewer, page, ask } = await openDemo(t);
  await viewer.choose("Path");
  await viewer.pointAt([990, 320]);
  const { status, points } = await ask("path");
  assert.equal(status, "found");
  const turns = points.slice(1, -1);
  await viewer.draws(
    "overlay",
    turns,
    turns.map(() => "pink"),
  );

  await viewer.choose("View");
  await viewer.pointAt([520, 200]);
  const { tiles } = await daemon.call("/demo/fov?at=500,200&range=320");
  await viewer.shows("#verdict", new RegExp(`^${tiles.length} tiles`));
  await viewer.fills("overlay", "light", tiles);

  const hill = [viewer.inTile([7, 1], [0.2, 0.5])];
  await viewer.draws("terrain", hill, ["brown"]);
  await viewer.choose("Sight");
  await viewer.pointAt([500, 10]);
  await viewer.shows("#verdict", /Clear/);
  await page.getByLabel("Height above A").fill("0.5");
  assert.ok(await drawsHits(viewer, await ask("los", "&all=true&from_height=0.5")));
  await page.getByLabel("Show heights").uncheck();
  await viewer.draws("terrain", hill, ["dark"]);
});

test("the copied command runs, and a link brings the view back", async (t) => {
  const { viewer, page, ask } = await openDemo(t, { fragment: "#map=demo&radius=9&from=oops" });
  await viewer.shows("#notice", /left out[^]*from needs two numbers/);
  await page.mouse.wheel(0, -150);
  await viewer.measure();
  await page.mouse.click(...viewer.pixelOf([900, 330]));
  const to = await viewer.end("B");
  await viewer.shows("#curl", new RegExp(`to=${to}&`));
  await viewer.shows("#latency", /^\d+\.\d ms$/);
  await viewer.click("Copy curl");
  await viewer.shows("#notice", /Copied the curl/);
  const printed = execSync(await viewer.clipboard(), { encoding: "utf8", stdio: "pipe" });
  const reply = await ask("sweep", "&radius=9&all=true");
  assert.deepEqual(JSON.parse(printed), reply);

  await viewer.click("Share");
  await viewer.shows("#notice", /Copied a link/);
  const link = await viewer.clipboard();
  await eventually(async () => assert.equal(page.url(), link));
  const other = await Viewer.open(t, link);
  await other.shows("#verdict", /Blocked/);
  await other.page.mouse.move(300, 300);
  assert.deepEqual(await other.end("B"), to);
  Object.assign(other, { scale: viewer.scale, zero: viewer.zero });
  await other.fills("overlay", "yellow", [reply.hit.tile], [8, 4, 8, 10]);
});

test("a large map pans and zooms, and only what is in view is fetched", async (t) => {
  const daemon = await startDaemon(t);
  await daemon.call("/large?origin=-100,50", "PUT", `${".".repeat(2100)}\n`.repeat(2100));
  /* Around a point where four chunks meet. */
  const tiles = [
    [1023, 1023],
    [1024, 1024],
    [1026, 1022],
    [1021, 1025],
  ];
  await daemon.call("/large", "PATCH", { edits: [{ op: "fill", tiles, blocks: ["ground"] }] });
  const viewer = await Viewer.open(t, `${daemon.url}#map=large&from=0,60&view=914,1064,20,20`);
  const { page } = viewer;
  viewer.map = await daemon.call("/large");
  const area = [1019, 1019, 10, 10];
  await (await viewer.measure()).fills("terrain", "grey", tiles, area);
  const fetched = await page.evaluate(
    () =>
      performance.getEntriesByType("resource").filter(({ name }) => name.includes("/export"))
        .length,
  );
  assert.equal(fetched, 4);

  const { scale } = viewer;
  const held = viewer.pixelOf([924, 1074]);
  await viewer.drag([924, 1074], [927, 1075]);
  await page.mouse.wheel(0, 200);
  await eventually(async () => assert.ok((await viewer.measure()).scale < scale * 0.8));
  const moved = viewer.pixelOf([924, 1074]).map((value, axis) => (value - held[axis]) / scale);
  assert.deepEqual(moved.map(Math.round), [3, 1]);
  await viewer.fills("terrain", "grey", tiles, area);

  await daemon.call("/large", "PATCH", {
    edits: [{ op: "fill", rect: [2000, 0, 100, 100], blocks: ["ground"] }],
  });
  await viewer.click("Fit");
  await (
    await viewer.measure()
  ).draws(
    "terrain",
    [
      [1950, 100],
      [1950, 2100],
    ],
    ["grey", "dark"],
  );
});

test("a map with too many kinds of tile for a legend is drawn", async (t) => {
  const daemon = await startDaemon(t);
  const layers = [..."abcdefg"];
  await daemon.call("/kinds", "PUT", { layers, rows: Array(8).fill(".".repeat(16)) });
  const edits = Array.from({ length: 128 }, (_, set) => ({
    op: "fill",
    tiles: [[set % 16, set >> 4]],
    blocks: layers.filter((_, bit) => (set >> bit) & 1),
  }));
  const map = await daemon.call("/kinds", "PATCH", { edits });
  assert.ok((await daemon.call("/kinds/export")).tiles);
  const viewer = await Viewer.open(t, `${daemon.url}#map=kinds&layer=c`);
  viewer.map = map;
  await (await viewer.measure()).fills("terrain", "grey", await wallsOf(daemon, "kinds", "c"));
});
