import * as vscode from "vscode";

let channel: vscode.LogOutputChannel | undefined;

export function outputChannel(): vscode.LogOutputChannel {
  channel ??= vscode.window.createOutputChannel("Pi Hub", { log: true });
  return channel;
}

/** Shows and logs a message that may quote a file's name or a setting. */
export function warn(message: string): void {
  outputChannel().warn(message);
  void vscode.window.showWarningMessage(withoutLinks(message));
}

/** A notification turns `[text](command:…)` into a link that runs the command. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "]\u200B(");
}

/** Labels turn `$(name)` into an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll("$(", "\\$(");
}
