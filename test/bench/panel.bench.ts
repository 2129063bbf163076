// The panel in a real editor with 50,000 problems and 30,000 files: its first paint, and its frames under the user's hand.
import { setTimeout as sleep } from "node:timers/promises";
import { showView } from "../support/panel.ts";
import { scratchFolder } from "../support/scratch.ts";
import { openWorkbench, type Workbench } from "../support/workbench.ts";
import { median, milliseconds, percentile, type Row } from "./report.ts";

const FILES = 30_000;
const PROBLEM_FILES = 2500;
const PROBLEMS_PER_FILE = 20;
const BUILD_TIMEOUT_MS = 300_000;

const pathOf = (index: number) => `area${index % 30}/part${index % 600}/file${index}.py`;

/** Publishes the problems, as a language server would. */
const PUBLISHER = {
  "package.json": JSON.stringify({
    name: "publisher",
    publisher: "bench",
    version: "1.0.0",
    engines: { vscode: "^1.99.0" },
    main: "main.js",
    activationEvents: ["onStartupFinished"],
  }),
  "main.js": `const vscode = require("vscode");
const pathOf = ${pathOf};
exports.activate = () => vscode.languages.createDiagnosticCollection().set(
  Array.from({ length: ${PROBLEM_FILES} }, (_, file) => [
    vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, pathOf(file)),
    Array.from({ length: ${PROBLEMS_PER_FILE} }, (_, line) => Object.assign(
      new vscode.Diagnostic(new vscode.Range(line, 0, line, 3), "Argument of type Item" + file + " is not assignable to parameter " + line, line % 3),
      { source: "tool" + (line % 4), code: 2300 + line },
    )),
  ]));`,
};

export async function run(): Promise<Row[]> {
  const files = Array.from({ length: FILES }, (_, index) => [
    pathOf(index),
    `def work${index}():\n    return ${index}\n`,
  ]);
  const folder = scratchFolder(Object.fromEntries(files));
  const workbench = await openWorkbench(
    folder,
    scratchFolder(),
    { "piHub.registerWithPi": false },
    scratchFolder(PUBLISHER),
  );
  try {
    await workbench.page.addInitScript(notePaints);
    await workbench.run("Pi: Show Panel");
    const problems = await measure(workbench, "50,000 problems", /^50,000 problems/, "Filter problems", "item12");
    await showView(workbench, "Index", "Files");
    return [...problems, ...(await measure(workbench, "30,000 files", /^30,000 files/, "Filter files", "file12"))];
  } finally {
    await workbench.close();
  }
}

async function measure(workbench: Workbench, what: string, whole: RegExp, box: string, typed: string): Promise<Row[]> {
  const { panel, page } = workbench;
  const body = panel.locator("body");
  const untilWhole = () => panel.getByText(whole).waitFor({ timeout: BUILD_TIMEOUT_MS });
  await untilWhole();
  const paints = [];
  for (let round = 0; round < 5; round++) {
    await workbench.run("View: Show Explorer");
    await page.locator("iframe.webview").waitFor({ state: "detached" });
    await workbench.run("Pi: Show Panel");
    await untilWhole();
    await panel.locator(".progress").waitFor({ state: "detached" });
    await sleep(200);
    paints.push(await body.evaluate(() => window.paints));
  }
  const [frame, rows, all] = ["frame", "rows", "all"].map((key) => median(paints.map((paint) => paint[key])));

  // The first letter passes everything, so the longest list is the one that scrolls.
  await panel.getByLabel(box).click();
  await body.evaluate(recordFrames);
  await page.keyboard.type(typed, { delay: 120 });
  for (const _ of typed.slice(1)) await page.keyboard.press("Backspace", { delay: 120 });
  const filtering = await body.evaluate(() => window.frameTimes.splice(0));
  await panel.getByRole("tree").hover();
  await body.evaluate(() => window.frameTimes.splice(0));
  for (let step = 0; step < 100; step++)
    await Promise.all([page.mouse.wheel(0, step % 10 === 0 ? 50_000 : 400), sleep(16)]);
  const scrolling = await body.evaluate(() => window.frameTimes.splice(0));
  const frames = (action: string, times: number[]): Row => ({
    name: `${what}, the longest frame while ${action}`,
    measured: `${milliseconds(Math.max(...times))}; p95 ${milliseconds(percentile(times, 0.95))} of ${times.length}`,
    target: "at most 50 ms",
    met: Math.max(...times) <= 50,
  });
  return [
    {
      name: `${what}, first paint`,
      measured: `${milliseconds(frame)}; first rows ${milliseconds(rows)}; all ${milliseconds(all)}`,
      target: "under 200 ms",
      met: frame < 200,
    },
    frames("filtering", filtering),
    frames("scrolling", scrolling),
  ];
}

/** Runs in each new frame. Times count from when the editor made the frame, and end once the paint is done. */
function notePaints() {
  if (window.parent === window.parent.parent) return;
  const stages = { frame: '[role="tablist"]', rows: ".row", all: "main:not(:has(.progress)) .row" };
  window.paints = {};
  const onFrame = () => {
    for (const [stage, selector] of Object.entries(stages)) {
      if (!document.querySelector(selector) || window.frameElement?.id !== "active-frame") continue;
      setTimeout(() => {
        window.paints[stage] ??= performance.now();
      });
    }
    if (!window.paints.all) requestAnimationFrame(onFrame);
  };
  requestAnimationFrame(onFrame);
}

function recordFrames() {
  window.frameTimes = [];
  let last = performance.now();
  const onFrame = () => {
    const now = performance.now();
    window.frameTimes.push(now - last);
    last = now;
    requestAnimationFrame(onFrame);
  };
  requestAnimationFrame(onFrame);
}
