/* A short run in a stock Firefox, which Playwright cannot drive. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { launch } from "puppeteer-core";
import { pathOf } from "./browser.mjs";
import { Daemon } from "./daemon.mjs";

const PATIENCE_MILLISECONDS = 90000;

test("Firefox asks, draws, edits and moves an army", async (t) => {
  const daemon = await Daemon.start();
  t.after(() => daemon.stop());
  const browser = await launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX || pathOf("firefox-esr"),
    defaultViewport: { width: 1280, height: 720 },
    timeout: PATIENCE_MILLISECONDS,
  });
  t.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE_MILLISECONDS);
  /** @type {unknown[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error));
  /** @param {string} id
   * @param {string} text */
  const shows = (id, text) =>
    page.waitForFunction(
      (id, text) => document.getElementById(id)?.textContent?.includes(text),
      { polling: 50 },
      id,
      text,
    );

  await page.goto(`${daemon.url}#map=demo&query=path&flow=true&from=400,320&to=600,320`);
  await shows("verdict", "Direct");
  await page.waitForFunction(() => {
    const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("overlay"));
    return canvas.getContext("2d")?.getImageData(400, 200, 1, 1).data[3];
  });

  /* The middle of the map, which is between A and B. */
  await page.keyboard.press("2");
  await page.mouse.move(470, 360);
  await page.mouse.down();
  await page.mouse.move(470, 400);
  await page.mouse.up();
  await shows("verdict", "Path found");
  assert.equal((await daemon.names()).length, 3);

  await page.keyboard.press("7");
  await page.mouse.click(470, 280);
  await shows("note", "20 units");
  await page.keyboard.press("1");
  await page.mouse.click(100, 560);
  await shows("verdict", "On the move");
  assert.deepEqual(faults, []);
});
