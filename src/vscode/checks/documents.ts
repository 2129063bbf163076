// The editor's view of files that the checks know by their canonical paths.
import { join, relative } from "node:path";
import * as vscode from "vscode";
import { canonicalPath, isWithin } from "../../platform/paths.ts";
import { splitLines } from "../../platform/text.ts";
import type { Finding } from "../../protocol/findings.ts";
import { codeOf } from "../context/problems.ts";

/** The name under which the editor knows a file, which differs where a workspace folder was opened through a link. */
export function editorUri(path: string): vscode.Uri {
  for (const { uri } of vscode.workspace.workspaceFolders ?? []) {
    const root = canonicalPath(uri.fsPath);
    if (isWithin(root, path)) return vscode.Uri.file(join(uri.fsPath, relative(root, path)));
  }
  return vscode.Uri.file(path);
}

export function hasUnsavedChanges(path: string): boolean {
  const documents = [...vscode.workspace.textDocuments, ...vscode.workspace.notebookDocuments];
  return documents.some(({ isDirty, uri }) => isDirty && uri.scheme === "file" && canonicalPath(uri.fsPath) === path);
}

/** The editor makes line endings uniform, and may read a file that is not UTF-8 in a code page of its own. */
export function holdsText(document: vscode.TextDocument, text: string): boolean {
  const comparable = (content: string): string =>
    text.includes("\uFFFD") ? content.replace(/[^ -~]/g, "") : splitLines(content).join("\n");
  return comparable(document.getText()) === comparable(text);
}

/** The errors and warnings that the editor holds for a file now. */
export function publishedFindings(path: string, diagnostics: readonly vscode.Diagnostic[]): Finding[] {
  return diagnostics
    .filter(({ severity }) => severity <= vscode.DiagnosticSeverity.Warning)
    .map((diagnostic) => ({
      path,
      line: diagnostic.range.start.line + 1,
      column: diagnostic.range.start.character + 1,
      severity: diagnostic.severity === vscode.DiagnosticSeverity.Error ? "error" : "warning",
      source: diagnostic.source || "lsp",
      code: codeOf(diagnostic),
      message: diagnostic.message,
    }));
}
