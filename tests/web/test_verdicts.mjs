/* Rare replies, and what the page says when it has no reply or no use for its input. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, openDemo } from "./viewer.mjs";

test("rare replies are drawn, and put in true words", async (t) => {
  const { viewer, page, ask } = await openDemo(t);
  await viewer.follow("map=demo&query=fov&from=480,48&to=500,170&from_height=1");
  await viewer.shows("#facts", /Side\s+none/);
  await viewer.fills("overlay", "yellow", [(await ask("los", "&from_height=1")).hit.tile]);
  await viewer.draws("overlay", [[473, 48]], ["blue"]);
  assert.doesNotMatch(await page.locator("#note").innerText(), /High ground/);
  await page.getByLabel("Height above A").fill("");
  await viewer.shows("#note", /High ground is ignored/);

  await viewer.follow("map=demo&query=move&radius=150");
  await viewer.shows("#verdict", /No free place/);

  await viewer.follow("map=demo&query=path&from=660,200&to=500,200");
  await viewer.shows("#verdict", /Pushed out, then direct/);
  await viewer.shows("#note", /starts at 640, 200/);
  await viewer.draws("overlay", [[570, 200]], ["pink"]);
});

test("a size in a link chooses the body, and refused input says why", async (t) => {
  const { viewer, page } = await openDemo(t, { fragment: "#map=demo&radius=12" });
  await viewer.shows("#curl", /radius=12/);
  await page.getByLabel("Radius").fill("-1");
  await viewer.shows(".refusal", /Needs a number above 0/);
  await viewer.choose("Point");
  assert.equal(await page.locator(".refusal").count(), 0);
  await page.waitForURL(/body=point/);
  await page.reload();
  await viewer.shows("#curl", /to=[\d.,]+&all=true/);

  await viewer.follow("map=demo&layer=Sight");
  await viewer.shows("#notice", /no layer named Sight/);
});

test("keys, a pinned B and the query outlast a change of map", async (t) => {
  const { daemon, viewer, page } = await openDemo(t);
  await viewer.drag([500, 200], [100, 300]);
  await viewer.clickAt([900, 30]);
  await viewer.shows("#hint", /pinned/);
  const ends = [await viewer.end("A"), await viewer.end("B")];

  await viewer.pickMap("riverlands");
  const start = await viewer.end("A");
  assert.ok((await daemon.call(`/riverlands/reachable?from=${start}&to=16,16`)).reachable);
  await page.keyboard.press("d");
  await page.waitForURL(/map=riverlands.*view=/);

  await viewer.pickMap("demo");
  assert.deepEqual([await viewer.end("A"), await viewer.end("B")], ends);
  await viewer.clickAt([900, 30]);
  await viewer.pointAt([700, 30]);
  assert.ok((await viewer.end("B"))[0] < 710);
});

test("a slow daemon is waited for in view, and a failed query is asked again", async (t) => {
  const { daemon, viewer, page } = await openDemo(t, { fragment: "#map=demo" });
  await viewer.clickAt([510, 210]);
  await viewer.shows("#verdict", /Clear/);
  daemon.child.kill("SIGSTOP");
  try {
    await viewer.shows("#connection", /Waiting/);
    await viewer.shows("#note", /Waiting for the daemon/);
  } finally {
    daemon.child.kill("SIGCONT");
  }
  await viewer.shows("#connection", /Live/);

  await page.route("**/sweep?*", (route) =>
    route.fulfill({ status: 503, json: { detail: "busy" } }),
  );
  await page.getByRole("textbox", { name: "B", exact: true }).fill("1000, 330");
  await viewer.shows("#note", /busy. Trying again/);
  await page.unrouteAll();
  await viewer.shows("#verdict", /Blocked/);
});

test("costs bend a path, the flow is a heat map, and a gate lets its team through", async (t) => {
  const { daemon, viewer, page } = await openDemo(t);
  await viewer.follow("map=demo&query=path&from=32,496&to=608,496");
  await viewer.shows("#verdict", /Direct/);
  await page.getByLabel("Edit a copy").uncheck();
  await viewer.choose("Cost");
  await page.getByLabel("Cost to paint").fill("40");
  await viewer.clickAt(viewer.inTile([2, 15]));
  await viewer.shows("#note", /costs/);
  assert.equal((await daemon.call("/demo/export")).costs.ground[15][2], 40);
  await viewer.draws("terrain", [viewer.inTile([2, 15], [0.15, 0.5])], ["moss"]);
  await viewer.choose("Shortest");
  await viewer.shows("#verdict", /Direct/);

  await page.getByLabel("Show the flow").check();
  const { tiles } = await daemon.call(
    "/demo/flow?to=608,496&use_costs=false&tiles=true&max_cost=9999",
  );
  const dearest = Math.max(...tiles.map((/** @type {number[]} */ tile) => tile[2]));
  await viewer.shows("#facts", new RegExp(`flow\\s+${Math.floor(dearest)}\\.`));
  const places = [viewer.inTile([10, 16]), viewer.inTile([0, 0]), viewer.inTile([2, 2])];
  await viewer.draws("overlay", places, ["cream", "purple", "none"]);

  await viewer.choose("Obstacle");
  await page.getByLabel("Gate, open to teams").fill("2, 5");
  await viewer.clickAt(viewer.inTile([4, 15]));
  await viewer.shows("#verdict", /Path found/);
  await page.getByText("More options").click();
  await page.getByLabel("Team, for gates").fill("5");
  await viewer.shows("#verdict", /Direct/);
  await eventually(async () => assert.deepEqual((await daemon.call("/demo")).gate_teams, [2, 5]));
});
