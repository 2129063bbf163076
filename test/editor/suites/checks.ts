import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import { eventually } from "../../support/eventually.ts";
import { NO_DEBUGGER } from "../../support/lint-configs.ts";
import { linkPackages } from "../../support/project-tools.ts";
import { compilerErrors, initialModules, newErrors, randomEdits, TSCONFIG } from "../../support/random-types.ts";
import { writeFiles } from "../../support/scratch.ts";
import { agentIn, show, userView, workspaceRoot } from "./editor.ts";

suite("checking TypeScript:", () => {
  const files = {
    "tsconfig.json": TSCONFIG,
    "a.ts": "export const port = 1;\n",
    "b.ts": 'import { port } from "./a";\nport.toFixed();\n',
  };

  test("a renamed export is reported in an importer, though neither was ever opened", async () => {
    const { agent } = await agentIn(files);
    const { text } = await agent.write({ "a.ts": "export const host = 1;\n" });
    assert.equal(
      text,
      `<checks>
1 new problem:
b.ts
  1:10 error ts 2305: Module '"./a"' has no exported member 'port'.
    import { port } from "./a";
</checks>`,
    );
    assert.deepEqual(userView().tabs, []);
  });

  test("a new file is checked under its project's options, and a file outside any project on its own", async () => {
    const { agent } = await agentIn({
      "src/tsconfig.json": TSCONFIG.replace('"strict"', '"noUnusedLocals":true,"strict"'),
      "src/a.ts": "",
    });
    const text = "const unused: string = 1;\nexport {};\n";
    const codes = async (name) => (await agent.write({ [name]: text })).findings.map(({ code }) => code).sort();
    assert.deepEqual([await codes("src/deep/new.ts"), await codes("loose.ts")], [["2322", "6133"], ["2322"]]);
  });

  test("in a monorepo the error is found under the package's config, and in the package that depends on it", async () => {
    const config = (references) =>
      JSON.stringify({
        compilerOptions: { composite: true, strict: true, outDir: "out", lib: ["es5"], types: [] },
        references,
      });
    const { agent, path } = await agentIn({
      "tsconfig.json": JSON.stringify({ files: [], references: [{ path: "packages/a" }, { path: "packages/b" }] }),
      "packages/a/tsconfig.json": config([]),
      "packages/a/x.ts": "export const port = 1;\n",
      "packages/b/tsconfig.json": config([{ path: "../a" }]),
      "packages/b/y.ts": 'import { port } from "../a/x";\nport.toFixed();\n',
    });
    const report = await agent.write({ "packages/a/x.ts": "export const host = (name) => name;\n" });
    assert.deepEqual(agent.places(report), ["packages/a/x.ts:1 7006", "packages/b/y.ts:1 2305"]);
    assert.deepEqual(readdirSync(path("packages/a")), ["tsconfig.json", "x.ts"]);
  });

  test("unsaved text is left alone and named, and the result is the disk's", async () => {
    const { agent, uri } = await agentIn(files);
    const editor = await show(uri("a.ts"));
    await editor.edit((builder) => builder.insert(new vscode.Position(0, 0), "const typed: string = 1;\n"));
    const report = await agent.write({ "a.ts": "export const port = 2;\n" });
    assert.match(
      report.text,
      /^Checks: no new problems from ts\. The user has unsaved changes to a\.ts in the editor\./,
    );
    assert.equal(editor.document.getText(), `const typed: string = 1;\n${files["a.ts"]}`);
  });

  test("what the user saves while a command runs is not the command's", async () => {
    const { agent, uri, folder } = await agentIn(files);
    const editor = await show(uri("b.ts"));
    const report = await agent.run(async () => {
      await editor.edit((builder) => builder.insert(new vscode.Position(2, 0), "const theirs: string = 1;\n"));
      await editor.document.save();
      writeFiles(folder, { "c.ts": "export const ours: string = 1;\n" });
    });
    assert.deepEqual(agent.places(report), ["c.ts:1 2322"]);
  });

  test("the compiler sweeps behind the editor, and repeats nothing", async () => {
    const { agent, folder, path } = await agentIn({
      ...files,
      ...NO_DEBUGGER,
      "old.ts": "export const old: string = 1;\n",
    });
    linkPackages(folder);
    for (const text of ["export const port = 2;\n", "export const host = 1;\n"]) {
      const report = await agent.write({ "a.ts": text });
      assert.deepEqual([report.rows[3].status, report.text.includes("tsc")], ["pending", false]);
      assert.deepEqual(await agent.settled(report), text.includes("host") ? ["b.ts:1 2305"] : []);
    }
    assert.ok(!existsSync(path("a.js")));
    assert.deepEqual(agent.places(await agent.list("old.ts", "b.ts")).sort(), ["b.ts:1 2305 ?", "old.ts:1 2322 ?"]);
  });

  test("a compiler that cannot keep its time limit is reported once, and then holds nothing up", async () => {
    const { agent, folder } = await agentIn(files);
    linkPackages(folder);
    await agent.write({ "a.ts": "export const port = 2;\n" });
    await agent.late();
    const compiler = "for (;;);";
    rmSync(join(folder, "node_modules", "typescript"));
    writeFiles(folder, {
      "node_modules/typescript/package.json": '{"name": "typescript", "version": "5.9.0"}',
      "node_modules/typescript/index.js": compiler,
    });
    writeFiles(workspaceRoot(), { ".pi/pi-hub.json": '{"checks": {"waitMs": 60000, "tscTimeoutMs": 4000}}' });
    const told = [];
    for (const port of [3, 4]) {
      await agent.write({ "a.ts": `export const port = ${port};\n` });
      told.push((await agent.late()).text);
    }
    assert.deepEqual(told, ["Late checks: Not checked: tsc (timed out after 4000 ms).", ""]);
  });

  test("it goes on after the user restarts the TypeScript server", async () => {
    const { agent } = await agentIn(files);
    await agent.write({ "a.ts": "export const port = 2;\n" });
    await vscode.commands.executeCommand("typescript.restartTsServer");
    assert.deepEqual(agent.places(await agent.write({ "a.ts": "export {};\n" })), ["b.ts:1 2305"]);
  });

  test("200 rapid edits agree with the compiler every time, and leave the user's view as it was", async function () {
    this.timeout(300_000);
    const { agent, folder, uri, path } = await agentIn({
      "tsconfig.json": TSCONFIG,
      ...initialModules(),
      "notes.txt": "",
    });
    await show(uri("m1.ts"));
    const dirty = await show(uri("m2.ts"));
    await dirty.edit((builder) => builder.insert(new vscode.Position(0, 0), "unsaved text;\n"));
    await show(uri("notes.txt"), [0, 0, 0, 0]);
    const view = await eventually(() => {
      assert.ok(userView().tabs.includes("m2.ts*"));
      return userView();
    });
    let errors = compilerErrors(folder);
    let broke = 0;
    for (const [index, [name, drawn]] of randomEdits(200, 11).entries()) {
      // The editor marks the tab of a deleted file, so the open ones are only emptied.
      const text = drawn ?? (["m1.ts", "m2.ts"].includes(name) || !existsSync(path(name)) ? "export {};\n" : null);
      const isSame = existsSync(path(name)) && readFileSync(path(name), "utf8") === text;
      const report = await agent.write({ [name]: text });
      const now = compilerErrors(folder);
      const expected = newErrors(errors, now);
      assert.deepEqual(agent.places(report).sort(), expected, `edit ${index} of ${name}:\n${report.text}`);
      assert.equal(report.rows[0].status, isSame ? "skipped" : expected.length > 0 ? "issues" : "clean");
      broke += Number(expected.length > 0);
      errors = now;
    }
    assert.ok(broke > 50 && broke < 190, `${broke} edits broke something`);
    assert.deepEqual(userView(), view);
  });
});
