// The editor's view of files that the checks know by their canonical paths.
import { join, relative } from "node:path";
import * as vscode from "vscode";
import { timed } from "../../log/log.ts";
import { canonicalPath, isWithin } from "../../platform/paths.ts";
import type { Finding } from "../../protocol/findings.ts";
import { codeOf, severityOf, wholePosition } from "../diagnostics.ts";
import { nextEvent } from "./next-event.ts";

/** A write reaches a loaded document in about a tenth of a second, unless its folder is not watched. */
const RELOAD_TIMEOUT_MS = 5000;

/** The name under which the editor knows a file, which differs where a workspace folder was opened through a link. */
export function editorUri(path: string): vscode.Uri {
  for (const { uri } of vscode.workspace.workspaceFolders ?? []) {
    const root = canonicalPath(uri.fsPath);
    if (isWithin(root, path)) return vscode.Uri.file(join(uri.fsPath, relative(root, path)));
  }
  return vscode.Uri.file(path);
}

/** How the editor would name a canonical folder to the user. */
export function folderLabel(path: string): string {
  const uri = editorUri(path);
  const folder = vscode.workspace.getWorkspaceFolder(uri);
  return folder && relative(folder.uri.fsPath, uri.fsPath) === ""
    ? folder.name
    : vscode.workspace.asRelativePath(uri, true);
}

export function hasUnsavedChanges(path: string): boolean {
  const documents = [...vscode.workspace.textDocuments, ...vscode.workspace.notebookDocuments];
  return documents.some(({ isDirty, uri }) => isDirty && uri.scheme === "file" && canonicalPath(uri.fsPath) === path);
}

/** The editor makes line endings uniform, and may read a file that is not UTF-8 in a code page of its own. */
export function holdsText(document: vscode.TextDocument, text: string): boolean {
  const comparable = (content: string): string =>
    text.includes("\uFFFD") ? content.replace(/[^ -~]/g, "") : content.replace(/\r\n?/g, "\n");
  return document.getText() === text || comparable(document.getText()) === comparable(text);
}

/** Loads a file's document, and waits until it has `text` or unsaved changes that will keep it from that. */
export async function loadDocument(
  path: string,
  text: string,
  signal: AbortSignal,
): Promise<{ document: vscode.TextDocument; state: "current" | "unsaved" | "stale" }> {
  const document = await vscode.workspace.openTextDocument(editorUri(path));
  const isDecided = (): boolean => document.isDirty || holdsText(document, text);
  const isDone = (change: vscode.TextDocumentChangeEvent): boolean => change.document === document && isDecided();
  const reloaded = (): Promise<boolean> =>
    nextEvent(vscode.workspace.onDidChangeTextDocument, isDone, RELOAD_TIMEOUT_MS, signal);
  const bound = { timeoutMs: RELOAD_TIMEOUT_MS, awaitedBy: "a language server's answer" };
  if (!isDecided() && !(await timed("document_lag", bound, reloaded))) return { document, state: "stale" };
  return { document, state: document.isDirty ? "unsaved" : "current" };
}

/** The errors and warnings that the editor holds for a file now. */
export function publishedFindings(path: string, diagnostics: readonly vscode.Diagnostic[]): Finding[] {
  return diagnostics
    .filter((diagnostic) => severityOf(diagnostic) <= vscode.DiagnosticSeverity.Warning)
    .map((diagnostic) => ({
      path,
      line: wholePosition(diagnostic.range.start).line + 1,
      column: wholePosition(diagnostic.range.start).character + 1,
      severity: severityOf(diagnostic) === vscode.DiagnosticSeverity.Error ? "error" : "warning",
      source: diagnostic.source || "lsp",
      code: codeOf(diagnostic),
      message: diagnostic.message,
    }));
}
