import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { chmodSync, existsSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { cacheFolder, pruneCaches } from "../../../../src/checks/checkers/cache-folder.ts";
import { runCommand } from "../../../../src/checks/checkers/run-command.ts";
import { isProcessAlive } from "../../../../src/platform/processes.ts";
import { WarmChild } from "../../../../src/protocol/warm-child.ts";
import { eventually } from "../../../support/eventually.ts";
import { writeFiles } from "../../../support/scratch.ts";
import { disposeProjects, openProject } from "./support.ts";

/** Starts a child, notes both process ids, and never returns. */
const HANG = `
  const { pid } = require("node:child_process").spawn(process.execPath, ["-e", "setInterval(() => {}, 1000)"]);
  require("node:fs").writeFileSync("pids.json", JSON.stringify([process.pid, pid]));
  for (;;);`;

const stylelintThatRuns = (script: string) => ({
  ".stylelintrc": "{}",
  "node_modules/stylelint/package.json": '{ "bin": "cli.js" }',
  "node_modules/stylelint/cli.js": script,
});

const HANGING = {
  stylelint: () => openProject(stylelintThatRuns(HANG)),
  eslint: () => openProject({ "eslint.config.cjs": HANG }, { eslint: "eslint" }),
};

const hungProcesses = (root) => eventually(() => JSON.parse(readFileSync(join(root, "pids.json"), "utf8")));

/** A container's first process may be slow to collect the dead. */
function isRunning(pid: number) {
  const stat = `/proc/${pid}/stat`;
  return isProcessAlive(pid) && !(existsSync(stat) && /\) Z /.test(readFileSync(stat, "utf8")));
}

const allEnd = (pids) => eventually(() => assert.deepEqual(pids.filter(isRunning), []));

suite("a tool's processes", () => {
  teardown(disposeProjects);

  for (const [tool, open] of Object.entries(HANGING)) {
    const file = tool === "eslint" ? "a.js" : "a.css";

    test(`an abort ends a hanging ${tool} and its child`, async () => {
      const project = open();
      const abort = new AbortController();
      const check = project.check(tool, file, "", abort.signal);
      const pids = await hungProcesses(project.root);
      abort.abort(new Error("timed out"));
      await assert.rejects(check, /timed out/);
      await allEnd(pids);
    });

    test(`closing the project ends a hanging ${tool} and its child`, async () => {
      const project = open();
      const check = project.check(tool, file, "");
      const pids = await hungProcesses(project.root);
      project.tools.dispose();
      await assert.rejects(check);
      await allEnd(pids);
    });

    test(`a hanging ${tool} and its child end when our process is killed`, async () => {
      const { root, agentDir } = open();
      const source = (path) => JSON.stringify(pathToFileURL(join(import.meta.dirname, "../../../../src", path)));
      const script = `
        import { ProjectTools } from ${source("checks/checkers/project-tools.ts")};
        import { SettingsStore } from ${source("settings/store.ts")};
        const [root, agentDir, path] = process.argv.slice(1);
        const [checker] = new ProjectTools({ root, settings: new SettingsStore({ agentDir }) }).checkersFor(path);
        await checker.check([{ path, text: "" }], new AbortController().signal);`;
      const hub = spawn(process.execPath, ["--input-type=module", "-e", script, root, agentDir, join(root, file)]);
      const pids = await hungProcesses(root).finally(() => hub.kill("SIGKILL"));
      await allEnd(pids);
    });
  }

  test("a check that waits behind a hanging plugin runs in the next child", async () => {
    const project = openProject(
      { "eslint.config.cjs": HANG, ".prettierrc": "{}" },
      { eslint: "eslint", prettier: "prettier" },
    );
    const abort = new AbortController();
    const hung = assert.rejects(project.check("eslint", "a.js", "", abort.signal));
    const waiting = project.report("prettier", "a.js", "a( )\n");
    await hungProcesses(project.root);
    abort.abort();
    await hung;
    assert.deepEqual(await waiting, ["a.js:1:1 format"]);
  });

  test("a crash or rubbish is an error with its cause", async () => {
    const check = (script) => openProject(stylelintThatRuns(script)).check("stylelint", "a.css", "a {}".repeat(1e5));
    await assert.rejects(check('console.error("out of luck"); process.exit(9)'), /exit code 9\): out of luck/);
    await assert.rejects(check('console.log("hello")'), /not understood.*hello/);
    await assert.rejects(check('process.kill(process.pid, "SIGKILL")'), /SIGKILL|exit code 1/);
  });

  test("64 MB of output is read, and more is an error", async () => {
    const print = (bytes: number) => {
      const args = ["-e", `process.stdout.write(Buffer.alloc(${bytes}, 120))`];
      return runCommand({ command: process.execPath, args, cwd: ".", env: {} }, new AbortController().signal);
    };
    assert.equal((await print(64e6)).stdout.length, 64e6);
    await assert.rejects(print(64e6 + 1), /more than 64 MB/);
  });

  test("a tool does not inherit what makes Electron act as Node", async () => {
    const project = openProject(stylelintThatRuns('if (!process.env.ELECTRON_RUN_AS_NODE) console.log("[]")'));
    process.env.ELECTRON_RUN_AS_NODE = "1";
    const report = project.report("stylelint", "a.css", "").finally(() => delete process.env.ELECTRON_RUN_AS_NODE);
    assert.deepEqual(await report, ["a.css ignored"]);
  });

  test("a Python tool in the project's virtual environment comes first", async () => {
    const [file, script] =
      process.platform === "win32"
        ? [".venv/Scripts/ruff.cmd", "@echo the project's own\r\n"]
        : [".venv/bin/ruff", '#!/bin/sh\necho "the project\'s own"\n'];
    const project = openProject({ "ruff.toml": "", [file]: script });
    chmodSync(join(project.root, file), 0o755);
    await assert.rejects(project.check("ruff", "pkg/a.py", ""), /the project's own/);
  });

  test("an idle child stops, and the next call starts another", async () => {
    let starts = 0;
    const child = new WarmChild(() => {
      starts++;
      return { script: "shell-parser.cjs" };
    }, 1);
    await eventually(async () => {
      assert.deepEqual(await child.call("filesWrittenBy", { command: "ls", cwd: "." }), []);
      assert.ok(starts > 1);
    }).finally(() => child.dispose());
  });

  test("caches go when they are old, or least recently used past the size limit", async () => {
    const folders = [];
    for (const hours of [0, 2, 3, 24 * 30]) {
      const folder = await cacheFolder("aged", String(hours));
      writeFiles(folder, { "deep/data": "cached" });
      const usedAt = new Date(Date.now() - hours * 3_600_000);
      utimesSync(folder, usedAt, usedAt);
      folders.push(folder);
    }
    await pruneCaches();
    assert.deepEqual(folders.map(existsSync), [true, true, true, false]);
    await pruneCaches(1);
    assert.deepEqual(folders.map(existsSync), [true, false, false, false]);
  });
});
