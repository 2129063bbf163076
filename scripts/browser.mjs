import { existsSync } from "node:fs";
import { join } from "node:path";
import which from "which";
import { provision, ROOT, run } from "./toolbox.mjs";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge"];

/** The browser that shows code-server to the tests: an installed one, else Debian's, else Playwright's own. */
export async function findBrowser() {
  const installed = () => NAMES.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  if (!installed() && process.getuid?.() === 0 && existsSync("/etc/debian_version")) {
    run("apt-get", ["update", "-qq"]);
    run("apt-get", ["install", "-y", "-qq", "chromium"]);
  }
  if (installed()) return installed();
  process.env.PLAYWRIGHT_BROWSERS_PATH = provision("browser", "chromium", (folder) => {
    const env = { ...process.env, PLAYWRIGHT_BROWSERS_PATH: folder };
    run(process.execPath, [join(ROOT, "node_modules", "playwright-core", "cli.js"), "install", "chromium"], { env });
  });
  return (await import("playwright-core")).chromium.executablePath();
}
