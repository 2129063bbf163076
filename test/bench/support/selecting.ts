// Runs in the extension host: grows a selection line by line, and notes when the editor reports each change.
import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import { eventually } from "../../support/eventually.ts";

export async function run() {
  await vscode.extensions.getExtension("pi-hub.pi-hub").activate();
  const file = vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, "lines.txt");
  const editor = await vscode.window.showTextDocument(file);
  await eventually(() => assert.ok(existsSync(join(process.env.BENCH_FOLDER, "connected"))));
  // The editor is still starting its other extensions.
  await sleep(3000);
  const events = [];
  vscode.window.onDidChangeTextEditorSelection(({ selections }) => {
    events.push([selections[0].end.line, Number(process.hrtime.bigint()) / 1e6]);
  });
  for (let line = 1; line <= 400; line++) {
    editor.selection = new vscode.Selection(0, 0, line, 4);
    // First at the pace of a held key, then at that of a dragged mouse.
    await sleep(line <= 200 ? 33 : 8);
  }
  await sleep(500);
  writeFileSync(join(process.env.BENCH_FOLDER, "events.json"), JSON.stringify(events));
}
