import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

/** Starts the system's Chromium, which calls nothing but the pages that it is given. */
export function launchBrowser() {
  const find = () => execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({
    executablePath: process.env.CHROMIUM || find(),
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"],
  });
}
