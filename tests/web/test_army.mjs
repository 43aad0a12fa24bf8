/* The Army tab. */
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { test } from "node:test";
import { Viewer, eventually, openDemo, startDaemon } from "./viewer.mjs";

/** @param {Viewer} viewer
 * @param {{team: number, size: string, count: number}} squad
 * @param {number[]} point */
async function drop(viewer, { team, size, count }, point) {
  await viewer.choose("Units");
  await viewer.page.getByLabel("Your team").selectOption(String(team));
  await viewer.page.getByRole("combobox", { name: "Size" }).selectOption(size);
  await viewer.page.getByLabel("Units in a squad").fill(String(count));
  await viewer.clickAt(point);
  await viewer.choose("Aim");
}

/** The tick that the page shows, by running the command that it copies.
 * @param {Viewer} viewer */
async function lastTick(viewer) {
  await viewer.click("Copy curl");
  const command = await viewer.clipboard();
  return JSON.parse(execSync(command, { encoding: "utf8", stdio: "pipe" })).results;
}

test("boxed units go to a building, wait at a new wall, and pass their gate", async (t) => {
  const { daemon, viewer, page } = await openDemo(t);
  const rows = Array(20).fill(".".repeat(16));
  const obstacles = [{ id: "hall", rect: [9, 9, 1, 2] }];
  await daemon.call("/demo", "PUT", { tile_size: [64, 32], rows, obstacles });
  await viewer.choose("Army");
  await viewer.shows("#verdict", /No units/);
  await drop(viewer, { team: 0, size: "small", count: 4 }, [300, 290]);
  await drop(viewer, { team: 0, size: "large", count: 1 }, [300, 370]);
  await drop(viewer, { team: 1, size: "medium", count: 1 }, [100, 100]);
  await viewer.shows("#note", /^6 units/);

  await page.getByLabel("Edit a copy").uncheck();
  await viewer.choose("Obstacle");
  await page.getByLabel("Gate, open to teams").fill("1");
  await viewer.drag(viewer.inTile([7, 0]), viewer.inTile([7, 19]));
  await viewer.draws("terrain", [viewer.inTile([9, 9], [0.2, 0.2])], ["purple"]);
  await viewer.choose("Aim");
  await viewer.shows("#banner", /Undo/);
  await viewer.drag([200, 220], [400, 440]);
  await viewer.clickAt(viewer.inTile([9, 9]));
  await viewer.shows("#facts", /No way\s+5/);
  await viewer.shows("#note", /as near as they can/);

  const all = (await daemon.call("/demo/obstacles")).obstacles;
  const gate = all.find((/** @type {{id: string}} */ { id }) => id !== "hall");
  await daemon.call("/demo", "PATCH", { edits: [{ op: "place", ...gate, open_to: [0] }] });
  await viewer.shows("#verdict", /At rest/);
  await eventually(async () => {
    const [{ at }] = await lastTick(viewer);
    for (const [x, y] of at.slice(0, 5)) assert.ok(Math.hypot(x - 608, y - 320) < 100, `${x},${y}`);
    assert.ok(Math.hypot(at[5][0] - 100, at[5][1] - 100) < 4);
    assert.deepEqual(await viewer.coloursAt("overlay", at), [...Array(5).fill("blue"), "red"]);
  });

  await viewer.click("Remove selected");
  await viewer.shows("#note", /^1 unit/);
});

test("targets and fog are the daemon's", async (t) => {
  const { viewer, page } = await openDemo(t);
  await viewer.choose("Army");
  await drop(viewer, { team: 1, size: "medium", count: 1 }, [560, 300]);
  await drop(viewer, { team: 1, size: "medium", count: 1 }, [760, 208]);
  await drop(viewer, { team: 0, size: "medium", count: 1 }, [560, 208]);
  await page.getByLabel("Show targets").check();
  await page.getByLabel("Fog of war").check();
  await viewer.shows("#facts", /With a target\s+2/);
  await viewer.draws(
    "overlay",
    [
      [560, 300],
      [760, 208],
    ],
    ["red", "dark"],
  );

  const [, , { bitmap, width, height }] = await lastTick(viewer);
  assert.deepEqual([width, height], [16, 17]);
  const bits = Buffer.from(bitmap, "base64");
  const tiles = Array.from({ length: 16 * 17 }, (_, i) => [i % 16, i >> 4]);
  await viewer.draws(
    "overlay",
    tiles.map((tile) => viewer.inTile(tile, [0.15, 0.5])),
    tiles.map((_, i) => ((bits[i >> 3] >> (i & 7)) & 1 ? "none" : "dark")),
  );
});

test("the command for a large army runs, though no argument may be so long", async (t) => {
  const daemon = await startDaemon(t);
  await daemon.call("/plain", "PUT", { rows: Array(128).fill(".".repeat(128)) });
  const viewer = await Viewer.open(t, `${daemon.url}#map=plain&query=army&targets=true&fog=true`);
  await viewer.shows("#verdict", /No units/);
  await viewer.choose("Units");
  await viewer.page.getByLabel("Units in a squad").fill("1000");
  for (const x of [350, 600])
    await viewer.page.locator("#overlay").click({ position: { x, y: 330 } });
  await viewer.shows("#note", /^2,000 units/);

  await viewer.click("Copy curl");
  const command = await eventually(async () => {
    const copied = await viewer.clipboard();
    assert.match(copied, /^curl \S+\/plain\/batch/);
    return copied;
  });
  assert.ok(command.length > 128 * 1024, `only ${command.length} characters`);
  const reply = execSync("sh", { input: command, encoding: "utf8", stdio: "pipe" });
  assert.equal(JSON.parse(reply).results[0].at.length, 2000);
});
