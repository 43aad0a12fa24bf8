/* Tokens, the security policy, outages and small screens. */
import assert from "node:assert/strict";
import { mkdtemp, readFile, readdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { Viewer, eventually, startDaemon } from "./viewer.mjs";

const TOKENS = {
  "token-file": "writer-0123456789abcdef",
  "read-token-file": "reader-0123456789abcdef",
};

/** @param {import("node:test").TestContext} t */
async function startWithTokens(t) {
  const folder = await mkdtemp(join(tmpdir(), "gridsweep-"));
  t.after(() => rm(folder, { recursive: true }));
  const flags = ["--maps", "config/maps"];
  for (const [flag, token] of Object.entries(TOKENS)) {
    await writeFile(join(folder, flag), `${token}\n`, { mode: 0o600 });
    flags.push(`--${flag}`, join(folder, flag));
  }
  return startDaemon(t, flags);
}

test("every file is served as it is, with no token and under the policy", async (t) => {
  const daemon = await startWithTokens(t);
  const files = (await readdir("src/web", { recursive: true })).filter((name) =>
    /\.(html|css|js|svg)$/.test(name),
  );
  assert.ok(files.includes("index.html"));
  for (const name of files) {
    const response = await fetch(daemon.url + (name === "index.html" ? "" : `viewer/${name}`));
    assert.equal(await response.text(), await readFile(join("src/web", name), "utf8"));
    assert.match(
      response.headers.get("Content-Security-Policy") ?? "",
      /^default-src 'none'; script-src 'self';/,
    );
  }
});

test("a token is asked for, and a reader is told why editing is off", async (t) => {
  const daemon = await startWithTokens(t);
  const viewer = await Viewer.open(t, daemon.url);
  const { page } = viewer;
  /** @param {string} token */
  const enter = async (token) => {
    await page.getByLabel("Token", { exact: true }).fill(token);
    await page.keyboard.press("Enter");
  };
  await enter("mistyped");
  await viewer.shows("#token-refused", /did not accept/);
  await enter(TOKENS["read-token-file"]);
  await viewer.shows("#curl", /Bearer \$TOKEN/);
  await page.reload();
  await viewer.measure();

  const paint = async () => {
    await viewer.choose("Wall");
    await viewer.drag(viewer.inTile([0, 0]), viewer.inTile([0, 0]));
  };
  await paint();
  await viewer.shows("#notice", /read-only access[^]*write token/);
  await viewer.click("Dismiss");
  await viewer.drop("level.txt", "..\n");
  await viewer.shows("#notice", /read-only access/);
  await viewer.click("Enter the write token");
  await page.route(
    "**/*clone_of=*",
    (route) => route.continue({ headers: { Authorization: "Bearer withdrawn" } }),
    { times: 1 },
  );
  await enter(TOKENS["token-file"]);
  await paint();
  await viewer.shows("#notice", /edit was not made[^]*did not accept the token/);
  await viewer.click("Enter the write token");
  await enter(TOKENS["token-file"]);
  await paint();
  await viewer.fills("terrain", "grey", [[0, 0]], [0, 0, 2, 2]);
  assert.doesNotMatch(page.url() + (await page.content()), /0123456789abcdef/);
});

test("names and the daemon's messages stay text", async (t) => {
  const daemon = await startDaemon(t);
  const viewer = await Viewer.open(t, `${daemon.url}#map=${encodeURIComponent("<b>bold</b>")}`);
  await viewer.shows("#map", /<b>bold<\/b>/);
  await viewer.shows("#curtain", /Cannot read the map/);
  await viewer.page.goto(`${daemon.url}#map=demo&from=1e12,0`);
  await viewer.shows("#note", /'from'/);
  assert.equal(await viewer.page.locator("b").count(), 0);
});

test("the page outlives a restart of the daemon", async (t) => {
  const daemon = await startDaemon(t);
  const viewer = await Viewer.open(t, daemon.url);
  await viewer.shows("#verdict", /Blocked/);
  await daemon.stop();
  await viewer.shows("#connection", /Offline/);
  await viewer.page.getByRole("textbox", { name: "B", exact: true }).fill("510, 210");
  await viewer.shows("#verdict", /No answer/);
  await startDaemon(t, undefined, daemon.address);
  await viewer.shows("#verdict", /Clear/);
  await viewer.shows("#connection", /Live/);
});

test("a phone fits every control, and works by touch", async (t) => {
  const daemon = await startDaemon(t);
  const viewer = await Viewer.open(t, daemon.url, {
    viewport: { width: 360, height: 740 },
    hasTouch: true,
  });
  const { page } = viewer;
  await viewer.measure();
  const overflowing = await page.evaluate(() =>
    [...document.querySelectorAll("button, select, input, pre")]
      .filter((part) => part.getBoundingClientRect().right > innerWidth)
      .map((part) => part.outerHTML),
  );
  assert.deepEqual(overflowing, []);

  const { scale } = viewer;
  const [x, y] = viewer.pixelOf([300, 450]);
  const touch = await page.context().newCDPSession(page);
  /** @param {number} gap */
  const fingers = (gap) => [
    { x: x - gap, y, id: 0 },
    { x: x + gap, y, id: 1 },
  ];
  await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers(30) });
  await touch.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: fingers(60) });
  await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await eventually(async () =>
    assert.ok(Math.abs((await viewer.measure()).scale / scale - 2) < 0.05),
  );

  await page.touchscreen.tap(x, y);
  const [bx, by] = await viewer.end("B");
  assert.ok(Math.hypot(bx - 300, by - 450) < 10, `B is at ${bx}, ${by}`);
});
