import { join } from "node:path";
import * as vscode from "vscode";
import { flushLogs } from "../log/log.ts";
import { baselineOf, READOUT_FILE, takeReadout, writeReadout } from "../monitor/readout.ts";
import type { Readout } from "../monitor/shape.ts";
import { errorMessage } from "../platform/text.ts";
import { warn } from "./messages.ts";
import { workspacePaths } from "./window-hub.ts";

export async function writeWindowReadout(): Promise<void> {
  const file = readoutFile();
  if (!file) return warn(vscode.l10n.t("Open a folder first: {0} is written into it.", READOUT_FILE));
  flushLogs();
  try {
    const progress = { location: vscode.ProgressLocation.Window, title: vscode.l10n.t("Pi Hub: reading the logs") };
    await vscode.window.withProgress(progress, () => writeReadout(file, { pid: process.pid }));
    await vscode.window.showTextDocument(vscode.Uri.file(file));
  } catch (error) {
    warn(errorMessage(error));
  }
}

/** The readout of this window with its children and clients. It writes no file. */
export async function windowReadout(): Promise<Readout> {
  flushLogs();
  const file = readoutFile();
  const previous = file && (await baselineOf(file));
  return (await takeReadout({ pid: process.pid, previous: typeof previous === "object" ? previous : undefined }))
    .readout;
}

function readoutFile(): string | undefined {
  const [folder] = workspacePaths();
  return folder && join(folder, READOUT_FILE);
}
