import assert from "node:assert/strict";
import { homedir } from "node:os";
import * as vscode from "vscode";
import { closing } from "../../support/cleanup.ts";
import { eventually } from "../../support/eventually.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { range } from "../../support/window.ts";
import { lockfilesIn } from "../../support/wire.ts";
import { closeAllEditors, joinHub, projectWith, show, workspaceRoot } from "./editor.ts";

const { executeCommand } = vscode.commands;
const selectedText = (text: string) => (event) => assert.equal(event.spans[0]?.text?.head, text);

suite("selection:", () => {
  test("ranges end inclusively, whole lines lose their last break, and a cursor has no text", async () => {
    const { uri, path } = projectWith({ "a.txt": "one\r\ntwo 😀\r\nthree\r\nfour\r\n" });
    const client = await joinHub();
    await show(uri("a.txt"), [0, 0, 2, 0], [2, 4, 2, 1], [3, 2, 3, 2]);
    await client.untilEvent("selection", (event) =>
      assert.deepEqual(event, {
        type: "selection",
        file: path("a.txt"),
        spans: [
          {
            range: range(0, 0, 1, 5),
            text: { head: "one\r\ntwo 😀", totalCharacters: 11, totalLines: 2 },
            wholeLines: true,
          },
          { range: range(2, 1, 2, 3), text: { head: "hre", totalCharacters: 3, totalLines: 1 } },
          { range: range(3, 2, 3, 2) },
        ],
      }),
    );
  });

  test("a huge selection travels as its two ends", async () => {
    const { uri } = projectWith({ "a.txt": Array.from({ length: 50_000 }, (_, line) => `line ${line}`).join("\n") });
    await show(uri("a.txt"), [0, 0, 49_999, 10]);
    const { spans } = await (await joinHub()).untilEvent("selection", (event) => assert.ok(event.spans[0].text));
    const { head, tail, totalLines } = spans[0].text;
    assert.deepEqual([totalLines, head.split("\n").at(-1), tail.split("\n")[0]], [50_000, "line 99", "line 49900"]);
  });

  test("of more than 100 cursors the first are shared", async () => {
    const { uri } = projectWith({ "a.txt": "\n".repeat(200) });
    const client = await joinHub();
    for (const [count, first] of [
      [100, 0],
      [101, 50],
    ]) {
      await show(uri("a.txt"), ...Array.from({ length: count }, (_, index) => [first + index, 0, first + index, 0]));
      await client.untilEvent("selection", ({ spans }) =>
        assert.deepEqual([spans.length, spans[99]?.range.end.line], [100, first + 99]),
      );
    }
  });

  test("it outlasts a terminal in an editor tab, and ends when its own tab closes", async () => {
    const { uri } = projectWith({ "a.txt": "keep me" });
    await show(uri("a.txt"), [0, 0, 0, 4]);
    const terminal = vscode.window.createTerminal({ location: vscode.TerminalLocation.Editor });
    await closing({ close: () => terminal.dispose() });
    terminal.show();
    await eventually(() => assert.equal(vscode.window.activeTextEditor, undefined));
    const client = await joinHub();
    await client.untilEvent("selection", selectedText("keep"));
    await vscode.window.tabGroups.close(vscode.window.tabGroups.activeTabGroup.tabs[0]);
    await client.untilEvent("selection", ({ file }) => assert.equal(file, null));
  });

  test("its text follows an edit", async () => {
    const { uri } = projectWith({ "a.txt": "a cat here" });
    const client = await joinHub();
    const editor = await show(uri("a.txt"), [0, 0, 0, 10]);
    await client.untilEvent("selection", selectedText("a cat here"));
    await editor.edit((builder) => builder.replace(new vscode.Range(0, 2, 0, 5), "dog"));
    await client.untilEvent("selection", selectedText("a dog here"));
  });

  test("both sides of a diff name the real file", async () => {
    const { uri, path } = projectWith({ "a.txt": "new text" });
    const provider = vscode.workspace.registerTextDocumentContentProvider("past", {
      provideTextDocumentContent: () => "old text",
    });
    await closing({ close: () => provider.dispose() });
    const client = await joinHub();
    await executeCommand("vscode.diff", vscode.Uri.parse("past:/revision"), uri("a.txt"));
    await eventually(() => assert.equal(vscode.window.activeTextEditor?.document.uri.scheme, "file"));
    vscode.window.activeTextEditor.selection = new vscode.Selection(0, 0, 0, 3);
    assert.equal((await client.untilEvent("selection", selectedText("new"))).file, path("a.txt"));
    await executeCommand("workbench.action.compareEditor.focusSecondarySide");
    await eventually(() => assert.equal(vscode.window.activeTextEditor?.document.uri.scheme, "past"));
    vscode.window.activeTextEditor.selection = new vscode.Selection(0, 0, 0, 3);
    const { file, earlierVersion } = await client.untilEvent("selection", selectedText("old"));
    assert.deepEqual([file, earlierVersion], [path("a.txt"), true]);
    await closeAllEditors();
  });

  test("in a notebook it names the cell and counts lines within it, or takes whole cells", async () => {
    const cell = (id, source) => ({ id, source, cell_type: "code", metadata: {}, outputs: [], execution_count: null });
    const cells = [cell("first", "a = 1"), cell("second", "b = 2\nc = 3")];
    const { uri, path } = projectWith({
      "nb.ipynb": JSON.stringify({ nbformat: 4, nbformat_minor: 5, metadata: {}, cells }),
    });
    const client = await joinHub();
    const notebook = await vscode.workspace.openNotebookDocument(uri("nb.ipynb"));
    const notebookEditor = await vscode.window.showNotebookDocument(notebook);
    await show(notebook.cellAt(1).document.uri, [1, 0, 1, 1]);
    const { file, spans } = await client.untilEvent("selection", selectedText("c"));
    assert.deepEqual(
      [file, spans[0].cell, spans[0].range],
      [path("nb.ipynb"), { index: 1, id: "second" }, range(1, 0, 1, 0)],
    );
    notebookEditor.selections = [new vscode.NotebookRange(0, 2)];
    await client.untilEvent("selection", (event) =>
      assert.deepEqual(
        event.spans.map((span) => [span.cell.id, span.range, span.text?.head]),
        [
          ["first", undefined, "a = 1"],
          ["second", undefined, "b = 2\nc = 3"],
        ],
      ),
    );
  });

  test("a secret's text is withheld, and a pause withholds everything, but a mention goes through", async () => {
    const { uri } = projectWith({ ".env.local": "KEY=abc123" });
    const client = await joinHub();
    await show(uri(".env.local"), [0, 0, 0, 10]);
    await client.untilEvent("selection", (event) =>
      assert.deepEqual([event.withheld, event.spans[0]?.range.end.character], ["secret", 9]),
    );
    await executeCommand("piHub.toggleSharing");
    await closing({ close: () => executeCommand("piHub.toggleSharing") });
    await client.untilEvent("selection", (event) => assert.deepEqual([event.withheld, event.file], ["paused", null]));
    assert.doesNotMatch(JSON.stringify(client.frames), /abc123/);
    await executeCommand("piHub.mentionSelection");
    await client.untilEvent("mention", selectedText("KEY=abc123"));
  });

  test("the lockfile follows the workspace's folders, and a removed folder's client is let go", async () => {
    const added = scratchFolder();
    const workspaces = () => lockfilesIn(homedir())[0].workspaces;
    vscode.workspace.updateWorkspaceFolders(1, 0, { uri: vscode.Uri.file(added) });
    await eventually(() => assert.deepEqual(workspaces(), [workspaceRoot(), added]));
    const client = await joinHub(added);
    vscode.workspace.updateWorkspaceFolders(1, 1);
    await client.closed;
    assert.deepEqual(workspaces(), [workspaceRoot()]);
  });
});
