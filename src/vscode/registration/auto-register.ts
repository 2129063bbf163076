import { existsSync } from "node:fs";
import * as vscode from "vscode";
import { canonicalPath } from "../../platform/paths.ts";
import { agentDir } from "../../platform/state.ts";
import { errorMessage } from "../../platform/text.ts";
import { warn } from "../messages.ts";

const SETTING = "piHub.registerWithPi";

/** Keeps Pi's registration in step with the setting. Pi may be installed later, so a terminal prompts another look. */
export function registerWithPi(extensionPath: string): vscode.Disposable {
  let applied: boolean | undefined;
  let work = Promise.resolve();
  const sync = (): void => {
    const wanted = vscode.workspace.getConfiguration().get(SETTING, true);
    if (wanted === applied || (wanted && !existsSync(agentDir()))) return;
    applied = wanted;
    work = work
      .then(() => apply(wanted, canonicalPath(extensionPath)))
      .catch((error) => warn(vscode.l10n.t("Pi Hub could not register with Pi: {0}", errorMessage(error))));
  };
  sync();
  return vscode.Disposable.from(
    vscode.workspace.onDidChangeConfiguration(sync),
    vscode.window.onDidChangeWindowState(sync),
    vscode.window.onDidOpenTerminal(sync),
    vscode.window.onDidEndTerminalShellExecution(sync),
  );
}

async function apply(wanted: boolean, extensionDir: string): Promise<void> {
  const { register, unregister } = await import("./registry.ts");
  if (!wanted) await unregister(extensionDir);
  else if (await register(extensionDir, agentDir())) void announce();
}

async function announce(): Promise<void> {
  const message = vscode.l10n.t(
    "Pi Hub is now part of Pi. Start Pi in this project, or type /reload in a running one.",
  );
  const start = vscode.l10n.t("Start Pi");
  const settings = vscode.l10n.t("Settings");
  const answer = await vscode.window.showInformationMessage(message, start, settings);
  if (answer === start) await vscode.commands.executeCommand("piHub.startPi");
  if (answer === settings) await vscode.commands.executeCommand("workbench.action.openSettings", SETTING);
}
