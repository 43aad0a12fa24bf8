/* Painting, other clients' edits, and dropped files. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { Viewer, eventually, scratchOn, startDaemon, wallsOf } from "./viewer.mjs";

test("edits go to one scratch clone, which can be discarded", async (t) => {
  const daemon = await startDaemon(t);
  const original = await daemon.call("/demo");
  const walls = await wallsOf(daemon, "demo");
  const viewer = await (await Viewer.open(t, daemon.url)).measure();

  await viewer.choose("Wall");
  await viewer.drag(viewer.inTile([3, 15]), viewer.inTile([-1, 15]));
  const painted = [...walls, [0, 15], [1, 15], [2, 15], [3, 15]];
  await viewer.fills("terrain", "grey", painted);
  const scratch = await scratchOn(daemon);
  assert.deepEqual((await wallsOf(daemon, scratch)).sort(), painted.sort());
  assert.equal((await daemon.call(`/${scratch}`)).ttl, 3600);

  await viewer.choose("Obstacle");
  await viewer.drag(viewer.inTile([9, 9]), viewer.inTile([8, 8]));
  await viewer.fills("terrain", "purple", [
    [8, 8],
    [9, 8],
    [8, 9],
    [9, 9],
  ]);
  const [obstacle] = (await daemon.call(`/${scratch}/obstacles`)).obstacles;
  assert.deepEqual(obstacle.rect, [8, 8, 2, 2]);
  await viewer.shows("#note", new RegExp(obstacle.id));

  await viewer.choose("Erase");
  await viewer.drag(viewer.inTile([0, 15]), viewer.inTile([3, 15]));
  await viewer.drag(viewer.inTile([8, 9]), viewer.inTile([8, 9]));
  await eventually(async () =>
    assert.equal((await daemon.call(`/${scratch}`)).checksum, original.checksum),
  );
  await viewer.fills("terrain", "grey", walls);
  await viewer.fills("terrain", "purple", []);

  await viewer.hasOpen(scratch);
  await viewer.click("Discard");
  await viewer.hasOpen("demo");
  assert.deepEqual(await daemon.names(), ["demo", "riverlands"]);
  assert.deepEqual(await daemon.call("/demo"), original);
});

test("the live map is edited only on request, and others' edits appear", async (t) => {
  const daemon = await startDaemon(t);
  const viewer = await (await Viewer.open(t, daemon.url)).measure();
  await viewer.pointAt([100, 210]);
  await viewer.shows("#verdict", /Clear/);
  await daemon.call("/demo", "PATCH", { edits: [{ op: "place", id: "keep", rect: [4, 6, 1, 1] }] });
  await viewer.shows("#note", /Obstacle keep/);
  await viewer.fills("terrain", "purple", [[4, 6]]);

  await viewer.page.getByLabel("Edit a copy").uncheck();
  await viewer.shows("#banner", /live map/);
  await viewer.choose("Height");
  await viewer.page.getByLabel("Height to paint").fill("2.5");
  await viewer.drag(viewer.inTile([0, 0]), viewer.inTile([0, 0]));
  await eventually(async () =>
    assert.equal((await daemon.call("/demo/export")).heights[0][0], 2.5),
  );
  assert.deepEqual(await daemon.names(), ["demo", "riverlands"]);

  await viewer.page.getByLabel("Map", { exact: true }).selectOption("riverlands");
  await viewer.shows("#map-facts", /^128 × 128/);
  await viewer.shows("#banner", /Edits go to a scratch copy/);
  await daemon.call("/riverlands", "PUT", "..#\n...\n");
  await viewer.shows("#map-facts", /^3 × 2/);
  viewer.map = await daemon.call("/riverlands");
  await (await viewer.measure()).fills("terrain", "grey", [[2, 0]]);
  await daemon.call("/riverlands", "DELETE");
  await viewer.shows("#curtain", /no map named riverlands/);
});

test("the keyboard alone aims, paints and places", async (t) => {
  const daemon = await startDaemon(t);
  const viewer = await Viewer.open(t, `${daemon.url}#map=demo&from=32,16&to=32,48`);
  await viewer.shows("#verdict", /Clear/);
  const { keyboard } = viewer.page;
  /** @param {string} keys */
  const press = async (keys) => {
    for (const key of keys.split(" ")) await keyboard.press(key);
  };
  await press("Tab Tab Tab Tab Tab");
  assert.equal(await viewer.page.evaluate(() => document.activeElement?.id), "overlay");
  await press("ArrowRight Shift+ArrowDown q");
  await viewer.shows("#curl", /move\?from=32,32&to=64,48/);

  await press("2 ArrowRight Enter 4 ArrowRight Enter ArrowRight ArrowUp Enter");
  const scratch = await scratchOn(daemon);
  await eventually(async () => {
    const { rows, obstacles } = await daemon.call(`/${scratch}/export`);
    assert.deepEqual([rows[1].slice(0, 5), obstacles[0].rect], ["..#..", [3, 0, 2, 2]]);
  });
  await press("?");
  await viewer.shows("#help-dialog", /Pick a tool/);
});

test("a dropped file opens with progress, and a bad one says why", async (t) => {
  const daemon = await startDaemon(t, []);
  const viewer = await Viewer.open(t, daemon.url);
  const { page } = viewer;
  await viewer.shows("#curtain", /no maps yet/);

  await viewer.drop("<img src=x>.txt", "....\n..<.\n");
  await viewer.shows("#notice", /Cannot open <img src=x>\.txt[^]*line 2, column 3/);
  assert.equal(await page.locator("#notice img").count(), 0);
  assert.deepEqual(await daemon.names(), []);

  const network = await page.context().newCDPSession(page);
  /** @param {number} uploadThroughput */
  const throttle = (uploadThroughput) =>
    network.send("Network.emulateNetworkConditions", {
      offline: false,
      latency: 0,
      downloadThroughput: -1,
      uploadThroughput,
    });
  await throttle(50000);
  await viewer.drop("plain.txt", `${".".repeat(1000)}\n`.repeat(1000));
  await eventually(async () => {
    const done = Number(await page.locator("#progress").getAttribute("value"));
    assert.ok(done > 0 && done < 1 && (await page.locator("#progress").isVisible()));
  });
  await throttle(-1);
  await viewer.shows("#map-facts", /^1000 × 1000/);
  await viewer.click("Discard");
  await viewer.shows("#curtain", /no maps yet/);

  await viewer.drop("My level.txt", ".#..\n....\n...#\n");
  await viewer.shows("#notice", /Opened My level\.txt[^]*4 × 3 tiles/);
  const name = await scratchOn(daemon);
  assert.match(name, /^My-level\.scratch-/);
  viewer.map = await daemon.call(`/${name}`);
  await (
    await viewer.measure()
  ).fills("terrain", "grey", [
    [1, 0],
    [3, 2],
  ]);
});

test("a picked file never replaces a map, and can be tried with other options", async (t) => {
  const daemon = await startDaemon(t);
  const original = await daemon.call("/demo");
  const viewer = await Viewer.open(t, daemon.url);
  const { page } = viewer;
  await viewer.shows("#connection", /Live/);
  await page.getByLabel("Edit a copy").uncheck();
  await page.getByText("More options").click();
  /** @param {string} name */
  const pick = (name) =>
    page
      .locator("#file")
      .setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from("..\n.#\n") });

  await pick("demo.txt");
  await viewer.shows("#notice", /A map named demo exists/);
  assert.deepEqual(await daemon.call("/demo"), original);
  await page.getByLabel("Options for the next file").fill("tile_size=8");
  await pick("fresh.txt");
  await viewer.shows("#notice", /Cannot open fresh\.txt[^]*tile_size/);
  await page.getByLabel("Options to try").fill("tile_size=8,4");
  await viewer.click("Try again");
  await viewer.shows("#map-facts", /^2 × 2 tiles of 8 × 4/);
  assert.equal((await daemon.call("/fresh")).ttl, undefined);
});
