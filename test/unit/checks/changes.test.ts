// Whose change it is, and what arrives when. The hub is real, and so are ESLint, Prettier and tsc.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { execa } from "execa";
import { MAX_CHANGED_FILES, MAX_CHECKED_BYTES } from "../../../src/checks/changes/change.ts";
import { MAX_LISTED_FILES } from "../../../src/checks/listing.ts";
import { Agent } from "../../support/agent.ts";
import { closing } from "../../support/cleanup.ts";
import { eventually } from "../../support/eventually.ts";
import { gatedLint, NO_DEBUGGER } from "../../support/lint-configs.ts";
import { projectWithTools } from "../../support/project-tools.ts";
import { TSCONFIG } from "../../support/random-types.ts";
import { scratchFolder, useScratchHome, writeFiles } from "../../support/scratch.ts";
import { serveFolders } from "../../support/window.ts";
import { WireClient } from "../../support/wire.ts";

suite("checks: changes and delivery", () => {
  let home;
  let cwd;
  let window;
  const configure = (checks) =>
    writeFiles(cwd, { ".pi/pi-hub.json": JSON.stringify({ checks: { lsp: false, waitMs: 60_000, ...checks } }) });
  const agent = async (session = undefined) =>
    new Agent(await closing(WireClient.join(window, cwd, session && { session })), cwd);
  async function open(files, checks = {}) {
    home = useScratchHome();
    cwd = projectWithTools(files);
    configure(checks);
    window = await closing(serveFolders([cwd]));
    return agent({ id: "first" });
  }

  test("only what an edit brings in is told, with counts of the rest, however the file is saved", async () => {
    const saved = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
    const name = "my docs/é #1.js";
    const first = await open({ ...NO_DEBUGGER, [name]: saved("debugger; // old\nlet a;\ndebugger; // goes\n") });
    const { text } = await first.write({ [name]: saved("debugger; // new\n\ndebugger; // old\nlet a;\n") });
    assert.equal(
      text,
      `<checks>
1 new problem (1 fixed, 1 already there):
${name}
  1:1 error eslint no-debugger: Unexpected 'debugger' statement.
    debugger; // new
</checks>`,
    );
  });

  test("a rule that the user turned on is not blamed on the next edit", async () => {
    const first = await open({ "eslint.config.mjs": "export default [{}];", "a.js": "debugger;\n" });
    await first.write({ "a.js": "debugger;\n\n" });
    writeFiles(cwd, NO_DEBUGGER);
    assert.equal(
      (await first.write({ "a.js": "debugger;\n" })).text,
      "Checks: no new problems from eslint (1 already there).",
    );
  });

  test("excluded files, ignored files and checks that are off are not named", async () => {
    const files = { ...NO_DEBUGGER, ".prettierrc": "{}", ".prettierignore": "ignored.js" };
    const first = await open(files, { linters: false, excludePatterns: ["made/**"] });
    for (const name of ["made/a.js", "ignored.js", "../outside.js"])
      assert.equal((await first.write({ [name]: "debugger  ;" })).text, "");
    assert.deepEqual(
      (await first.write({ "a.js": "debugger  ;" })).findings.map(({ source }) => source),
      ["prettier"],
    );
  });

  test("a script's change is compared with the last commit, and with nothing where that is not its past", async () => {
    const first = await open({ ...NO_DEBUGGER, "committed.js": "debugger;\n", ".gitignore": "node_modules" });
    const git = (...args) => execa("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], { cwd });
    for (const args of [["init"], ["add", "."], ["commit", "-m", "start"]]) await git(...args);
    writeFiles(cwd, { "loose.js": "debugger;\n" });
    await first.client.call("source/index", {});
    const twice = "debugger;\nlet a;\ndebugger; // more\n";
    const report = await first.run(() =>
      writeFiles(cwd, { "committed.js": twice, "loose.js": twice, "new.js": "debugger;" }),
    );
    assert.deepEqual(first.places(report), [
      "committed.js:3 no-debugger",
      "loose.js:1 no-debugger ?",
      "loose.js:3 no-debugger ?",
      "new.js:1 no-debugger",
    ]);
    assert.match(report.text, /2 new problems and 2 problems that may be old/);
  });

  test("another session's edit during a command is not the command's, but a child agent's is", async () => {
    const first = await open(NO_DEBUGGER);
    const [other, child] = [await agent({ id: "other" }), await agent({ id: "child", parents: ["first"] })];
    let ofOther;
    const report = await first.run(async () => {
      ofOther = await other.write({ "other.js": "debugger;" });
      await child.write({ "child.js": "debugger;" });
    });
    assert.deepEqual(
      [first.places(report), other.places(ofOther)],
      [["child.js:1 no-debugger"], ["other.js:1 no-debugger"]],
    );
  });

  test("changes that end while another's check is starting are all told", async () => {
    const first = await open(NO_DEBUGGER);
    const batch = (name, length) =>
      Object.fromEntries(Array.from({ length }, (_, n) => [`${name}${n}.js`, "debugger;"]));
    const reports = await Promise.all([first.write(batch("a", 150)), first.write(batch("b", 1))]);
    assert.equal(reports[0].counts.errors + reports[1].counts.errors, 151);
  });

  test("files are checked up to the limits of number and size, and named as not checked past them", async () => {
    const first = await open(NO_DEBUGGER);
    const many = (length, text) => Object.fromEntries(Array.from({ length }, (_, n) => [`a${n}.js`, text]));
    assert.equal((await first.write(many(MAX_CHANGED_FILES, "debugger;"))).counts.errors, MAX_CHANGED_FILES);
    assert.match((await first.write(many(MAX_CHANGED_FILES + 1, ""))).text, /Not checked: 201 changed files/);

    const sized = (bytes) => ({ "big.js": "debugger; //".padEnd(bytes, "-") });
    assert.equal((await first.write(sized(MAX_CHECKED_BYTES))).counts.errors, 1);
    assert.match((await first.write(sized(MAX_CHECKED_BYTES + 1))).text, /Not checked: 1 changed file .*over 4 MiB/);
  });

  test("a listing takes files up to its limit, and refuses more", async () => {
    const names = Array.from({ length: MAX_LISTED_FILES }, (_, n) => `many/${n % 100}/${n}.txt`);
    const first = await open(Object.fromEntries([...names, "one.txt"].map((name) => [name, "x"])));
    await eventually(async () => assert.equal((await first.list("many")).fileCount, MAX_LISTED_FILES), 60_000);
    await assert.rejects(first.list("many", "one.txt"), /10001 files, and the limit is 10000/);
  });

  test("a checkout of five thousand files is one line", async () => {
    const first = await open(NO_DEBUGGER);
    const files = Object.fromEntries(
      Array.from({ length: 5000 }, (_, index) => [`many/${index % 50}/${index}.js`, "debugger;"]),
    );
    const { text, verdict } = await first.run(() => writeFiles(cwd, files));
    assert.match(
      text,
      /^Checks: Not checked: 5000 changed files \(.{20,120}, …\), more than 200 changed at once; call diagnostics[^\n]*$/,
    );
    assert.equal(verdict, "incomplete");
  });

  test("a finding in a file that looks secret comes without its line", async () => {
    const first = await open({ ...NO_DEBUGGER, ".env.js": "" });
    const report = await first.write({ ".env.js": "debugger; // abc123" });
    assert.deepEqual(first.places(report), [".env.js:1 no-debugger"]);
    assert.doesNotMatch(JSON.stringify(report), /abc123/);
  });

  suite("a slow check", () => {
    let first;
    const release = () => writeFiles(cwd, { "node_modules/gate": "" });
    setup(async () => {
      first = await open({ ...gatedLint("node_modules/gate"), "a.js": "" }, { waitMs: 0 });
    });

    test("is pending, and its findings come once", async () => {
      const report = await first.write({ "a.js": "debugger;" });
      assert.deepEqual(
        [report.text, report.rows[2].status],
        ["Checks: Pending: eslint (still running; findings will follow).", "pending"],
      );
      assert.deepEqual([(await first.late("ready")).text, (await first.late("ready")).pending], ["", true]);
      release();
      assert.match((await first.late()).text, /1 new problem from your earlier changes:\na\.js/);
      assert.equal((await first.late()).text, "");
    });

    test("tells nothing that a later edit mended, and loses nothing that it left", async () => {
      await first.write({ "a.js": "debugger; // mended\nlet a;\ndebugger; // left\n" });
      await first.write({ "a.js": "let a;\ndebugger; // left\n" });
      release();
      assert.deepEqual(first.places(await first.late()), ["a.js:2 no-debugger"]);
    });

    test("tells nothing of a file that the user has changed since", async () => {
      await first.write({ "a.js": "debugger;" });
      writeFiles(cwd, { "a.js": "// mended by hand" });
      release();
      assert.equal((await first.late()).text, "");
    });

    test("that ends with its hub is reported as not checked by the next", async () => {
      await first.write({ "a.js": "debugger;" });
      await eventually(() =>
        assert.ok(readdirSync(join(home, ".pi", "hub", "findings")).some((name) => name.endsWith(".json"))),
      );
      await window.close();
      window = await closing(serveFolders([cwd]));
      assert.equal(
        (await (await agent({ id: "first" })).late()).text,
        "Late checks: Not checked: eslint (interrupted; call diagnostics).",
      );
    });

    test("is told by another hub if this one ends first, and only to its own session", async () => {
      await first.write({ "a.js": "debugger;" });
      release();
      const stored = () => readdirSync(join(home, ".pi", "hub", "findings")).filter((name) => name.endsWith(".json"));
      await eventually(() =>
        assert.match(readFileSync(join(home, ".pi", "hub", "findings", stored()[0]), "utf8"), /no-debugger/),
      );
      await window.close();
      window = await closing(serveFolders([cwd]));
      assert.equal((await (await agent({ id: "other" })).late()).text, "");
      assert.deepEqual(first.places(await (await agent({ id: "first" })).late()), ["a.js:1 no-debugger"]);
      await eventually(() => assert.deepEqual(stored(), []));
    });
  });

  suite("the compiler alone", () => {
    const files = {
      "tsconfig.json": TSCONFIG,
      "a.ts": "export const port = 1;\n",
      "b.ts": 'import { port } from "./a";\nport.toFixed();\n',
      "old.ts": "export const old: string = 1;\n",
    };

    test("without a baseline it tells what is near as maybe old, and with one only what is new", async () => {
      const first = await open(files);
      await first.client.call("source/index", {});
      const blind = await first.write({ "a.ts": "export const host = 1;\n" });
      assert.deepEqual([first.places(blind), blind.counts.existing], [["b.ts:1 2305 ?"], 1]);
      const next = await first.write({ "a.ts": 'export const port = "1";\n' });
      assert.deepEqual([first.places(next), next.counts.fixed], [["b.ts:2 2339"], 1]);
      assert.ok(!existsSync(join(cwd, "a.js")));
    });

    test("an error that the user caused elsewhere is not blamed on the edit", async () => {
      const first = await open(files);
      await first.write({ "a.ts": "export const port = 2;\n" });
      writeFiles(cwd, { "theirs.ts": "export const theirs: string = 1;\n" });
      assert.equal(
        (await first.write({ "a.ts": "export const port = 3;\n" })).text,
        "Checks: no new problems from tsc (2 already there).",
      );
    });

    test("another project's errors are absent, though the compiler reads its files", async () => {
      const other = scratchFolder({ "theirs.ts": "export const theirs: string = 1;\n" });
      const first = await open({ "tsconfig.json": TSCONFIG, "a.ts": "export {};\n" });
      await first.write({ "a.ts": "export {}; // baseline\n" });
      const report = await first.write({
        "a.ts": `import "../${basename(other)}/theirs";\nexport const a: string = 1;\n`,
      });
      assert.deepEqual([first.places(report), report.counts.existing], [["a.ts:2 2322"], 0]);
    });

    test("a syntax error does not pass for having fixed the type errors", async () => {
      const first = await open(files);
      await first.write({ "a.ts": "export const port = 2;\n" });
      const { counts, text } = await first.write({ "a.ts": "export const port = ;\n" });
      assert.deepEqual([counts.errors, counts.fixed], [1, 0]);
      assert.match(text, /Not checked: tsc \(tsc checks no types while/);
      assert.equal((await first.write({ "a.ts": "export const port = 2;\n" })).findings.length, 0);
    });

    test("a listing has the old problems too, of the files asked for, and refuses what is not there", async () => {
      const first = await open(files);
      assert.match((await first.list()).text, /^<checks>\n1 error, 0 warnings:\nold\.ts\n {2}1:14 error tsc 2322: /);
      assert.equal((await first.list("a.ts")).text, "Checks: no problems from tsc.");
      rmSync(join(cwd, "b.ts"));
      await assert.rejects(first.list("b.ts"), /b\.ts does not exist/);
      await assert.rejects(first.list("../x.ts"), /lies outside/);
    });
  });
});
