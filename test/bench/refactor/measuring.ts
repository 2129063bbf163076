// The extension host's side of in-editor.ts.
import { writeFileSync } from "node:fs";
import { homedir } from "node:os";
import * as vscode from "vscode";
import { startToolTimer } from "../tool-timer.ts";

/** A `run` that calls `measure` for each folder of the window, with a Pi of its own. */
export function measuring(measure: (project: string, root: string, pi) => Promise<object[]>) {
  return async () => {
    const results = [];
    let failure: string | undefined;
    try {
      await vscode.extensions.getExtension("pi-hub.pi-hub").activate();
      for (const { name, uri } of vscode.workspace.workspaceFolders) {
        const pi = await startToolTimer(uri.fsPath, homedir());
        const rows = await measure(name, uri.fsPath, pi).finally(pi.close);
        results.push(...rows.map((row) => ({ project: name, ...row })));
      }
    } catch (error) {
      failure = error.stack;
    }
    writeFileSync(process.env.BENCH_REPORT, JSON.stringify({ results, failure }));
  };
}
