// What logging costs a check, and what a readout of a million rows costs.
import assert from "node:assert/strict";
import { appendFileSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { distFile } from "../../src/install.ts";
import { flushLogs, logEvent, logPhase } from "../../src/log/log.ts";
import { takeReadout } from "../../src/monitor/readout.ts";
import { statePath } from "../../src/platform/state.ts";
import { read, ScriptedModel } from "../support/model.ts";
import { RpcPi } from "../support/pi.ts";
import { scratchFolder, useScratchHome } from "../support/scratch.ts";
import { measureCommand } from "./process-memory.ts";
import { median, milliseconds, type Row } from "./report.ts";
import { rxjsEditors, rxjsProject } from "./support/edit-projects.ts";

const ROWS = 1_000_000;
const BATCH = 10_000;
const EDIT_ROUNDS = 5;

export async function run(): Promise<Row[]> {
  return [...(await realSession()), ...(await millionRows())];
}

/** The rows of a real session's edits are logged again, and timed against its checks. */
async function realSession(): Promise<Row[]> {
  const home = useScratchHome();
  const model = await ScriptedModel.serve(home);
  const pi = await RpcPi.start({ cwd: rxjsProject(), home, env: { PI_HUB_TRUST: "1" } });
  const [editor] = rxjsEditors().bodies;
  const edits = editor();
  model.script(read(edits[0].args.path), ...edits, "Warm.");
  await pi.prompt("warm up");
  const since = new Date().toISOString();
  model.script(...Array.from({ length: 2 * EDIT_ROUNDS }, editor).flat(), "Done.");
  await pi.prompt("edit");
  await pi.close();
  model.close();

  const { parts } = (await takeReadout({})).readout;
  const bounds = parts[2].blocks[0].rows?.map(([phase, , p50, bound]) => `${phase} ${p50} of ${bound} ms`) ?? [];
  const rows = ["latency.log", "extension.log"]
    .flatMap((name) => readFileSync(statePath("logs", name), "utf8").trim().split("\n"))
    .map((line) => JSON.parse(line))
    .filter(({ ts }) => ts >= since);
  const checks = rows.filter(({ phase }) => phase === "edit_checked").map(({ durationMs }) => durationMs);
  const replays = Array.from({ length: 9 }, () => {
    const started = performance.now();
    for (const { type, phase, durationMs, metadata } of rows) {
      if (phase) logPhase(phase, durationMs, metadata);
      else logEvent(type, metadata);
    }
    flushLogs();
    return (performance.now() - started) / checks.length;
  });
  const share = median(replays) / median(checks);
  return [
    {
      name: `logging one check's ${Math.round(rows.length / checks.length)} rows, with the write`,
      measured: `${median(replays).toFixed(3)} ms`,
      against: `the check ${milliseconds(median(checks))}: ${(100 * share).toFixed(2)}%`,
      target: "under 1%",
      met: share < 0.01,
    },
    {
      name: "bounds reached at p50 in that session",
      measured: bounds.join("; ") || "none",
      target: "none",
      met: bounds.length === 0,
    },
  ];
}

async function millionRows(): Promise<Row[]> {
  const folder = scratchFolder();
  const file = join(folder, "latency.log");
  const metadata = { budgetMs: 2000, setting: "checks.waitMs", awaitedBy: "an edit's result", outcome: "checked" };
  for (let done = 0; done < ROWS; done += BATCH) {
    const batch = Array.from({ length: BATCH }, (_, offset) => {
      const index = done + offset;
      const ts = new Date(Date.now() - ROWS + index).toISOString();
      const durationMs = ((index * 7919) % 9973) / 10;
      return `${JSON.stringify({ pid: 7, ts, type: "phase", phase: `check:${index % 40}`, durationMs, metadata })}\n`;
    });
    appendFileSync(file, batch.join(""));
  }
  const command = [process.execPath, distFile("cli.cjs"), "monitor", "--logs", folder];
  const { ms, cpuMs, bytes } = await measureCommand(command, folder, process.env);
  assert.match(readFileSync(join(folder, "MONITOR.md"), "utf8"), /\| rows \| 1000000 \|/);
  const name = `a readout of a million rows (${Math.round(statSync(file).size / 2 ** 20)} MB)`;
  return [
    { name, measured: `${milliseconds(ms)}; CPU ${milliseconds(cpuMs)}`, target: "under 5 s", met: ms < 5000 },
    {
      name: "its peak memory",
      measured: `${Math.round(bytes / 2 ** 20)} MB`,
      target: "under 200 MB",
      met: bytes < 200 * 2 ** 20,
    },
  ];
}
