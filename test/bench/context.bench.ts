// How soon a selection reaches a client, how long the extension takes to activate and holds up its host, and what
// it adds to Pi's start.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { eventually } from "../support/eventually.ts";
import { runInExtensionHost } from "../support/extension-host.ts";
import { ScriptedModel } from "../support/model.ts";
import { RpcPi, THIS_PACKAGE } from "../support/pi.ts";
import { sampleProject } from "../support/sample.ts";
import { scratchFolder, useScratchHome, writeFiles } from "../support/scratch.ts";
import { serveFolders } from "../support/window.ts";
import { lockfilesIn, WireClient } from "../support/wire.ts";
import { openWorkbench } from "../support/workbench.ts";
import { median, milliseconds, percentile, type Row } from "./report.ts";

const ACTIVATIONS = 5;
const STARTS = 41;

export async function run(): Promise<Row[]> {
  return [await selectionLatency(), await activation(), ...(await stalls()), await piStart()];
}

async function selectionLatency(): Promise<Row> {
  const [home, folder] = [scratchFolder(), scratchFolder({ "lines.txt": "a line of text\n".repeat(1000) })];
  const env = { BENCH_FOLDER: scratchFolder() };
  const editor = runInExtensionHost(join(import.meta.dirname, "support", "selecting.ts"), {
    folders: [folder],
    home,
    env,
  });
  const client = await eventually(() => WireClient.join(lockfilesIn(home)[0], folder), 120_000);
  const arrivals: [line: number, at: number][] = [];
  client.socket.on("message", (frame) => {
    const at = Number(process.hrtime.bigint()) / 1e6;
    arrivals.push([JSON.parse(String(frame)).params?.spans[0]?.range.end.line, at]);
  });
  writeFiles(env.BENCH_FOLDER, { connected: "" });
  await editor;
  const events = JSON.parse(readFileSync(join(env.BENCH_FOLDER, "events.json"), "utf8"));
  // A coalesced change counts until the event that holds it, or a later one, arrives.
  const delays = events.map(([line, at]) => Math.max(0, arrivals.find(([arrived]) => arrived >= line)[1] - at));
  const p95 = percentile(delays, 0.95);
  const measured = `p95 ${milliseconds(p95)}, median ${milliseconds(median(delays))}`;
  return {
    name: "selection to client, from the editor's own event",
    measured,
    target: "p95 under 30 ms",
    met: p95 < 30,
  };
}

async function activation(): Promise<Row> {
  const home = scratchFolder();
  const workbench = await openWorkbench(sampleProject(), home);
  const logged = () =>
    readFileSync(join(home, ".pi", "hub", "logs", "latency.log"), "utf8")
      .split("\n")
      .flatMap((row) => (row.includes('"activation"') ? [JSON.parse(row).durationMs] : []));
  try {
    for (let count = 1; count <= ACTIVATIONS; count++) {
      await eventually(() => assert.equal(logged().length, count), 120_000);
      if (count < ACTIVATIONS) await workbench.page.reload();
    }
  } finally {
    await workbench.close();
  }
  const time = median(logged());
  return {
    name: "activation, from loading our code to the lockfile",
    measured: milliseconds(time),
    target: "under 100 ms",
    met: time < 100,
  };
}

async function stalls(): Promise<Row[]> {
  const env = { BENCH_FOLDER: scratchFolder() };
  const entry = join(import.meta.dirname, "support", "straining.ts");
  await runInExtensionHost(entry, { folders: [scratchFolder()], home: scratchFolder(), env });
  const longest: Record<string, number> = JSON.parse(readFileSync(join(env.BENCH_FOLDER, "stalls.json"), "utf8"));
  return Object.entries(longest).map(([name, time]) => ({
    name: `the extension host's longest stall, ${name}`,
    measured: milliseconds(time),
    target: "at most 50 ms",
    met: time <= 50,
  }));
}

async function piStart(): Promise<Row> {
  const [home, cwd] = [useScratchHome(), sampleProject()];
  const model = await ScriptedModel.serve(home);
  const window = await serveFolders([cwd]);
  const times = { bare: [], ours: [] };
  for (let round = 0; round < STARTS; round++) {
    for (const [name, args] of Object.entries({ bare: [], ours: THIS_PACKAGE })) {
      const started = performance.now();
      const pi = await RpcPi.start({ cwd, home, args });
      times[name].push(performance.now() - started);
      await pi.close();
    }
  }
  await window.close();
  model.close();
  const [bare, ours] = [median(times.bare), median(times.ours)];
  return {
    name: "Pi's start, to its first answer in RPC mode",
    measured: milliseconds(ours),
    against: `Pi with no extension ${milliseconds(bare)}: ${((ours / bare - 1) * 100).toFixed(1)}% more`,
    target: "under 10% more",
    met: ours < bare * 1.1,
  };
}
