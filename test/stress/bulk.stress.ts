// Changes that are large at once: a branch switch, a command over many files, a rewritten file and a full listing.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { milliseconds, type Row } from "../bench/report.ts";
import { bash, write } from "../support/model.ts";
import { projectWithTools } from "../support/project-tools.ts";
import { TSCONFIG } from "../support/random-types.ts";
import { writeFiles } from "../support/scratch.ts";
import { openDesk } from "./desk.ts";

const FILES_PER_FOLDER = 100;
/** The views redraw after the agent has its answer, and that counts too. */
const AFTERMATH_MS = 600;

const range = (length: number) => Array.from({ length }, (_, index) => index);
const pathOf = (index: number) => `src/d${Math.floor(index / FILES_PER_FOLDER)}/f${index}.ts`;
const moduleOf = (branch: string, index: number) =>
  range(8)
    .map((part) => `export function ${branch}${index}p${part}(n: number): number {\n  return n + ${part};\n}\n`)
    .join("\n");
const longFile = (lineOf: (line: number) => string) => `${range(3000).map(lineOf).join("\n")}\n`;

export async function run(files = Number(process.env.STRESS_FILES ?? 10_000)): Promise<Row[]> {
  const cwd = projectWithTools({
    ".gitignore": "node_modules\n",
    ".pi/pi-hub.json": '{"checks": {"tsc": false, "waitMs": 60000, "tscTimeoutMs": 120000}}',
    "tsconfig.json": TSCONFIG,
    "long.ts": longFile((line) => `export const a${line}: number = ${line % 10 ? line : '""'};`),
  });
  const git = (...args: string[]) =>
    execa("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", "-c", "gc.auto=0", ...args], { cwd });
  await git("init");
  for (const branch of ["autumn", "spring"]) {
    await git("checkout", "-b", branch);
    writeFiles(cwd, Object.fromEntries(range(files).map((index) => [pathOf(index), moduleOf(branch, index)])));
    await git("add", ".");
    await git("commit", "-m", branch);
  }
  const desk = await openDesk(cwd, "long.ts");
  const rows: Row[] = [];
  const measure = async (name: string, work: () => Promise<unknown>) =>
    rows.push(await desk.meter.longestBlock(name, () => work().then(() => sleep(AFTERMATH_MS))));

  async function assertOn(branch: string) {
    const sampled = [files - 1, 0, Math.floor(files / 2)];
    const told = await desk.play(
      "look",
      ...sampled.map((index) => ({ tool: "source_query", args: { query: `${branch}${index}p3` } })),
    );
    for (const [turn, index] of sampled.entries()) {
      assert.ok(told[turn].includes(`function ${branch}${index}p3(`), told[turn]);
      assert.doesNotMatch(told[turn], branch === "spring" ? /autumn/ : /spring/);
    }
  }

  try {
    await desk.play("index", { tool: "source_index", args: {} });
    await assertOn("spring");
    await measure(`the user switches ${files} files`, async () => {
      await git("checkout", "autumn");
      const started = performance.now();
      await assertOn("autumn");
      rows.push({
        name: "from that switch to three right answers",
        measured: milliseconds(performance.now() - started),
      });
    });
    await measure("the agent switches back", async () => {
      const [told] = await desk.play("switch", bash("git checkout -q spring"));
      assert.match(told, new RegExp(`Not checked: ${files} changed files`));
      await assertOn("spring");
    });
    await measure("a command breaks 200 files", async () => {
      const [told] = await desk.play("break", bash("sed -i 's/n + 7/String(n)/' src/d0/*.ts src/d1/*.ts"));
      assert.match(told, /200 new problems/);
    });
    await measure("a command names every file", async () => {
      const [told] = await desk.play("touch", bash("sed -i 's/n + 6/n + 66/' src/*/*.ts"));
      assert.match(told, new RegExp(`Not checked: ${files} changed files`));
    });
    await measure("3,000 lines with 300 problems are rewritten", async () => {
      const rewritten = longFile((line) => `export let a${line}: number = ${line % 10 ? line : '""'};`);
      const [told] = await desk.play("rewrite", write("long.ts", rewritten));
      assert.match(told, /no new problems from ts \(300 already there\)/);
    });
    await measure(`the problems of ${files} files are listed`, async () => {
      const [told] = await desk.play("list", { tool: "diagnostics", args: { paths: ["src"] } });
      assert.match(told, /200 errors/);
    });
    return rows;
  } finally {
    await desk.workbench.screenshot("bulk");
    await desk.close();
  }
}
