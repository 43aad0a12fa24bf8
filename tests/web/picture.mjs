/* picture.mjs FILE: draws the README's screenshot, of an army on its way to a building. */
import { launchBrowser } from "./browser.mjs";
import { Daemon } from "./daemon.mjs";

const VIEW = [58, 27, 64, 52];
/** The picture is taken after so many steps. */
const STEPS = 170;

const daemon = await Daemon.start();
const browser = await launchBrowser();
try {
  await daemon.call("/riverlands", "PATCH", {
    edits: [
      { op: "place", id: "keep", rect: [97, 69, 5, 4] },
      { op: "place", id: "gate", rect: [93, 62, 3, 1], open_to: [0], blocks: ["ground"] },
    ],
  });
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  await page.goto(`${daemon.url}#map=riverlands&query=army&targets=true&view=${VIEW}`);
  await page.getByText("No units").waitFor();
  const stage = await page.locator("#overlay").boundingBox();
  if (!stage) throw new Error("the map is not on the page");
  const scale = Math.min(stage.width / VIEW[2], stage.height / VIEW[3]);
  /** @param {number} x
   * @param {number} y
   * @returns {[number, number]} */
  const pixel = (x, y) => [
    stage.x + stage.width / 2 + (x - VIEW[0] - VIEW[2] / 2) * scale,
    stage.y + stage.height / 2 + (y - VIEW[1] - VIEW[3] / 2) * scale,
  ];

  await page.getByRole("radio", { name: "Units" }).check();
  for (const { team, size, count, x, y } of [
    { team: "1", size: "medium", count: 14, x: 107, y: 74 },
    { team: "1", size: "small", count: 40, x: 88, y: 69 },
    { team: "0", size: "small", count: 130, x: 73, y: 37 },
    { team: "0", size: "medium", count: 36, x: 65, y: 34 },
    { team: "0", size: "large", count: 6, x: 58, y: 32 },
  ]) {
    await page.getByLabel("Your team").selectOption(team);
    await page.getByRole("combobox", { name: "Size" }).selectOption(size);
    await page.getByLabel("Units in a squad").fill(String(count));
    await page.mouse.click(...pixel(x, y));
  }
  await page.getByRole("radio", { name: "Aim" }).check();
  await page.mouse.move(...pixel(81, 46));
  await page.mouse.down();
  await page.mouse.move(...pixel(50, 26));
  await page.mouse.up();

  let steps = 0;
  await page.mouse.click(...pixel(99, 71));
  await page.mouse.move(...pixel(70, 70));
  await page.mouse.down();
  await page.mouse.move(...pixel(72, 72));
  await page.mouse.up();
  await page.waitForResponse((reply) => reply.url().endsWith("/batch") && ++steps >= STEPS, {
    timeout: 120000,
  });
  await page.screenshot({ path: process.argv[2] });
} finally {
  await browser.close();
  await daemon.stop();
}
