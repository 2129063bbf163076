import * as vscode from "vscode";
import type { Finding } from "../../protocol/findings.ts";
import { editorUri, publishedFindings } from "./documents.ts";

/** All of the editor's diagnostics at one moment. */
export class DiagnosticsSnapshot {
  readonly #byUri = new Map(
    vscode.languages.getDiagnostics().map(([uri, diagnostics]) => [uri.toString(), diagnostics]),
  );

  /** Nothing for a file that no server had spoken of, which is not the same as a clean one. */
  findingsOf(path: string): Finding[] | undefined {
    const diagnostics = this.#byUri.get(editorUri(path).toString());
    return diagnostics && publishedFindings(path, diagnostics);
  }
}
