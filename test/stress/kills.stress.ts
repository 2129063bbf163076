// Kills each of Pi Hub's processes in turn while an agent works, and checks every answer on the way. Linux only.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { Review } from "../../src/review/review.ts";
import { residentBytes } from "../bench/process-memory.ts";
import type { Row } from "../bench/report.ts";
import { eventually } from "../support/eventually.ts";
import { NO_DEBUGGER } from "../support/lint-configs.ts";
import { startMcp } from "../support/mcp.ts";
import { ScriptedModel, textOf, write } from "../support/model.ts";
import { RpcPi } from "../support/pi.ts";
import { projectWithTools } from "../support/project-tools.ts";
import { TSCONFIG } from "../support/random-types.ts";
import { useScratchHome } from "../support/scratch.ts";
import { lockfilesIn } from "../support/wire.ts";
import { openWorkbench } from "../support/workbench.ts";

/** The hub's children, by what their command lines hold. */
const CHILDREN = {
  "index child": /source-child/,
  "checker child": /node-tools/,
  tsserver: /tsserver\.js(?!.*partialSemantic)/,
  "language server": /langserver/,
};
export const VICTIMS = [...Object.keys(CHILDREN), "Pi", "MCP server", "extension host"];

const UNSAVED = "unsaved";

/** Empty once the process has ended. */
function aboutProcess(pid: number, file: "cmdline" | "stat") {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    return "";
  }
}
const commandLineOf = (pid: number) => aboutProcess(pid, "cmdline");
/** A long run sees ids used again. */
const startTimeOf = (pid: number) => aboutProcess(pid, "stat").split(") ").at(-1).split(" ")[19];

/** An answer may admit that it has no result. A wrong one throws. */
export async function run(kills = Number(process.env.STRESS_KILLS ?? 200)): Promise<Row[]> {
  const home = useScratchHome();
  const cwd = projectWithTools({
    ...NO_DEBUGGER,
    ".pi/pi-hub.json": '{"checks": {"tsc": false, "waitMs": 60000}}',
    "tsconfig.json": TSCONFIG,
    "a.ts": "export {};\n",
    "b.js": "\n",
    "c.py": "\n",
    "mine.txt": "",
  });
  const model = await ScriptedModel.serve(home);
  const workbench = await openWorkbench(cwd, home, { "piHub.registerWithPi": false });
  const seen = new Map<number, string>();
  const tally = { right: 0, admitted: 0 };
  const hostPid = () => lockfilesIn(home).find(({ pid }) => residentBytes(process.pid).has(pid)).pid;
  const review = new Review(cwd, () => false);
  const recorded = () => review.store.all().flatMap(({ steps }) => steps.map(({ id }) => id));
  let [pi, mcp] = [await RpcPi.start({ cwd, home }), await startMcp(cwd)];
  let round = 0;

  /** Gives each file one problem that no earlier round had. Returns whether every answer came. */
  async function work() {
    const name = `round${++round}`;
    const edits = [
      [write("a.ts", `export function ${name}() { return missing_${name}; }\n`), `Cannot find name 'missing_${name}'`],
      [write("b.js", `let ${name}, ${name};\n`), `Identifier '${name}' has already been declared`],
      [write("c.py", `missing_${name}\n`), `"missing_${name}" is not defined`],
    ];
    const first = model.requests.length;
    model.restart(...edits.map(([call]) => call));
    const finished = await pi.prompt(name).then(
      () => true,
      () => false,
    );
    const told =
      model.requests
        .slice(first)
        .at(-1)
        ?.messages.filter(({ role }) => role !== "assistant")
        .map(textOf) ?? [];
    const texts = told.slice(told.lastIndexOf(told.findLast((text) => text.startsWith(name))) + 1);
    const found = await mcp.call("source_query", { query: name }).catch(() => ({ isError: true }));
    if (!finished) return false;
    if (!found.isError) assert.match(found.text, new RegExp(`export function ${name}\\(`));
    assert.doesNotMatch(texts.join("\n"), new RegExp(`missing_round(?!${round}\\b)`), "an outdated problem was told");
    const answers = edits.map(([, expected], index) => {
      if (texts.some((text) => text.includes(expected))) return true;
      // That the window is gone is said only once.
      const isExcused = !texts[index].includes("Checks:") && told.some((text) => text.includes("needs the editor"));
      assert.ok(isExcused || /not checked|Pending/i.test(texts[index]), `no ${expected}:\n${texts.join("\n")}`);
      return false;
    });
    for (const answered of [...answers, !found.isError]) tally[answered ? "right" : "admitted"]++;
    return !answers.includes(false) && !found.isError;
  }

  async function recover(victim: string) {
    if (victim === "extension host") await workbench.page.reload();
    if (victim === "MCP server") mcp = await startMcp(cwd);
    if (victim === "Pi") pi = await RpcPi.start({ cwd, home });
    await eventually(hostPid, 120_000);
    await pi.untilStatus(/● IDE/);
    assert.ok((await work()) || (await work()) || (await work()), `it did not recover from the end of the ${victim}`);
  }

  try {
    await recover("nothing");
    await workbench.openFile("mine.txt");
    await workbench.page.keyboard.type(UNSAVED);
    await work();
    for (const [index, delayMs] of fc.sample(fc.noBias(fc.nat(400)), { numRuns: kills, seed: 3 }).entries()) {
      const victim = VICTIMS[index % VICTIMS.length];
      const family = [hostPid(), pi.process.pid, mcp.pid].flatMap((pid) => [...residentBytes(pid).keys()]);
      for (const pid of family) seen.set(pid, startTimeOf(pid));
      const own = { Pi: pi.process.pid, "MCP server": mcp.pid, "extension host": hostPid() }[victim];
      const target = own ?? family.find((pid) => CHILDREN[victim].test(commandLineOf(pid)));
      assert.ok(target, `no ${victim} is running`);
      const before = recorded();
      await Promise.all([work(), sleep(delayMs).then(() => process.kill(target, "SIGKILL"))]);
      await recover(victim);
      const after = await eventually(() => {
        const ids = new Set(recorded());
        assert.ok(ids.size >= before.length + 3, "the edits were not recorded");
        return ids;
      });
      assert.ok(
        before.every((id) => after.has(id)),
        "review records were lost",
      );
      await workbench.page.locator(".tab.active.dirty", { hasText: "mine.txt" }).waitFor();
      await workbench.page.locator(".view-line", { hasText: UNSAVED }).waitFor();
      assert.ok(readFileSync(join(cwd, "a.ts"), "utf8").includes(`round${round}(`));
    }
    await eventually(() => assert.equal(lockfilesIn(home).length, 1));
  } finally {
    await Promise.allSettled([pi.close(), mcp.close()]);
    await workbench.close();
    model.close();
  }
  const survivors = () => [...seen].flatMap(([pid, start]) => (startTimeOf(pid) === start && commandLineOf(pid)) || []);
  await eventually(() => assert.deepEqual(survivors(), []));
  const answers = `${tally.right} right, ${tally.admitted} said that they had no result`;
  return [{ name: `answers during and after ${kills} kills`, measured: answers }];
}
