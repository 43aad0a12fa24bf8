import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

/** @param {string} program */
export const pathOf = (program) =>
  execFileSync("sh", ["-c", `command -v ${program}`], { encoding: "utf8" }).trim();

/** Starts the system's Chromium, which calls nothing but the pages that it is given. */
export function launchBrowser() {
  return chromium.launch({
    executablePath: process.env.CHROMIUM || pathOf("chromium"),
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"],
  });
}
