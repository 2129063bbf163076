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
    paints.push(await body.evaluate(paintTimes));
  }
  const [frame, rows, all] = ["frame", "rows", "all"].map((key) => median(paints.map((paint) => paint[key])));

  await panel.getByLabel(box).click();
  await body.evaluate(recordFrames);
  // The first letter stays and passes everything, so that the longest list is the one that scrolls.
  const keys = [...typed, ...Array(typed.length - 1).fill("Backspace")];
  const filtering = await frames(
    workbench,
    `${what}, the longest frame while filtering`,
    keys.map((key) => () => page.keyboard.press(key, { delay: 150 })),
  );
  await panel.getByRole("tree").hover();
  const turns = Array.from(
    { length: 60 },
    (_, step) => () => Promise.all([page.mouse.wheel(0, step % 10 === 0 ? 50_000 : 400), sleep(16)]),
  );
  const scrolling = await frames(workbench, `${what}, the longest frame while scrolling`, turns);
  return [
    {
      name: `${what}, first paint`,
      measured: `${milliseconds(frame)}; first rows ${milliseconds(rows)}; all within ${milliseconds(all)}`,
      target: "under 200 ms",
      met: frame < 200,
    },
    filtering,
    scrolling,
  ];
}

/** On a busy machine frames are late whatever the page does, so the main thread's CPU time is given too. */
async function frames({ page, panel }: Workbench, name: string, steps: (() => Promise<unknown>)[]): Promise<Row> {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const cpuMs = async () =>
    1000 * (await devtools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration").value;
  const takeFrames = () => panel.locator("body").evaluate(() => window.frameTimes.splice(0));
  await takeFrames();
  const costs = [];
  for (const step of steps) {
    const before = await cpuMs();
    await step();
    costs.push((await cpuMs()) - before);
  }
  const times = await takeFrames();
  await devtools.detach();
  const longest = Math.max(...times);
  return {
    name,
    measured: `${milliseconds(longest)}; p95 ${milliseconds(percentile(times, 0.95))}; CPU of a step ${milliseconds(median(costs))}, at most ${milliseconds(Math.max(...costs))}`,
    target: "at most 50 ms",
    met: longest <= 50,
  };
}

/** From when the editor made the page's frame. `all` includes the time that it took us to notice. */
function paintTimes() {
  const timeOf = (name: string) => performance.getEntriesByName(name)[0]?.startTime ?? Number.NaN;
  return { frame: timeOf("first-contentful-paint"), rows: timeOf("rows-painted"), all: performance.now() };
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
