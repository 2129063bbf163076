import { existsSync } from "node:fs";
import * as vscode from "vscode";
import { canonicalPath } from "../../platform/paths.ts";
import { agentDir } from "../../platform/state.ts";
import { errorMessage } from "../../platform/text.ts";
import { warn } from "../messages.ts";

const SETTING = "piHub.registerWithPi";

export interface Registration extends vscode.Disposable {
  /** Puts back whatever is missing, and rejects if it cannot. */
  repair(): Promise<void>;
}

/**
 * Installs the `pi-hub` command, and keeps Pi's registration in step with the setting. Pi may be installed later, so a
 * terminal prompts another look.
 */
export function registerWithPi(extensionPath: string): Registration {
  const isWanted = (): boolean => vscode.workspace.getConfiguration().get(SETTING, true) && existsSync(agentDir());
  let applied: boolean | undefined;
  let work = Promise.resolve();
  const repair = (): Promise<void> => {
    const wanted = isWanted();
    applied = wanted;
    work = work.catch(() => {}).then(() => apply(wanted, canonicalPath(extensionPath)));
    return work;
  };
  const sync = (): void => {
    if (isWanted() === applied) return;
    repair().catch((error) => warn(vscode.l10n.t("Pi Hub could not register with Pi: {0}", errorMessage(error))));
  };
  sync();
  const listeners = vscode.Disposable.from(
    vscode.workspace.onDidChangeConfiguration(sync),
    vscode.window.onDidChangeWindowState(sync),
    vscode.window.onDidOpenTerminal(sync),
    vscode.window.onDidEndTerminalShellExecution(sync),
  );
  return { repair, dispose: () => listeners.dispose() };
}

async function apply(withPi: boolean, extensionDir: string): Promise<void> {
  const { register } = await import("./registry.ts");
  if (await register(extensionDir, withPi ? agentDir() : undefined)) void announce();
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
