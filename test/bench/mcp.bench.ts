// What MCP adds to a call, and how soon a new server answers.

import { cpSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { distFile } from "../../src/install.ts";
import { HubClient } from "../../src/protocol/client.ts";
import { CURRENT_REVISION, startHttpMcp, startMcp } from "../support/mcp.ts";
import { scratchFolder, useScratchHome } from "../support/scratch.ts";
import { corpusFolder } from "./corpora.ts";
import { treeCpuMs } from "./process-memory.ts";
import { median, milliseconds, type Row } from "./report.ts";

const TARGET = { addedMs: 3, firstAnswerMs: 500 };
const ROUNDS = { warmUp: 200, calls: 300, starts: 5 };
const QUERIES = { rxjs: "switchMap inner subscription", django: "csrf token middleware", go: "http server shutdown" };

export async function run(): Promise<Row[]> {
  const folders = Object.keys(QUERIES).map((name) => [name, corpusFolder(name)]);
  useScratchHome();
  const rows = [];
  for (const [name, folder] of folders) {
    const root = join(scratchFolder(), name);
    cpSync(folder, root, { recursive: true });
    await execa(process.execPath, [distFile("cli.cjs"), "index"], { cwd: root });
    const params = { query: QUERIES[name] };
    if (name !== "go") rows.push(...(await addedTime(name, root, params)));
    rows.push(...(await firstAnswer(name, root, params)));
  }
  return rows;
}

/** The ways take turns, so that noise falls on all alike. The times include the SDK's client. */
async function addedTime(corpus: string, root: string, params: object): Promise<Row[]> {
  const hub = new HubClient({ cwd: root, mode: "print" });
  const server = await startHttpMcp(root);
  const headers = { "x-pi-hub-project": root };
  const clients = {
    stdio: await startMcp(root),
    "HTTP with a session": await server.connect(headers),
    "HTTP, current revision": await server.connect(headers, CURRENT_REVISION),
  };
  const ways = [() => hub.call("source/query", params), ...Object.values(clients).map((mcp) => () => ask(mcp, params))];
  const samples = ways.map(() => []);
  for (let round = -ROUNDS.warmUp; round < ROUNDS.calls; round++) {
    for (const [at, way] of ways.entries()) {
      const started = performance.now();
      await way();
      if (round >= 0) samples[at].push(performance.now() - started);
    }
  }
  await Promise.all(Object.values(clients).map((mcp) => mcp.close()));
  await Promise.all([hub.close(), server.close()]);
  const [inHub, ...overMcp] = samples.map(median);
  return Object.keys(clients).map((way, at) => ({
    name: `${corpus}: source_query over ${way}`,
    measured: milliseconds(overMcp[at]),
    against: `${milliseconds(inHub)} asking the hub, so ${milliseconds(overMcp[at] - inHub)} added`,
    target: `under ${TARGET.addedMs} ms added`,
    met: overMcp[at] - inHub < TARGET.addedMs,
  }));
}

async function firstAnswer(corpus: string, root: string, params: object): Promise<Row[]> {
  const ways = {
    stdio: async () => [await startMcp(root)],
    async HTTP() {
      const server = await startHttpMcp(root);
      return [await server.connect({ "x-pi-hub-project": root }), server];
    },
  };
  const rows = [];
  for (const [way, start] of Object.entries(ways)) {
    const [samples, cpu, bare] = [[], [], []];
    for (let round = 0; round < ROUNDS.starts; round++) {
      let started = performance.now();
      const [mcp, server] = await start();
      await ask(mcp, params);
      samples.push(performance.now() - started);
      cpu.push(treeCpuMs((server ?? mcp).pid));
      await mcp.close();
      await server?.close();
      started = performance.now();
      await execa(process.execPath, ["--eval", ""]);
      bare.push(performance.now() - started);
    }
    rows.push({
      name: `${corpus}: process start to first answer over ${way}, warm index`,
      measured: `${milliseconds(median(samples))} (CPU of all its processes: ${milliseconds(median(cpu))})`,
      against: `${milliseconds(median(bare))} for an empty Node process`,
      target: `under ${TARGET.firstAnswerMs} ms`,
      met: median(samples) < TARGET.firstAnswerMs,
    });
  }
  return rows;
}

async function ask(mcp, params: object) {
  const { data, text } = await mcp.call("source_query", params);
  if (!(data.evidence?.length > 0)) throw new Error(`The query found nothing: ${text}`);
}
