/* picture.mjs FILE: draws the README's screenshot. */
import { launchBrowser } from "./browser.mjs";
import { Daemon } from "./daemon.mjs";

const daemon = await Daemon.start();
const browser = await launchBrowser();
try {
  await daemon.call("/demo", "PATCH", {
    edits: [{ op: "place", id: "barracks", rect: [5, 4, 2, 2] }],
  });
  const page = await browser.newPage({ viewport: { width: 1200, height: 680 } });
  await page.goto(`${daemon.url}#map=demo&query=path&from=500,200&to=1024,352`);
  await page.getByText("Path found").waitFor();
  await page.waitForTimeout(1000);
  /* The first request on a map also builds its tables. */
  await page.keyboard.press("ArrowLeft");
  await page.waitForTimeout(1000);
  await page.screenshot({ path: process.argv[2] });
} finally {
  await browser.close();
  await daemon.stop();
}
