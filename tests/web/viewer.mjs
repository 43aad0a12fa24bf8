/* The viewer as a user meets it: by mouse, keys, labels and pixels, never through its modules. */
import assert from "node:assert/strict";
import { after, before } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { launchBrowser } from "./browser.mjs";
import { Daemon } from "./daemon.mjs";
import { nameOf, readPixels } from "./pixels.mjs";

/** @typedef {import("node:test").TestContext} TestContext */

const PATIENCE_MILLISECONDS = 40000;

/** @type {import("playwright-core").Browser} */
let browser;
before(async () => {
  browser = await launchBrowser();
});
after(() => browser.close());

/** Repeats `check` until it passes, and gives its result.
 * @template T
 * @param {() => Promise<T>} check */
export async function eventually(check) {
  const deadline = Date.now() + PATIENCE_MILLISECONDS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(25);
    }
  }
}

/** @param {TestContext} t
 * @param {Parameters<typeof Daemon.start>} how */
export async function startDaemon(t, ...how) {
  const daemon = await Daemon.start(...how);
  t.after(() => daemon.stop());
  return daemon;
}

export class Viewer {
  /** Pixels a world unit, and the page's pixel at world 0,0; see `measure`. */
  scale = 1;
  zero = [0, 0];
  /** @type {{width: number, height: number, tile_size: number[], origin: number[]}} */
  map = { width: 16, height: 20, tile_size: [64, 32], origin: [0, 0] };

  /** @param {import("playwright-core").Page} page */
  constructor(page) {
    this.page = page;
  }

  /** The test fails on any exception, breach of the policy or request to another host.
   * @param {TestContext} t
   * @param {string} url
   * @param {import("playwright-core").BrowserContextOptions} [options] */
  static async open(t, url, options = {}) {
    const context = await browser.newContext({
      viewport: { width: 1280, height: 720 },
      permissions: ["clipboard-read", "clipboard-write"],
      ...options,
    });
    context.setDefaultTimeout(PATIENCE_MILLISECONDS);
    const page = await context.newPage();
    /** @type {string[]} */
    const faults = [];
    page.on("pageerror", (error) => faults.push(String(error.stack)));
    page.on("console", (message) => {
      const isRefusal = message.text().startsWith("Failed to load resource");
      if (message.type() === "error" && !isRefusal) faults.push(message.text());
    });
    page.on("request", (request) => {
      if (new URL(request.url()).host !== new URL(url).host) faults.push(request.url());
    });
    t.after(async () => {
      await context.close();
      assert.deepEqual(faults, []);
    });
    await page.goto(url);
    return new Viewer(page);
  }

  /** @param {string} selector
   * @param {RegExp} pattern */
  async shows(selector, pattern) {
    const part = this.page.locator(selector);
    await eventually(async () => assert.match(await part.innerText(), pattern));
    await part.waitFor();
  }

  /** @param {"A" | "B"} label */
  async end(label) {
    const text = await this.page.getByRole("textbox", { name: label, exact: true }).inputValue();
    return text.split(",").map(Number);
  }

  /** @param {string} label Of a query, tool or other radio button. */
  choose(label) {
    return this.page.getByRole("radio", { name: label, exact: true }).check();
  }

  /** @param {string} name */
  click(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  /** @param {number[]} point */
  clickAt(point) {
    return this.page.mouse.click(...this.pixelOf(point));
  }

  /** @param {string} name */
  async pickMap(name) {
    const picker = this.page.getByLabel("Map", { exact: true });
    await picker.focus();
    await picker.selectOption(name);
    await this.hasOpen(name);
  }

  /** Goes by the title, as the address is rewritten only after a pause and may name an earlier map.
   * @param {string} name */
  hasOpen(name) {
    return eventually(async () => assert.equal(await this.page.title(), `${name} · gridsweep`));
  }

  /** Follows a link without loading the page again, and returns once the page has heard of it.
   * @param {string} fragment */
  follow(fragment) {
    return this.page.evaluate(async (fragment) => {
      const before = location.href;
      location.hash = fragment;
      if (location.href !== before)
        await new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
    }, fragment);
  }

  /** Returns a function that puts fingers on points of the world. */
  async fingers() {
    const session = await this.page.context().newCDPSession(this.page);
    /** @param {"touchStart" | "touchMove" | "touchEnd"} type
     * @param {number[][]} points */
    return (type, ...points) => {
      const touchPoints = points
        .map((point) => this.pixelOf(point))
        .map(([x, y], id) => ({ x, y, id }));
      return session.send("Input.dispatchTouchEvent", { type, touchPoints });
    };
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** Finds where the world is on the page from two readings of B, which must follow the mouse. */
  async measure() {
    await this.shows("#connection", /Live/);
    const box = await this.page.locator("#overlay").boundingBox();
    assert.ok(box);
    const pixels = [0.05, 0.95].map((share) => [
      Math.round(box.x + box.width * share),
      Math.round(box.y + box.height / 2),
    ]);
    const points = [];
    for (const [x, y] of pixels) {
      await this.page.mouse.move(x, y);
      points.push(await this.end("B"));
    }
    this.scale = (pixels[1][0] - pixels[0][0]) / (points[1][0] - points[0][0]);
    this.zero = points[0].map((value, axis) => pixels[0][axis] - value * this.scale);
    return this;
  }

  /** @param {number[]} point
   * @returns {[number, number]} */
  pixelOf([x, y]) {
    return [this.zero[0] + x * this.scale, this.zero[1] + y * this.scale];
  }

  /** @param {number[]} tile
   * @param {number[]} [within] */
  inTile(tile, within = [0.5, 0.5]) {
    const { origin, tile_size: size } = this.map;
    return tile.map((index, axis) => origin[axis] + (index + within[axis]) * size[axis]);
  }

  /** @param {number[]} point */
  pointAt(point) {
    return this.page.mouse.move(...this.pixelOf(point));
  }

  /** @param {number[]} from
   * @param {number[]} to */
  async drag(from, to) {
    await this.pointAt(from);
    await this.page.mouse.down();
    await this.pointAt(to);
    await this.page.mouse.up();
  }

  /** The colours drawn at points of the world.
   * @param {"terrain" | "overlay"} id
   * @param {number[][]} points
   * @returns {Promise<string[]>} */
  async coloursAt(id, points) {
    /* As JSON text: Playwright is slow to pass thousands of small arrays. */
    const places = JSON.stringify(points.map((point) => this.pixelOf(point)));
    const pixels = await this.page.locator(`#${id}`).evaluate(readPixels, places);
    return JSON.parse(pixels).map(nameOf);
  }

  /** @param {"terrain" | "overlay"} id
   * @param {number[][]} points
   * @param {string[]} colours */
  draws(id, points, colours) {
    return eventually(async () => assert.deepEqual(await this.coloursAt(id, points), colours));
  }

  /** Checks that, of all the tiles in `rect`, exactly `tiles` are filled with `colour`. Lines and
   * labels cross tiles, so each is sampled in many places.
   * @param {"terrain" | "overlay"} id
   * @param {string} colour
   * @param {number[][]} tiles
   * @param {number[]} [rect] */
  fills(id, colour, tiles, [left, top, width, height] = [0, 0, this.map.width, this.map.height]) {
    const shares = [0.14, 0.38, 0.62, 0.86];
    const samples = shares.flatMap((x) => shares.map((y) => [x, y]));
    const all = Array.from({ length: width * height }, (_, i) => [
      left + (i % width),
      top + Math.floor(i / width),
    ]);
    const points = all.flatMap((tile) => samples.map((within) => this.inTile(tile, within)));
    return eventually(async () => {
      const colours = await this.coloursAt(id, points);
      const filled = all.filter((_, i) => {
        const own = colours.slice(i * samples.length, (i + 1) * samples.length);
        return own.filter((name) => name === colour).length >= 4;
      });
      assert.deepEqual(filled.map(String).sort(), tiles.map(String).sort());
    });
  }

  /** Drags a file over the page and lets go.
   * @param {string} name
   * @param {string} content */
  async drop(name, content) {
    const dataTransfer = await this.page.evaluateHandle(
      ([name, content]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([content], name));
        return transfer;
      },
      [name, content],
    );
    await this.page.dispatchEvent("#overlay", "dragenter", { dataTransfer });
    await this.shows("#drop-target", /Drop a map file/);
    await this.page.dispatchEvent("#drop-target", "drop", { dataTransfer });
  }
}

/** A daemon of its own, and a viewer that knows where its demo map is drawn.
 * @param {TestContext} t
 * @param {{fragment?: string, flags?: string[], hasTouch?: boolean}} [how] */
export async function openDemo(t, { fragment = "", flags, hasTouch = false } = {}) {
  const daemon = await startDaemon(t, flags);
  const viewer = await (await Viewer.open(t, daemon.url + fragment, { hasTouch })).measure();
  /** @param {string} query
   * @param {string} [more] */
  const ask = async (query, more = "") =>
    daemon.call(`/demo/${query}?from=${await viewer.end("A")}&to=${await viewer.end("B")}${more}`);
  return { daemon, viewer, page: viewer.page, ask };
}

/** The tiles that block a layer, by the daemon's own export.
 * @param {Daemon} daemon
 * @param {string} map
 * @param {string} [layer] */
export async function wallsOf(daemon, map, layer = "ground") {
  /** @type {string} */
  const text = await daemon.call(`/${map}/export?format=text&layer=${layer}`);
  return text
    .split("\n")
    .flatMap((row, y) => [...row.matchAll(/#/g)].map(({ index }) => [index, y]));
}

/** The name of the daemon's one scratch map.
 * @param {Daemon} daemon */
export const scratchOn = (daemon) =>
  eventually(async () => {
    const found = (await daemon.names()).filter((name) => name.includes(".scratch-"));
    assert.equal(found.length, 1);
    return found[0];
  });
