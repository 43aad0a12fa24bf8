/* Seeded random use of every tab and tool. VIEWER_SEED=n tries another history. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { verdictOf } from "./verdicts.mjs";
import { Viewer, eventually, startDaemon } from "./viewer.mjs";

const TABS = {
  Sweep: "sweep",
  Move: "move",
  Path: "path",
  Sight: "los",
  View: "fov",
  Army: "batch",
};
const TOOLS = ["Aim", "Wall", "Erase", "Obstacle", "Height", "Cost"];
const TEXTS = [
  "",
  "0",
  "1",
  "2",
  "12",
  "150",
  "-3",
  "1e9",
  "x",
  "0,1",
  "40,30",
  "660,200",
  "480,48",
];
const KEYS = ["ArrowLeft", "Shift+ArrowDown", "Enter", "Escape", "z", "e", "d", "+", "-", "0", "h"];

/** @param {number} seed */
function dice(seed) {
  const roll = () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  /** @template T
   * @param {T[]} list */
  const pick = (list) => list[Math.floor(roll() * list.length)];
  return { roll, pick };
}

/** Runs in the page. Sets some of the panel's controls as typing or clicking would.
 * @param {{roll: number, text: string}[]} changes */
function changeControls(changes) {
  for (const { roll, text } of changes) {
    const controls = [...document.querySelectorAll("aside .fields :is(input, select)")].filter(
      (control) => control.checkVisibility(),
    );
    const control = controls[Math.floor(roll * controls.length)];
    if (control instanceof HTMLSelectElement)
      control.selectedIndex = (control.selectedIndex + 1) % control.length;
    else if (control instanceof HTMLInputElement && control.type === "text") control.value = text;
    else if (control instanceof HTMLInputElement) control.click();
    control.dispatchEvent(new Event("input"));
  }
}

/** Runs in the page, so that all is read at one moment. */
function readPanel() {
  /** @param {string} id */
  const text = (id) => document.getElementById(id)?.textContent ?? "";
  return { verdict: text("verdict"), note: text("note"), curl: text("curl") };
}

/** Keeps the verdicts that the replies to each URL call for, and the reasons of refusals.
 * @param {import("playwright-core").Page} page */
function recordReplies(page) {
  /** @type {{url: string, verdict?: string, refusal?: string}[]} */
  const replies = [];
  page.on("response", async (response) => {
    const url = new URL(response.url());
    const route = url.pathname.split("/").at(-1) ?? "";
    if (![...Object.values(TABS), "flow"].includes(route)) return;
    /* Takes its place in the list now, as bodies may be read out of order. */
    const reply = { url: url.href };
    replies.push(reply);
    const body = await response.json().catch(() => undefined);
    if (!body) return;
    const failure = body.results?.find((/** @type {object} */ result) => "error" in result);
    const refusal = (failure?.error ?? body).detail;
    if (refusal) Object.assign(reply, { refusal });
    else if (route !== "flow") Object.assign(reply, { verdict: verdictOf(url, body) });
  });
  return replies;
}

test("random use raises no error, and every verdict is the reply's", async (t) => {
  const { roll, pick } = dice(Number(process.env.VIEWER_SEED ?? 1));
  const daemon = await startDaemon(t);
  const viewer = await Viewer.open(t, daemon.url);
  const { page } = viewer;
  const replies = recordReplies(page);
  await viewer.measure();
  await page.getByText("More options").click();
  /* Clear of the controls that float over the map. */
  const anywhere = () => [roll() * 1060 - 18, 90 + roll() * 400];
  const seen = new Set();

  for (const [tab, route] of Object.entries(TABS)) {
    /* A link is followed only if it differs from the last. */
    await viewer.follow(`map=demo&round=${tab}`);
    /* An edit of the last round may still take the page to a scratch map. */
    await viewer.shows("#curl", /demo[^/]*\/sweep\?from=500,200&to=[\d.,]+&all=true/);
    await viewer.choose(tab);
    for (const tool of tab === "Army" ? ["Units", ...TOOLS, "Units", "Aim"] : TOOLS) {
      await page.locator("#overlay").press(String([...TOOLS, "Units"].indexOf(tool) + 1));
      await viewer.drag(anywhere(), anywhere());
      const changes = Array.from({ length: 3 }, () => ({ roll: roll(), text: pick(TEXTS) }));
      await page.evaluate(changeControls, changes);
      await page.keyboard.press(pick(KEYS));
      await viewer.clickAt(anywhere());
      await eventually(async () => {
        const { verdict, note, curl } = await page.evaluate(readPanel);
        const url = curl.split("'")[1];
        assert.ok(url.includes(`/${route}`), url);
        if (verdict === "No answer")
          assert.ok(
            replies.some(({ refusal }) => refusal && note.includes(refusal)),
            note,
          );
        else
          assert.equal(
            verdict,
            replies.findLast((reply) => reply.url === url && reply.verdict)?.verdict,
            url,
          );
        seen.add(verdict);
      });
    }
  }
  t.diagnostic([...seen].join("; "));
  assert.ok(seen.size >= 6);
});
