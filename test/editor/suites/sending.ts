import assert from "node:assert/strict";
import * as vscode from "vscode";
import { liveProblems } from "../../../src/vscode/panel/live-problems.ts";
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

  test("of more than 5,000 problems the worst are sent, with the count of the others", async () => {
    const { uri } = projectWith({ "a.txt": "" });
    const warning = { severity: vscode.DiagnosticSeverity.Warning };
    await publish([[uri("a.txt"), Array.from({ length: 5000 }, () => [0, "warning", warning])]]);
    await show(uri("a.txt"));
    const client = await joinHub();
    const attach = async (expected: unknown[]) => {
      await executeCommand("piHub.attachProblems");
      await client.untilEvent("diagnostics", (event) =>
        assert.deepEqual([messagesOf(event).length, messagesOf(event).at(-1), event.omitted], expected),
      );
    };
    await attach([5000, "warning", undefined]);
    await publish([[uri("a.txt"), [[0, "error"]]]]);
    await attach([5000, "error", 1]);
  });

  test("the panel lists the worst 1,000 problems of a file, and says when there are more", async () => {
    const file = projectWith({}).uri("a.txt");
    const summary = ({ listed, isCut }) => [listed.length, listed[0].problem.message, isCut];
    const warning = { severity: vscode.DiagnosticSeverity.Warning };
    await publish([[file, Array.from({ length: 1000 }, () => [0, "warning", warning])]]);
    assert.deepEqual(summary(liveProblems(file)), [1000, "warning", false]);
    await publish([[file, [[5, "error"]]]]);
    assert.deepEqual(summary(liveProblems(file)), [1000, "error", true]);
  });

  test("a problem with an endless range and no severity is sent as the editor shows it", async () => {
    const { uri } = projectWith({ "a.txt": "one" });
    const odd = { range: new vscode.Range(0, 0.5, 0, Number.POSITIVE_INFINITY), severity: undefined };
    await publish([[uri("a.txt"), [[0, "odd", odd]]]]);
    const client = await joinHub();
    await show(uri("a.txt"));
    await executeCommand("piHub.attachProblems");
    const { documents } = await client.untilEvent("diagnostics", () => {});
    assert.deepEqual(documents[0].diagnostics, [
      { message: "odd", range: range(0, 0, 0, 2 ** 31 - 1), severity: "Error" },
    ]);
  });

  test("a document that is no file on this machine is not mentioned as one", async () => {
    const { uri, path } = projectWith({ "a.txt": "" });
    const client = await joinHub();
    const virtual = vscode.Uri.parse("virtual:/b.txt");
    await executeCommand("piHub.mentionFile", virtual, [virtual, uri("a.txt")]);
    await client.call("ping");
    assert.deepEqual(client.events("mention"), [{ type: "mention", file: path("a.txt"), spans: [] }]);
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
