// Thousands of edits, each followed by a query, with every answer checked. The user never keeps or undoes a change.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { residentBytes } from "../bench/process-memory.ts";
import { median, milliseconds, type Row } from "../bench/report.ts";
import { NO_DEBUGGER } from "../support/lint-configs.ts";
import { edit } from "../support/model.ts";
import { projectWithTools } from "../support/project-tools.ts";
import { TSCONFIG } from "../support/random-types.ts";
import { openDesk } from "./desk.ts";

const FILES = 10;
const PROMPTS_PER_SESSION = 10;
/** Memory is flat if the last fifth of the run needs at most this much more than the second. */
const FLAT = 1.1;

const PROCESSES = {
  "extension host": /type=extensionHost/,
  tsserver: /tsserver\.js(?!.*partialSemantic)/,
  "index child": /source-child/,
  "checker child": /node-tools/,
};

const range = (length: number) => Array.from({ length }, (_, index) => index);
const megabytes = (bytes: number) => `${Math.round(bytes / 2 ** 20)} MB`;
/** Every version has a name of its own, and every other one a type error. */
const declaration = (file: number, round: number) =>
  `export const value${file}v${round}: number = ${round % 2 ? `missing${file}v${round}` : round};`;
const filler = range(40).map((line) => `\nexport function helper${line}(n: number) {\n  return n + ${line};\n}\n`);

export async function run(edits = Number(process.env.STRESS_EDITS ?? 5000)): Promise<Row[]> {
  const cwd = projectWithTools({
    ...NO_DEBUGGER,
    ".prettierrc": "{}",
    ".pi/pi-hub.json": '{"checks": {"tsc": false, "waitMs": 60000}}',
    "tsconfig.json": TSCONFIG,
    ...Object.fromEntries(range(FILES).map((file) => [`f${file}.ts`, `${declaration(file, 0)}\n${filler.join("")}`])),
  });
  const desk = await openDesk(cwd, "f0.ts");
  let round = 0;

  async function prompt() {
    round++;
    const calls = range(FILES).flatMap((file) => [
      edit(`f${file}.ts`, declaration(file, round - 1), declaration(file, round)),
      { tool: "source_query", args: { query: `value${file}v${round}`, maxTokens: 500 } },
    ]);
    const started = performance.now();
    const told = await desk.play(`round ${round}`, ...calls);
    const ms = (performance.now() - started) / FILES;
    for (const file of range(FILES)) {
      const expected = round % 2 ? `1 new problem:[^]*'missing${file}v${round}'` : "no new problems from ts.*1 fixed";
      assert.match(told[2 * file], new RegExp(expected));
      assert.ok(told[2 * file + 1].includes(declaration(file, round)), told[2 * file + 1]);
    }
    if (round % PROMPTS_PER_SESSION === 0) await desk.pi.send({ type: "new_session" });
    return ms;
  }

  function memory() {
    const family = [...residentBytes(desk.hostPid)];
    const bytesOf = (pattern: RegExp) =>
      family.find(([pid]) => pattern.test(readFileSync(`/proc/${pid}/cmdline`, "utf8")))[1];
    const own = Object.entries(PROCESSES).map(([name, pattern]) => [name, bytesOf(pattern)]);
    return { ...Object.fromEntries(own), Pi: residentBytes(desk.pi.process.pid).get(desk.pi.process.pid) };
  }

  try {
    const fifths = [];
    for (const _ of range(5)) {
      const samples = [];
      for (const _ of range(edits / FILES / 5)) samples.push({ ms: await prompt(), ...memory() });
      const medians = Object.keys(samples[0]).map((key) => [key, median(samples.map((sample) => sample[key]))]);
      fifths.push({ ...Object.fromEntries(medians), held: await desk.meter.heldBytes() });
    }
    const growth = (name: string, key: string, format = megabytes): Row => ({
      name,
      measured: fifths.map((fifth) => format(fifth[key])).join(", "),
      target: "flat",
      met: fifths[4][key] <= FLAT * fifths[1][key],
    });
    return [
      { name: "edits and queries, all answered rightly", measured: `${edits} of each` },
      growth("an edit and a query, in each fifth of the run", "ms", milliseconds),
      ...[...Object.keys(PROCESSES), "Pi"].map((name) => growth(`resident memory of ${name}`, name)),
      growth("the extension host's heap after a collection", "held"),
      await desk.meter.longestBlock("one more prompt", prompt),
    ];
  } finally {
    await desk.workbench.screenshot("soak");
    await desk.close();
  }
}
