import * as vscode from "vscode";
import { diagnose } from "../hub/doctor/doctor.ts";
import { errorMessage } from "../platform/text.ts";
import { HubClient } from "../protocol/client.ts";
import { hasExtensionFor } from "./checks/served-languages.ts";
import { workspacePaths } from "./window-hub.ts";

const REPORT = vscode.Uri.parse("pi-hub-doctor:/Pi Hub Doctor");

/** Shows the doctor's report on each workspace folder, as a read-only document. */
export function registerDoctor(): vscode.Disposable {
  let report = "";
  const changed = new vscode.EventEmitter<vscode.Uri>();
  const provider = { onDidChange: changed.event, provideTextDocumentContent: () => report };
  return vscode.Disposable.from(
    changed,
    vscode.workspace.registerTextDocumentContentProvider(REPORT.scheme, provider),
    vscode.commands.registerCommand("piHub.doctor", async () => {
      const progress = { location: vscode.ProgressLocation.Window, title: vscode.l10n.t("Pi Hub: looking") };
      const reports = await vscode.window.withProgress(progress, () => Promise.all(workspacePaths().map(reportOn)));
      report =
        reports.join("\n\n") || vscode.l10n.t("No folder is open. Pi connects to the window that has its folder open.");
      changed.fire(REPORT);
      await vscode.window.showTextDocument(REPORT);
    }),
  );
}

/** It comes in through the lockfile and the socket, as Pi does, so that those are put to the test too. */
async function reportOn(cwd: string): Promise<string> {
  const client = new HubClient({ cwd, mode: "cli" });
  const report = await diagnose(client, undefined, hasExtensionFor).then(({ text }) => text, errorMessage);
  await client.close();
  return `${cwd}\n\n${report}\n`;
}
