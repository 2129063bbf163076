// Every kind of request through each way in, with a window open: on a small project, and on one that nothing was tuned to.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { distFile } from "../../src/install.ts";
import { TOOLS } from "../../src/tools/all.ts";
import { eventually } from "../support/eventually.ts";
import { startMcp } from "../support/mcp.ts";
import { scratchFolder, useScratchHome } from "../support/scratch.ts";
import { lockfilesIn, WireClient } from "../support/wire.ts";
import { openWorkbench } from "../support/workbench.ts";
import { npmFiles } from "./corpora.ts";
import { median, milliseconds, type Row } from "./report.ts";
import { rxjsProject } from "./support/edit-projects.ts";
import { startToolTimer } from "./tool-timer.ts";

const ROUNDS = 7;

export async function run(): Promise<Row[]> {
  return [
    ...(await measure("rxjs", rxjsProject(), "src/internal/util/arrRemove.ts", "arrRemove", "retry after an error")),
    ...(await measure("three", threeProject(), "src/math/MathUtils.js", "smoothstep", "ray hits a bounding box")),
  ];
}

function threeProject() {
  const compilerOptions = { module: "nodenext", target: "esnext", paths: { three: ["./src/Three.js"] } };
  const project = scratchFolder({
    "package.json": '{"type": "module"}',
    "jsconfig.json": JSON.stringify({ compilerOptions, exclude: ["examples/jsm/libs"] }),
  });
  const files = npmFiles("three", "three@0.188.0");
  for (const folder of ["src", "examples/jsm"]) cpSync(join(files, folder), join(project, folder), { recursive: true });
  return project;
}

async function measure(project: string, cwd: string, path: string, symbol: string, query: string): Promise<Row[]> {
  const requests: [tool: string, args: object, command?: string[]][] = [
    ["source_query", { query }, ["query", query]],
    ["source_read", { path, intent: symbol }],
    ["source_span", { path, startLine: 1, endLine: 10 }],
    ["source_index", {}, ["index"]],
    ["diagnostics", { paths: [path] }, ["check", path]],
    ["navigate", { to: "references", path, symbol }],
    ["refactor_rename", { path, symbol, name: "renamed", preview: true }],
    ["review_architecture", {}],
  ];
  const home = useScratchHome();
  const workbench = await openWorkbench(cwd, home, { "piHub.registerWithPi": false });
  await workbench.openFile(path);
  const hub = await eventually(() => WireClient.join(lockfilesIn(home)[0], cwd));
  const [pi, mcp] = [await startToolTimer(cwd, home), await startMcp(cwd)];
  const timeOf = async (work: () => Promise<unknown>) => {
    const started = performance.now();
    await work();
    return performance.now() - started;
  };
  const typical = async (time: () => Promise<number>) => {
    const times = [];
    for (let round = 0; round < ROUNDS; round++) times.push(await time());
    return milliseconds(median(times));
  };
  const askMcp = async (name: string, args: object) => {
    const { isError, text } = await mcp.call(name, args);
    assert.ok(!isError, text);
  };
  const runCommand = async (words: string[]) => {
    const { exitCode, stderr } = await execa(process.execPath, [distFile("cli.cjs"), ...words], { cwd, reject: false });
    assert.ok(exitCode === 0 || words[0] === "check", stderr);
  };

  try {
    await pi.call("load_tools", { group: "analysis" });
    const rows: Row[] = [];
    // All of them first, so that nothing is still starting while another is timed.
    const firsts = [];
    for (const [name, args] of requests) firsts.push(await timeOf(() => askMcp(name, args)));
    for (const [name, args, command] of requests) {
      const tool = TOOLS.find((each) => each.name === name);
      const editor = await typical(() => timeOf(() => tool.run(hub, args)));
      const ways = [
        `Pi ${await typical(async () => (await pi.call(name, args)).ms)}`,
        `MCP ${await typical(() => timeOf(() => askMcp(name, args)))}`,
        ...(command ? [`command line ${await typical(() => timeOf(() => runCommand(command)))}`] : []),
      ];
      const against = `the editor's hub ${editor}; the first call ${milliseconds(firsts.shift())}`;
      rows.push({ name: `${project}: ${name}`, measured: ways.join(", "), against });
    }
    return rows;
  } finally {
    await Promise.all([pi.close(), mcp.close(), hub.close()]);
    await workbench.close();
  }
}
