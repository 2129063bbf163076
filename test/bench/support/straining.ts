// Runs in the extension host: the heaviest things that a user can ask of the editor's half, and how long each holds it up.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import { agentIn, show } from "../../editor/suites/editor.ts";

const { executeCommand } = vscode.commands;

export async function run() {
  await vscode.extensions.getExtension("pi-hub.pi-hub").activate();
  const names = Array.from({ length: 2500 }, (_, index) => `${index}.many`);
  const { agent, uri } = await agentIn({
    "huge.txt": "a line of text\n".repeat(290_000),
    ...Object.fromEntries(names.map((name) => [name, "text\n"])),
  });
  const problems = (count: number) =>
    Array.from(
      { length: count },
      (_, line) =>
        new vscode.Diagnostic(
          new vscode.Range(line, 0, line, 3),
          `Argument ${line} is not assignable to the parameter of this type`,
          line % 3,
        ),
    );
  const collection = vscode.languages.createDiagnosticCollection();
  const stalls = {};
  const measure = async (name: string, work: () => unknown) => {
    await sleep(3000);
    stalls[name] = await longestStall(work);
  };

  const editor = await show(uri("huge.txt"));
  await measure("selecting 290,000 lines", () => executeCommand("editor.action.selectAll"));
  editor.selections = Array.from({ length: 10_000 }, (_, line) => new vscode.Selection(line * 5, 0, line * 5, 2));
  collection.set(uri("huge.txt"), problems(50_000));
  await measure("attaching 50,000 problems under 10,000 cursors", () => executeCommand("piHub.attachProblems"));
  await measure("listing 50,000 problems of one file", () => executeCommand("piHub.openPanelInEditor"));
  await executeCommand("workbench.action.closeAllEditors");
  collection.clear();
  collection.set(names.map((name) => [uri(name), problems(20)]));
  await measure("attaching 50,000 problems of 2,500 files", () => executeCommand("piHub.attachWorkspaceProblems"));
  await measure("listing 50,000 problems of 2,500 files", () => executeCommand("piHub.openPanelInEditor"));
  await executeCommand("workbench.action.closeAllEditors");
  vscode.workspace.onDidChangeTextDocument(async () => {
    for (let first = 0; first < names.length; first += 25) {
      await sleep(5);
      collection.set(names.slice(first, first + 25).map((name) => [uri(name), problems(20)]));
    }
  });
  await measure("checking an edit while 50,000 problems are published again", async () =>
    agent.settled(await agent.write({ "0.many": "new\n" })),
  );
  writeFileSync(join(process.env.BENCH_FOLDER, "stalls.json"), JSON.stringify(stalls));
}

/** Time in which the machine ran something else does not count, so a gap is at most the CPU time spent in it. */
async function longestStall(work: () => unknown): Promise<number> {
  const clocks = () => [performance.now(), Object.values(process.cpuUsage()).reduce((a, b) => a + b) / 1000];
  let [longest, last] = [0, clocks()];
  const timer = setInterval(() => {
    const now = clocks();
    longest = Math.max(longest, Math.min(now[0] - last[0], now[1] - last[1]));
    last = now;
  }, 1);
  await work();
  await sleep(4000);
  clearInterval(timer);
  return longest;
}
