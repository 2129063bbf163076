import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { Agent } from "../../support/agent.ts";
import { closing } from "../../support/cleanup.ts";
import { eventually } from "../../support/eventually.ts";
import { hasTools, linkPackages } from "../../support/project-tools.ts";
import { TSCONFIG } from "../../support/random-types.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { agentIn, joinHub, show, userView } from "./editor.ts";

/** Breaks a file and mends it, each within the edit's result or late. */
async function breakAndMend(files, name: string, broken: string, expected: RegExp) {
  const { agent, ...project } = await agentIn(files);
  // A server that is starting may first say that all is well.
  const status = /old|colr/.test(files[name]) ? "issues" : "clean";
  await eventually(async () => assert.equal((await agent.list(name)).rows[0].status, status), 60_000);
  const found = await agent.settled(await agent.write({ [name]: broken }));
  assert.match(found.join(), expected);
  assert.deepEqual(await agent.settled(await agent.write({ [name]: files[name] })), []);
  assert.deepEqual(userView().tabs, []);
  return { agent, ...project };
}

/** An extension that flags each line with "bad", `delayMs` after every change of a file with this ending. */
async function slowExtension(ending: string, delayMs: number, { speaksWhenClean = true, onChange = undefined } = {}) {
  const collection = vscode.languages.createDiagnosticCollection(ending);
  const lint = async (document: vscode.TextDocument) => {
    if (!document.fileName.endsWith(ending)) return;
    const lines = document.getText().split("\n");
    await onChange?.(() => collection.set(document.uri, []), document);
    await sleep(delayMs);
    const found = lines.flatMap((text, line) =>
      text.includes("bad") ? [new vscode.Diagnostic(new vscode.Range(line, 0, line, 1), text)] : [],
    );
    if (speaksWhenClean || found.length > 0 || collection.get(document.uri)?.length)
      collection.set(document.uri, found);
  };
  const listeners = [
    vscode.workspace.onDidOpenTextDocument(lint),
    vscode.workspace.onDidChangeTextDocument(({ document }) => lint(document)),
  ];
  collection.set(vscode.Uri.file(`/first${ending}`), []);
  await closing({ close: () => vscode.Disposable.from(...listeners).dispose() });
  await sleep(200);
  return collection;
}

suite("checking other languages:", () => {
  test("JSON and CSS, through the built-in extensions, without an old problem", async () => {
    await breakAndMend({ "a.json": '{"a": 1}\n' }, "a.json", '{"a": 1,\n"b"}\n', /^a\.json:2 \d+$/);
    await breakAndMend(
      { "a.css": "a { colr: red }\n" },
      "a.css",
      "\nb { wdth: 0 }\na { colr: red }\n",
      /^a\.css:2 unknownProperties$/,
    );
  });

  test("the user's tabs, focus, preview and unsaved text stay while five other files are checked", async () => {
    const names = [1, 2, 3, 4, 5].map((number) => `${number}.json`);
    const { agent, uri } = await agentIn({
      "mine.json": "{}",
      "preview.txt": "",
      ...Object.fromEntries(names.map((name) => [name, "{}"])),
    });
    await vscode.window.showTextDocument(uri("preview.txt"), { preview: true });
    const editor = await show(uri("mine.json"));
    await editor.edit((builder) => builder.insert(new vscode.Position(0, 1), '"typed"'));
    await agent.list("1.json");
    const view = userView();
    const report = await agent.write(Object.fromEntries([...names, "mine.json"].map((name) => [name, "{,}"])));
    assert.deepEqual([...new Set((await agent.settled(report)).map((place) => place.split(":")[0]))], names);
    assert.match(report.text, /The user has unsaved changes to mine\.json/);
    assert.deepEqual(userView(), view);
  });

  test("a borrowed tab is never shared as the selection", async () => {
    const { agent } = await agentIn({ "a.json": "{}" });
    await agent.settled(await agent.write({ "a.json": "{,}" }));
    assert.deepEqual(
      agent.client.events("selection").filter(({ file }) => file !== null),
      [],
    );
  });

  test("a server that takes two seconds has its error told once, and never after the fix", async () => {
    await slowExtension(".slow", 2000);
    const { agent } = await agentIn({ "a.slow": "fine" });
    const first = await agent.write({ "a.slow": "bad one" });
    assert.match((await agent.settled(first)).join(), /^a\.slow:1( \?)?$/);
    await agent.settled(await agent.write({ "a.slow": "fine" }));
    const told = [await agent.write({ "a.slow": "bad two" }), await agent.write({ "a.slow": "fine again" })];
    assert.deepEqual([...agent.places(told[0]), ...(await agent.settled(told[1]))], []);
  });

  test("a server that says nothing of a clean file is reported as silent, not as a pass", async () => {
    await slowExtension(".quiet", 20, { speaksWhenClean: false });
    const { agent } = await agentIn({ "a.quiet": "fine" });
    const report = await agent.write({ "a.quiet": "still fine" });
    assert.deepEqual([report.verdict, report.rows[0].status], ["incomplete", "pending"]);
    assert.match(report.text, /silent so far, which is no confirmed pass/);
    await agent.late("cancel");
  });

  test("a server that first repeats the old text's problems is waited for", async () => {
    await slowExtension(".echo", 700);
    const repeater = vscode.languages.createDiagnosticCollection("repeater");
    const { agent, uri } = await agentIn({ "a.echo": "fine\nbad old" });
    const listener = vscode.workspace.onDidChangeTextDocument(() => repeater.set(uri("a.echo"), []));
    await closing({ close: () => vscode.Disposable.from(listener, repeater).dispose() });
    await eventually(async () => assert.match((await agent.list("a.echo")).text, /bad old/));
    assert.deepEqual(await agent.settled(await agent.write({ "a.echo": "bad new\nfine\nbad old" })), ["a.echo:1"]);
  });

  const clearings = {
    "at once": (clear) => clear(),
    "a moment later": (clear) => sleep(120).then(clear),
  };
  for (const [index, [when, clearing]] of Object.entries(clearings).entries()) {
    test(`an extension that clears its findings ${when} and is slow with the new ones never passes for clean`, async () => {
      const name = `a.clears${index}`;
      const onChange = async (clear, { version }) => {
        if (version === 1) return;
        await clearing(clear);
        await sleep(1500);
      };
      await slowExtension(`.clears${index}`, 0, { onChange });
      const { agent } = await agentIn({ [name]: "fine" });
      for (const [text, line] of [
        ["bad one", 1],
        ["bad one\nbad two", 2],
      ]) {
        const report = await agent.write({ [name]: text });
        assert.notEqual(report.verdict, "clean");
        assert.match((await agent.settled(report)).join(), new RegExp(`^${name}:${line}( \\?)?$`));
      }
    });
  }

  test("findings that vanish for no reason, as in a restart, are waited for", async () => {
    const collection = await slowExtension(".restarts", 0);
    const { agent, uri } = await agentIn({ "a.restarts": "bad old" });
    await eventually(async () => assert.match((await agent.list("a.restarts")).text, /bad old/));
    const [found] = collection.get(uri("a.restarts"));
    collection.clear();
    await sleep(1000);
    const listing = agent.list("a.restarts");
    await sleep(1000);
    collection.set(uri("a.restarts"), [new vscode.Diagnostic(found.range, found.message)]);
    assert.match((await listing).text, /bad old/);
  });

  test("a language with no server is named once, with what it needs", async () => {
    const { agent } = await agentIn({});
    assert.match(
      (await agent.write({ "a.zig": "1" })).text,
      /Not checked: lsp \(Zig needs zls, installed outside the project\)/,
    );
    assert.deepEqual(
      [(await agent.write({ "a.zig": "2" })).text, (await agent.write({ "README.md": "# Hi" })).text],
      ["", ""],
    );
  });

  for (const mode of ["pull", "push"]) {
    test(`Pyright in another extension, with ${mode}ed diagnostics`, async () => {
      // An ending of its own keeps our own Pyright out of it.
      const ending = `.py${mode}`;
      const initializationOptions = { disablePullDiagnostics: mode === "push" };
      const options = { documentSelector: [{ pattern: `**/*${ending}` }], initializationOptions };
      const client = new LanguageClient(mode, { command: "pyright-langserver", args: ["--stdio"] }, options);
      await closing({ close: () => client.dispose() });
      await client.start();
      client.diagnostics.set(vscode.Uri.file(`/first${ending}`), []);
      await sleep(200);
      await breakAndMend(
        { [`a${ending}`]: "old: str = 1\n" },
        `a${ending}`,
        "print(missing)\nold: str = 1\n",
        /^a\.py\w+:1 reportUndefinedVariable$/,
      );
    });
  }

  test("Pyright is started where no extension serves Python, and a broken importer is found through the index", async () => {
    const files = {
      "lib.py": "def area(side):\n    return side\n",
      "app.py": "from lib import area\n\narea(1)\nold: str = 1\n",
    };
    const { agent } = await breakAndMend(
      files,
      "lib.py",
      "def area(side):\n    return sid\n",
      /^lib\.py:2 reportUndefinedVariable$/,
    );
    const report = await agent.write({ "lib.py": "def area(side, other):\n    return side\n" });
    assert.match((await agent.settled(report)).join(), /^app\.py:3 reportCallIssue( \?)?$/);
  });

  if (hasTools("ruff")) {
    test("a problem that the server and a linter both find is told once", async () => {
      const collection = vscode.languages.createDiagnosticCollection("ruff extension");
      const { agent, uri } = await agentIn({ "ruff.toml": "", "a.py": "x = 1\n" });
      const unused = Object.assign(new vscode.Diagnostic(new vscode.Range(0, 7, 0, 9), "Unused import"), {
        source: "Ruff",
        code: "F401",
      });
      const listener = vscode.workspace.onDidChangeTextDocument(() => collection.set(uri("a.py"), [unused]));
      await closing({ close: () => vscode.Disposable.from(listener, collection).dispose() });
      await agent.list("a.py");
      assert.deepEqual(await agent.settled(await agent.write({ "a.py": "import os\n" })), ["a.py:1 F401"]);
    });
  }

  if (hasTools("gopls", "go")) {
    test("gopls is started for Go, also in a second workspace folder", async () => {
      const main = "package main\n\nfunc main() {\n}\n";
      await breakAndMend(
        { "go.mod": "module shop\n\ngo 1.21\n", "main.go": main },
        "main.go",
        main.replace("{\n", "{\n\tmissing()\n"),
        /^main\.go:4 UndeclaredName$/,
      );
      const second = scratchFolder({
        "go.mod": "module other\n\ngo 1.21\n",
        "main.go": "package main\n\nvar a int = missing\n",
      });
      vscode.workspace.updateWorkspaceFolders(1, 0, { uri: vscode.Uri.file(second) });
      await closing({ close: () => vscode.workspace.updateWorkspaceFolders(1, 1) });
      const agent = new Agent(await eventually(() => joinHub(second)), second);
      await eventually(async () => assert.match((await agent.list("main.go")).text, /UndeclaredName/), 60_000);
    });
  }

  if (hasTools("clangd")) {
    test("clangd is started for C", async () => {
      await breakAndMend(
        { "a.c": "int main(void) {\n  return 0;\n}\n" },
        "a.c",
        "int main(void) {\n  return missing;\n}\n",
        /^a\.c:2 undeclared_var_use$/,
      );
    });
  }

  test("a TypeScript 7 project gets the compiler's own server", async () => {
    const { agent, folder } = await agentIn({ "tsconfig.json": TSCONFIG, "a.ts": "export const a = 1;\n" });
    linkPackages(folder, { typescript: "typescript" });
    await agent.list("a.ts");
    const report = await agent.write({ "a.ts": "export const a: string = 1;\n" });
    assert.deepEqual(await agent.settled(report), ["a.ts:1 2322"]);
    assert.match((await agent.write({ "a.ts": "export const a = 1;\n" })).text, /no new problems from TypeScript 7/);
  });
});
