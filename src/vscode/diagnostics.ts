// Reads what extensions publish. The editor passes their objects on unchecked, so a field may be missing or absurd.
import * as vscode from "vscode";
import type { Position } from "../protocol/ide.ts";

/** The largest line or character that LSP allows. Extensions write Infinity for "to the end". */
const LAST_OFFSET = 2 ** 31 - 1;

export type Published = readonly [uri: vscode.Uri, diagnostics: readonly vscode.Diagnostic[]];

/** The editor shows one without a known severity as an error. */
export function severityOf({ severity }: vscode.Diagnostic): vscode.DiagnosticSeverity {
  return [1, 2, 3].includes(severity) ? severity : vscode.DiagnosticSeverity.Error;
}

/** The Problems view leaves out hints. */
export function isListed(diagnostic: vscode.Diagnostic): boolean {
  return severityOf(diagnostic) !== vscode.DiagnosticSeverity.Hint;
}

export function codeOf({ code }: vscode.Diagnostic): string | undefined {
  return (typeof code === "object" ? code?.value : code)?.toString();
}

export function wholePosition({ line, character }: Position): Position {
  return { line: wholeOffset(line), character: wholeOffset(character) };
}

/** At most `limit` diagnostics, the least severe left out first. Their order stays, and files with none go. */
export function worstOf(files: readonly Published[], limit: number): { files: Published[]; omitted: number } {
  const room = { 0: 0, 1: 0, 2: 0, 3: 0 };
  for (const [, diagnostics] of files) for (const diagnostic of diagnostics) room[severityOf(diagnostic)]++;
  let total = 0;
  for (const severity of [0, 1, 2, 3] as const) {
    const count = room[severity];
    room[severity] = Math.min(count, limit - total);
    total += count;
  }
  const kept = files.map(([uri, all]): Published => [uri, all.filter((one) => room[severityOf(one)]-- > 0)]);
  return { files: kept.filter(([, diagnostics]) => diagnostics.length > 0), omitted: Math.max(0, total - limit) };
}

function wholeOffset(offset: number): number {
  return Math.min(Math.max(0, Math.trunc(offset) || 0), LAST_OFFSET);
}
