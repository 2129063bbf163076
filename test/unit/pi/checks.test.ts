// The real Pi with no editor, so its checks run in a hub of its own.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { ROOT } from "../../../scripts/toolbox.mjs";
import { isProcessAlive } from "../../../src/platform/processes.ts";
import { closing } from "../../support/cleanup.ts";
import { eventually } from "../../support/eventually.ts";
import { gatedLint, lintAfter, NO_DEBUGGER } from "../../support/lint-configs.ts";
import { bash, edit, read, ScriptedModel, write } from "../../support/model.ts";
import { RpcPi, runPi, THIS_PACKAGE } from "../../support/pi.ts";
import { projectWithTools } from "../../support/project-tools.ts";
import { scratchFolder, useScratchHome, writeFiles } from "../../support/scratch.ts";
import { serveFolders } from "../../support/window.ts";

suite("Pi: checks", () => {
  let home;
  let cwd;
  let model;
  async function prepare(files, checks = {}) {
    home = useScratchHome();
    cwd = projectWithTools({ ...files, ".pi-lens.json": JSON.stringify({ waitMs: 60_000, ...checks }) });
    model = await closing(ScriptedModel.serve(home));
  }
  const startPi = (launch = {}) => closing(RpcPi.start({ cwd, home, env: { PI_HUB_TRUST: "1" }, ...launch }));
  async function play(files, checks, ...steps) {
    await prepare(files, checks);
    model.script(...steps);
    const pi = await startPi();
    await pi.prompt("go");
    return pi;
  }
  const MARKING = lintAfter('fs.writeFileSync(here("ran"), "");');
  const HANGING = lintAfter(`const child = spawn(process.execPath, ["-e", "setInterval(() => {}, 1000)"]);
fs.writeFileSync(here("node_modules/pids"), JSON.stringify([process.pid, child.pid]));
for (;;);`);
  const hangingPids = () => eventually(() => JSON.parse(readFileSync(join(cwd, "node_modules", "pids"), "utf8")));
  const untilEnded = (pids) => eventually(() => assert.deepEqual(pids.filter(isProcessAlive), []));

  test("parallel edits get one report, and that the editor is missing is said once", async () => {
    const parallel = [write("a.js", "debugger;\n"), write("b.js", "debugger;\n"), edit("missing.js", "x", "y")];
    await play(NO_DEBUGGER, {}, parallel, edit("a.js", "debugger;", "let a;"), read("a.js"));
    const results = model.texts("tool");
    const reports = results.slice(0, 3).filter((text) => text.includes("<checks>"));
    assert.equal(reports.length, 1);
    assert.match(reports[0], /2 new problems:\na\.js\n.*\n.*\nb\.js\n.*\n.*\nNot checked: lsp \(needs the editor\)\./);
    assert.match(results[3], /Checks: no new problems from eslint \(1 fixed\)\.$/);
    assert.doesNotMatch(results[4], /Checks/);
  });

  test("files that a command, a script or another extension's tool changes are checked like any edit", async () => {
    const extension = `import { writeFileSync } from "node:fs";
      export default (pi) => pi.registerTool({ name: "patch", label: "x", description: "x", parameters: { type: "object" },
        execute: () => (writeFileSync("other.js", "debugger;"), { content: [{ type: "text", text: "patched" }] }) });`;
    const script = 'require("node:fs").writeFileSync("scripted.js", "debugger;");';
    await prepare({ ...NO_DEBUGGER, "fix.cjs": script, "sub/old.js": "debugger;\n" }, { lsp: false });
    model.script(
      bash("cd sub && echo 'debugger; // new' >> old.js"),
      bash("node fix.cjs"),
      { tool: "patch", args: {} },
      bash("ls"),
    );
    await (await startPi({ args: [...THIS_PACKAGE, "-e", join(scratchFolder({ "x.js": extension }), "x.js")] })).prompt(
      "go",
    );
    const [named, scripted, other, harmless] = model.texts("tool");
    assert.match(named, /1 new problem \(1 already there\):\nsub\/old\.js\n {2}2:1/);
    assert.match(scripted, /1 new problem:\nscripted\.js/);
    assert.match(other, /^patched\s*<checks>\n1 new problem:\nother\.js/);
    assert.doesNotMatch(harmless, /checks/i);
  });

  test("late findings cost one extra round a prompt, and no more", async () => {
    const release = () => {
      writeFiles(cwd, { "node_modules/gate": "" });
      return "Finished.";
    };
    await play(
      gatedLint("node_modules/gate"),
      { waitMs: 0, lsp: false },
      write("a.js", "debugger;"),
      release,
      write("b.js", "debugger;"),
      "Finished again.",
    );
    assert.equal(model.requests.length, 4);
    assert.match(model.texts("tool")[0], /Pending: eslint/);
    assert.match(model.lastPrompt, /1 new problem from your earlier changes:\na\.js/);
  });

  test("a checker that crashes leaves the edit standing, and the result says why it was not checked", async () => {
    await play(lintAfter('throw new Error("broken config");'), { lsp: false }, write("a.js", "let a;"));
    assert.match(model.lastToolResult, /Successfully wrote[\s\S]*Checks: Not checked: eslint \(.*broken config.*\)\.$/);
    assert.equal(readFileSync(join(cwd, "a.js"), "utf8"), "let a;");
  });

  test("a checker that hangs is ended with its child at the time limit", async () => {
    await play(HANGING, { lsp: false, linterTimeoutMs: 6000 }, write("a.js", "let a;"));
    assert.match(model.lastToolResult, /Checks: Not checked: eslint \(timed out after 6000 ms\)\.$/);
    await untilEnded(await hangingPids());
  });

  for (const [cause, interrupt] of Object.entries({
    "Esc is pressed": (pi) => pi.send({ type: "abort" }),
    "Pi is killed": (pi) => pi.process.kill("SIGKILL"),
    "the window closes": (_pi, window) => window.close(),
  })) {
    test(`a hanging checker and its child are ended when ${cause}`, async () => {
      await prepare(HANGING, { linterTimeoutMs: 600_000 });
      const window = cause.includes("window") ? await closing(serveFolders([cwd])) : undefined;
      // Without consent, the hub that Pi starts after the window has gone does not run the checker again.
      const pi = await startPi(window ? { env: {} } : {});
      if (window) await pi.untilStatus(/● IDE/);
      model.script(write("a.js", "let a;"));
      const settled = pi.prompt("go").catch(() => {});
      const pids = await hangingPids();
      await interrupt(pi, window);
      await Promise.all([settled, untilEnded(pids)]);
      if (window) assert.match(model.lastToolResult, /Checks: not checked \(The hub went away/);
    });
  }

  test("with nobody to ask, an untrusted project's code does not run, and the result says how to allow it", async () => {
    await prepare({ ...MARKING, ".pi/pi-hub.json": '{"checks": {"trusted": true}}' });
    model.script(read("eslint.config.mjs"), write("a.js", "debugger;"), { tool: "diagnostics", args: {} });
    await runPi({ cwd, home }, "--approve", "-p", "go");
    for (const text of model.texts("tool").slice(1))
      assert.match(text, /eslint \(the user has not allowed .* PI_HUB_TRUST=1\)/);
    assert.ok(!existsSync(join(cwd, "ran")));
  });

  for (const confirmed of [true, false]) {
    test(`the user is asked once, and a ${confirmed ? "yes" : "no"} is remembered`, async () => {
      await prepare(MARKING);
      let asked = 0;
      for (const name of ["a.js", "b.js"]) {
        const pi = await startPi({ env: {} });
        pi.onDialog = () => ({ confirmed, asked: asked++ });
        model.script(write(name, "debugger;"));
        await pi.prompt("go");
        assert.match(model.lastToolResult, confirmed ? /1 new problem/ : /has not allowed/);
      }
      assert.deepEqual([asked, existsSync(join(cwd, "ran"))], [1, confirmed]);
    });
  }

  test("PI_HUB_TRUST does not pass to a program that Pi starts in another folder", async () => {
    const other = projectWithTools({ ...MARKING, "a.js": "debugger;" });
    const cli = `node "${join(ROOT, "dist", "cli.cjs")}" check a.js`;
    await play({ ...NO_DEBUGGER, "a.js": "debugger;" }, {}, bash(`cd "${other}" && ${cli}`), bash(cli));
    assert.match(model.texts("tool")[0], /has not allowed/);
    assert.match(model.texts("tool")[1], /1 error/);
  });

  test("pi-hub check lists old problems, and exits with 1 only for errors or when nothing could run", async () => {
    await prepare({ ...NO_DEBUGGER, "bad.js": "debugger;\n", "good.js": "" });
    const check = (...args) =>
      execa(process.execPath, [join(ROOT, "dist", "cli.cjs"), "check", ...args], { cwd, reject: false });
    const [all, good, untrusted] = await Promise.all([
      check("--trust", "--json"),
      check("--trust", "good.js"),
      check("good.js"),
    ]);
    assert.deepEqual([all.exitCode, good.exitCode, untrusted.exitCode], [1, 0, 1]);
    assert.deepEqual(
      JSON.parse(all.stdout).findings.map(({ path, code }) => [path, code]),
      [[join(cwd, "bad.js"), "no-debugger"]],
    );
    assert.match(good.stdout, /^Checks: no problems from eslint\./);
  });
});
