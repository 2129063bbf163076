import assert from "node:assert/strict";
import * as vscode from "vscode";
import { closing } from "../../support/cleanup.ts";
import { eventually } from "../../support/eventually.ts";
import { range } from "../../support/window.ts";
import { joinHub, projectWith, show, workspaceRoot } from "./editor.ts";

const { executeCommand } = vscode.commands;
const messagesOf = ({ documents }) => documents.flatMap(({ diagnostics }) => diagnostics.map(({ message }) => message));

/** Publishes diagnostics as any language extension does. */
async function publish(entries: [vscode.Uri, [number, string, object?][]][]) {
  const collection = vscode.languages.createDiagnosticCollection("test");
  await closing({ close: () => collection.dispose() });
  for (const [uri, problems] of entries) {
    const diagnostics = problems.map(([line, message, more]) =>
      Object.assign(new vscode.Diagnostic(new vscode.Range(line, 0, line, 3), message), more),
    );
    collection.set(uri, diagnostics);
  }
}

suite("sending to Pi:", () => {
  test("the explorer's files and folders are mentioned whole", async () => {
    const { uri, path } = projectWith({ "docs/a.txt": "" });
    const client = await joinHub();
    await executeCommand("piHub.mentionFile", uri("docs"), [uri("docs"), uri("docs/a.txt")]);
    const expected = ["docs", "docs/a.txt"].map((name) => ({ type: "mention", file: path(name), spans: [] }));
    await eventually(() => assert.deepEqual(client.events("mention"), expected));
  });

  test("problems are those under the selection, else the file's, or the workspace's", async () => {
    const { uri, path } = projectWith({ "a.txt": "one\ntwo words\nthree\n", "b.txt": "" });
    const linked = {
      source: "lint",
      code: { value: 7, target: vscode.Uri.parse("about:blank") },
      severity: vscode.DiagnosticSeverity.Warning,
    };
    await publish([
      [
        uri("a.txt"),
        [
          [1, "inside", linked],
          [2, "next line"],
          [0, "a hint", { severity: vscode.DiagnosticSeverity.Hint }],
        ],
      ],
      [uri("b.txt"), [[0, "elsewhere"]]],
    ]);
    const client = await joinHub();
    const attach = async (command, scope) => {
      await executeCommand(command);
      return client.untilEvent("diagnostics", (event) => assert.equal(event.scope, scope));
    };
    await show(uri("a.txt"), [1, 1, 2, 0]);
    assert.deepEqual(await attach("piHub.attachProblems", "selection"), {
      type: "diagnostics",
      scope: "selection",
      file: path("a.txt"),
      selectionLines: [{ start: 1, end: 1, text: { head: "two words", totalCharacters: 9, totalLines: 1 } }],
      documents: [
        {
          uri: uri("a.txt").toString(),
          diagnostics: [
            { message: "inside", range: range(1, 0, 1, 3), severity: "Warning", source: "lint", code: "7" },
          ],
        },
      ],
    });
    await show(uri("a.txt"), [0, 0, 0, 0]);
    assert.deepEqual(messagesOf(await attach("piHub.attachProblems", "file")), ["inside", "next line"]);
    assert.ok(messagesOf(await attach("piHub.attachWorkspaceProblems", "workspace")).includes("elsewhere"));
  });

  test("with two sessions the user picks one, and only it gets the mention", async () => {
    const { uri } = projectWith({ "a.txt": "text" });
    const first = await joinHub(workspaceRoot(), { session: { id: "1", name: "First" } });
    const second = await joinHub(workspaceRoot(), { session: { id: "2", name: "Second" } });
    await show(uri("a.txt"), [0, 0, 0, 4]);
    let picked = false;
    void executeCommand("piHub.mentionSelection").then(() => {
      picked = true;
    });
    await eventually(async () => {
      await executeCommand("workbench.action.acceptSelectedQuickOpenItem");
      assert.ok(picked);
    });
    await Promise.all([first.call("ping"), second.call("ping")]);
    assert.deepEqual([first.events("mention").length, second.events("mention").length], [1, 0]);
  });

  test("the only default key that is shadowed is Detect Language's", async () => {
    await executeCommand("workbench.action.openDefaultKeybindingsFile");
    const text = await eventually(() => {
      const listing = vscode.window.activeTextEditor?.document.getText();
      assert.match(listing, /piHub\.mentionSelection/);
      return listing;
    });
    const commands = [...text.matchAll(/"key": "shift\+alt\+[ld]",\s*"command": "([^"]+)"/g)].map(
      ([, command]) => command,
    );
    assert.deepEqual([...new Set(commands)].sort(), [
      "editor.detectLanguage",
      "notebook.cell.detectLanguage",
      "piHub.attachProblems",
      "piHub.mentionSelection",
    ]);
  });
});
