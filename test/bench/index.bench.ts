// The source index beside codegraph, on copies of the four corpora, and its growth up to ten times Django.
//   PI_HUB_CORPORA  some of rxjs, django, effect, go and growth, with commas between
import { appendFileSync, cpSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { npmPackages } from "../../scripts/toolbox.mjs";
import { distFile } from "../../src/install.ts";
import { SettingsStore } from "../../src/settings/store.ts";
import { SourceIndex } from "../../src/source/source-index.ts";
import { startMcp } from "../support/mcp.ts";
import { homeEnvironment, scratchFolder, useScratchHome } from "../support/scratch.ts";
import { type CorpusName, corpusFolder } from "./corpora.ts";
import { measureCommand, residentBytes, totalBytes } from "./process-memory.ts";
import { median, milliseconds, type Row } from "./report.ts";

const INDEX = [process.execPath, distFile("cli.cjs"), "index"];
// Read at once, because a scratch home has none of our variables.
const CHOSEN = process.env.PI_HUB_CORPORA?.split(",");
const SAMPLES = 5;

const CASES = {
  rxjs: {
    coldRuns: 5,
    coldTarget: 2,
    edited: "internal/Observable.ts",
    queries:
      "retry with a delay; Subscription; how are errors reported; merge inner observables; schedule on an animation frame",
  },
  django: {
    coldRuns: 3,
    coldTarget: 3,
    edited: "http/request.py",
    queries:
      "check the csrf token; QuerySet; how are urls resolved; hash a password; apply a migration to the database",
  },
  effect: {
    coldRuns: 1,
    coldTarget: 3,
    memoryTarget: 0.5,
    edited: "Duration.ts",
    queries:
      "retry with a schedule; Fiber; how is a scope closed; decode a union schema; bounded queue with back pressure",
  },
  go: {
    coldRuns: 1,
    coldTarget: 3,
    memoryTarget: 0.5,
    edited: "net/http/cookie.go",
    queries:
      "follow http redirects; WaitGroup; how are goroutines scheduled; parse a certificate; decode json into a struct",
  },
};

export async function run(): Promise<Row[]> {
  useScratchHome();
  const rows: Row[] = [];
  for (const name of CHOSEN ?? [...Object.keys(CASES), "growth"]) {
    rows.push(...(await (name === "growth" ? growth() : compare(name))));
  }
  return rows;
}

async function compare(name: CorpusName): Promise<Row[]> {
  const { coldRuns, coldTarget, memoryTarget, edited, queries } = CASES[name];
  const [folder, peerFolder] = [copyOf(name), copyOf(name)];
  const codegraph = codegraphCommand();
  let env: NodeJS.ProcessEnv;
  const [cold, peerCold] = [[], []];
  for (let run = 0; run < coldRuns; run++) {
    env = { ...homeEnvironment(scratchFolder()), CODEGRAPH_NO_DAEMON: "1" };
    rmSync(join(peerFolder, ".codegraph"), { recursive: true, force: true });
    cold.push(await measureCommand(INDEX, folder, env));
    peerCold.push(await measureCommand([codegraph, "init"], peerFolder, env));
  }
  const coldMs = median(cold.map(({ ms }) => ms));
  const reopenMs = await typically(() => measureCommand(INDEX, folder, env));
  const syncMs = await typically((sample) => {
    addFunction(join(peerFolder, edited), sample);
    return measureCommand([codegraph, "sync"], peerFolder, env);
  });

  const peer = await startMcp(peerFolder, env, [codegraph, "serve", "--mcp"]);
  const exploreMs = await queryTime(peer, "codegraph_explore", queries);
  await peer.close();
  const server = await startMcp(folder, env);
  const queryMs = await queryTime(server, "source_query", queries);
  const spanMs = await typically(() =>
    timeOf(() => server.call("source_span", { path: edited, startLine: 1, endLine: 1 })),
  );
  const editMs = await typically((sample) => timeUntilFound(server, join(folder, edited), sample));
  await server.close();
  const hubRow = await askAsTheChecksDo(name, folder, edited);
  for (const copy of [folder, peerFolder]) rmSync(copy, { recursive: true });

  const [cpuMs, peerCpuMs] = [cold, peerCold].map((runs) => median(runs.map((run) => run.cpuMs)));
  const [bytes, peerBytes] = [cold, peerCold].map((runs) => median(runs.map((run) => run.bytes)));
  return [
    fasterRow(`${name}: cold \`pi-hub index\``, coldMs, "init", median(peerCold.map(({ ms }) => ms)), coldTarget),
    {
      name: `${name}: its CPU time`,
      measured: milliseconds(cpuMs),
      against: `codegraph ${milliseconds(peerCpuMs)}: ${(peerCpuMs / cpuMs).toFixed(1)} x`,
    },
    {
      name: `${name}: its peak memory, all processes`,
      measured: megabytes(bytes),
      against: `codegraph ${megabytes(peerBytes)}: ${(bytes / peerBytes).toFixed(2)}`,
      ...(memoryTarget && { target: `${memoryTarget}`, met: bytes / peerBytes <= memoryTarget }),
    },
    {
      name: `${name}: \`pi-hub index\` again, unchanged`,
      measured: milliseconds(reopenMs),
      against: `cold: ${(reopenMs / coldMs).toFixed(2)}`,
      target: "0.1",
      met: reopenMs / coldMs < 0.1,
    },
    fasterRow(`${name}: from a write to its being found`, editMs, "sync", syncMs, 10),
    fasterRow(`${name}: \`source_query\` over MCP`, queryMs, "explore", exploreMs, 20),
    { name: `${name}: one line by \`source_span\`, which is the round trip alone`, measured: milliseconds(spanMs) },
    hubRow,
  ];
}

/** What the checks ask around each shell command and edit, and what a reopened index holds before it parses anything. */
async function askAsTheChecksDo(name: string, root: string, edited: string): Promise<Row> {
  const open = () => new SourceIndex({ root, settings: new SettingsStore({ agentDir: scratchFolder() }), notify() {} });
  const builder = open();
  await builder.answer("source/index", {}, { cwd: root, sessionId: "" }).finally(() => builder.dispose());
  const index = open();
  const time = (work: () => Promise<unknown>) => typically(() => timeOf(work));
  const importersMs = await time(() => index.importersOf([join(root, edited)]));
  const bytes = totalBytes(residentBytes(index.pid));
  const changesMs = await time(async () => index.changesSince(await index.markChanges()));
  await index.dispose();
  return {
    name: `${name}: importers; a mark and its changes; the idle child`,
    measured: [milliseconds(importersMs), milliseconds(changesMs), megabytes(bytes)].join("; "),
  };
}

/** Time and memory for each further copy of Django, which stay level if growth is linear. */
async function growth(): Promise<Row[]> {
  const folder = scratchFolder();
  const rows: Row[] = [];
  let [copies, first] = [0, undefined];
  for (const size of [1, 2, 5, 10]) {
    while (copies < size) cpSync(corpusFolder("django"), join(folder, `copy${copies++}`), { recursive: true });
    const env = homeEnvironment(scratchFolder());
    const cold = await measureCommand(INDEX, folder, env);
    const server = await startMcp(folder, env);
    const queryMs = await queryTime(server, "source_query", CASES.django.queries);
    const editMs = await typically((sample) =>
      timeUntilFound(server, join(folder, "copy0", CASES.django.edited), `${size}x${sample}`),
    );
    await server.close();
    first ??= cold;
    const [time, memory] = [cold.cpuMs / first.cpuMs, cold.bytes / first.bytes];
    rows.push({
      name: `${size} x django: cold, peak memory, query, write to found`,
      measured: [milliseconds(cold.ms), megabytes(cold.bytes), milliseconds(queryMs), milliseconds(editMs)].join(", "),
      against: `1 x: CPU time ${time.toFixed(1)}, memory ${memory.toFixed(1)}`,
      ...(size > 1 && { target: `at most ${size}`, met: Math.max(time, memory) <= size }),
    });
  }
  return rows;
}

/** Go's corpus is its standard library, without the compiler, test data and vendored code. */
function copyOf(name: CorpusName) {
  const [source, copy] = [corpusFolder(name), scratchFolder()];
  const filter = (path: string) => name !== "go" || !/^cmd$|(^|[\\/])(testdata|vendor)$/.test(relative(source, path));
  cpSync(source, copy, { recursive: true, filter });
  return copy;
}

/** Its own launcher, without the npm shim that would add the start of another Node. */
function codegraphCommand() {
  const packages = join(npmPackages("codegraph", ["@colbymchenry/codegraph@1.6.1"]), "node_modules", "@colbymchenry");
  return join(packages, `codegraph-${process.platform}-${process.arch}`, "bin", "codegraph");
}

/** The median over all the queries, each asked once to warm up and then several times. */
async function queryTime(server, tool: string, queries: string) {
  const times = [];
  for (let round = 0; round <= SAMPLES; round++) {
    for (const query of queries.split("; ")) {
      const started = performance.now();
      const { isError, text } = await server.call(tool, { query });
      if (isError) throw new Error(text);
      if (round > 0) times.push(performance.now() - started);
    }
  }
  return median(times);
}

async function timeUntilFound(server, file: string, sample) {
  const name = addFunction(file, sample);
  const started = performance.now();
  const { data } = await server.call("source_query", { query: name });
  if (data.evidence[0]?.symbol !== name) throw new Error(`${name} was not found straight after the write.`);
  return { ms: performance.now() - started };
}

function addFunction(file: string, sample) {
  const name = `freshlyAdded${sample}`;
  const code = { ts: `export function ${name}() {}`, py: `def ${name}(): pass`, go: `func ${name}() {}` };
  appendFileSync(file, `\n${code[file.slice(-2)]}\n`);
  return name;
}

async function timeOf(work: () => Promise<unknown>) {
  const started = performance.now();
  await work();
  return { ms: performance.now() - started };
}

async function typically(measure: (sample: number) => Promise<{ ms: number }>) {
  const times = [];
  for (let sample = 0; sample < SAMPLES; sample++) times.push((await measure(sample)).ms);
  return median(times);
}

function fasterRow(name: string, ms: number, peer: string, peerMs: number, times: number): Row {
  const against = `codegraph ${peer} ${milliseconds(peerMs)}: ${(peerMs / ms).toFixed(1)} x`;
  return { name, measured: milliseconds(ms), against, target: `${times} x`, met: peerMs / ms >= times };
}

const megabytes = (bytes: number) => `${Math.round(bytes / 1e6)} MB`;
