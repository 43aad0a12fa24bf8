/* An edit changes only what was meant, and the page tells the truth about where it went. */
import assert from "node:assert/strict";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { eventually, openDemo, scratchOn, startDaemon, wallsOf } from "./viewer.mjs";

test("tools leave B, other layers and covered walls alone, and are undone", async (t) => {
  const { daemon, viewer, page } = await openDemo(t);
  const original = await daemon.call("/demo");
  await viewer.follow("map=demo&query=path&from=32,496&to=608,496&layer=sight");
  await viewer.shows("#verdict", /Direct/);
  await viewer.choose("Wall");
  await page.getByRole("combobox", { name: "Blocks" }).selectOption("shown");
  await viewer.drag(viewer.inTile([5, 15]), viewer.inTile([5, 16]));
  await viewer.shows("#verdict", /Path found/);
  assert.deepEqual(await viewer.end("B"), [608, 496]);
  const scratch = await scratchOn(daemon);
  const walls = await wallsOf(daemon, "demo");
  assert.deepEqual(await wallsOf(daemon, scratch), walls);

  await viewer.choose("Obstacle");
  await viewer.clickAt(viewer.inTile([2, 2]));
  await viewer.draws("terrain", [viewer.inTile([2, 2], [0.2, 0.5])], ["purple"]);
  await viewer.choose("Erase");
  await viewer.clickAt(viewer.inTile([2, 2]));
  await viewer.shows("#map-facts", /version 4/);
  assert.equal((await daemon.call(`/${scratch}`)).obstacle_count, 0);
  assert.deepEqual(await wallsOf(daemon, scratch), walls);

  await viewer.choose("Height");
  await viewer.drag(viewer.inTile([5, 3]), viewer.inTile([6, 2]));
  await viewer.choose("Cost");
  await viewer.clickAt(viewer.inTile([0, 0]));
  for (let i = 0; i < 5; i++) await page.keyboard.press("z");
  await viewer.shows("#map-facts", /version 11/);
  assert.equal((await daemon.call(`/${scratch}`)).checksum, original.checksum);

  await viewer.hasOpen(scratch);
  await page.getByRole("button", { name: "Discard" }).dblclick();
  await viewer.hasOpen("demo");
  assert.ok(await page.locator("#notice").isHidden());
  assert.deepEqual(await daemon.names(), ["demo", "riverlands"]);
});

test("a scratch map says that it is not stored, and can be kept", async (t) => {
  const folder = await mkdtemp(join(tmpdir(), "gridsweep-"));
  const flags = ["--maps", "config/maps", "--data-dir", folder];
  const { daemon, viewer, page } = await openDemo(t, { flags });
  await viewer.choose("Wall");
  await viewer.clickAt(viewer.inTile([0, 10]));
  await viewer.shows("#banner", /not stored/);
  await page.getByLabel("Edit a copy").uncheck();
  await viewer.shows("#notice", /Edits still go to it/);
  await viewer.click("Keep");
  await page.getByLabel("Name", { exact: true }).fill("demo");
  await viewer.click("Keep map");
  await viewer.shows("#keep-refused", /A map named demo exists/);
  await page.getByLabel("Name", { exact: true }).fill("mine");
  await viewer.click("Keep map");
  await viewer.shows("#notice", /Kept as mine/);
  await viewer.clickAt(viewer.inTile([1, 10]));
  await eventually(async () => assert.match((await daemon.call("/mine/export")).rows[10], /^##/));

  await page.getByLabel("Edit a copy").check();
  await viewer.clickAt(viewer.inTile([2, 10]));
  await viewer.shows("#banner", /not stored/);
  await daemon.stop();
  const restarted = await startDaemon(t, flags, daemon.address);
  t.after(() => rm(folder, { recursive: true }));
  await viewer.shows("#curtain", /when the daemon restarts/);
  assert.match((await restarted.call("/mine/export")).rows[10], /^##\./);
});

test("a stroke is stored whole or not at all, and never dropped in silence", async (t) => {
  const { daemon, viewer, page } = await openDemo(t);
  await viewer.choose("Height");
  await page.getByLabel("Height to paint").fill("99999");
  await viewer.drag(viewer.inTile([0, 10]), viewer.inTile([5, 10]));
  await viewer.shows("#notice", /The edit was not made/);
  const scratch = await scratchOn(daemon);
  assert.equal((await daemon.call(`/${scratch}`)).checksum, (await daemon.call("/demo")).checksum);

  await viewer.choose("Wall");
  const path = `**/maps/${scratch}`;
  await page.route(path, (route) =>
    route.request().method() === "PATCH" ? route.abort() : route.fallback(),
  );
  await viewer.clickAt(viewer.inTile([0, 10]));
  await viewer.shows("#notice", /The edit may not have been made/);

  await page.route(path, async (route) => {
    if (route.request().method() === "PATCH") await viewer.pickMap("riverlands");
    await route.continue();
  });
  await viewer.drag(viewer.inTile([0, 10]), viewer.inTile([2, 10]));
  await viewer.shows("#notice", new RegExp(`went to ${scratch}`));
  assert.match((await daemon.call(`/${scratch}/export`)).rows[10], /^###\./);

  await page.unrouteAll();
  await viewer.pickMap(scratch);
  await viewer.click("Keep");
  await viewer.click("Keep map");
  await viewer.shows("#notice", /Kept as demo-edited[^]*no storage/);
  await viewer.pointAt(viewer.inTile([8, 5]));
  await page.mouse.down();
  await viewer.follow("map=demo");
  await viewer.shows("#notice", /unfinished edit was dropped/);
});

test("a file's choices are listed, its options end with it, and its warnings stay", async (t) => {
  const { viewer, page } = await openDemo(t);
  await page.locator("#file").setInputFiles("tests/fuzz/corpus/zip/two-levels");
  await page.getByLabel("Choose level").selectOption("B");
  const sent = page.waitForRequest(/level=B/);
  await viewer.click("Try again");
  await sent;
  await viewer.shows("#notice", /Opened two-levels/);

  await viewer.drop("padded.txt", "..#  \n...\n");
  await viewer.shows("#notice", /Opened padded\.txt[^]*3 × 2[^]*white space/);
  await viewer.click("Share");
  await viewer.shows("#notice", /Copied/);
  await viewer.click("Warnings");
  await viewer.shows("#notice", /white space/);
});

test("fingers pinch without editing, paint, and command an army", async (t) => {
  const { daemon, viewer, page } = await openDemo(t, { hasTouch: true });
  const touch = await viewer.fingers();
  await viewer.choose("Wall");
  await touch("touchStart", [400, 300]);
  await touch("touchMove", [380, 300]);
  await touch("touchStart", [380, 300], [500, 300]);
  await touch("touchMove", [300, 300], [600, 300]);
  await touch("touchEnd");
  await page.waitForURL(/view=/);
  assert.deepEqual(await daemon.names(), ["demo", "riverlands"]);

  await viewer.click("Fit");
  await touch("touchStart", viewer.inTile([0, 10]));
  await touch("touchMove", viewer.inTile([2, 10]));
  await touch("touchEnd");
  await viewer.shows("#map-facts", /version 2/);
  assert.match((await daemon.call(`/${await scratchOn(daemon)}/export`)).rows[10], /^###\./);

  await viewer.choose("Army");
  await viewer.choose("Units");
  await page.getByLabel("Units in a squad").fill("1");
  await page.getByRole("combobox", { name: "Size" }).selectOption("large");
  await page.touchscreen.tap(...viewer.pixelOf([450, 200]));
  await viewer.choose("Aim");
  await page.touchscreen.tap(...viewer.pixelOf([550, 200]));
  await viewer.draws(
    "overlay",
    [
      [450, 200],
      [550, 218],
    ],
    ["none", "blue"],
  );
});
