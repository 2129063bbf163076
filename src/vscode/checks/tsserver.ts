import * as vscode from "vscode";
import { TYPE_CHECK_COMMAND, type TypeCheckRequest, type TypeCheckResult } from "../../checks/typescript/api.ts";
import { errorMessage, splitLines } from "../../platform/text.ts";

const TYPESCRIPT_EXTENSION = "vscode.typescript-language-features";
const REQUEST = "typescript.tsserverRequest";
const MAX_ATTEMPTS = 3;

/** The editor's tsserver, through the command that our plugin adds to it. */
export class Tsserver {
  readonly #opened = new Set<string | undefined>();

  /** False if the extension is off, or has made way for TypeScript 7. */
  get isAvailable(): boolean {
    const usesNative = ["js/ts", "typescript"].some((section) =>
      vscode.workspace.getConfiguration(section).get("experimental.useTsgo"),
    );
    const hasNative = vscode.extensions.getExtension("typescriptteam.native-preview") !== undefined;
    return vscode.extensions.getExtension(TYPESCRIPT_EXTENSION) !== undefined && !(usesNative && hasNative);
  }

  async check(request: TypeCheckRequest, signal: AbortSignal): Promise<TypeCheckResult> {
    for (let attempt = 1; ; attempt++) {
      signal.throwIfAborted();
      if (!this.#opened.has(request.config)) await this.#loadProjectOf(request);
      try {
        const response = await vscode.commands.executeCommand<{ body?: TypeCheckResult } | undefined>(
          REQUEST,
          TYPE_CHECK_COMMAND,
          request,
        );
        if (!response?.body) throw new Error("tsserver did not answer");
        return response.body;
      } catch (error) {
        // A restarted tsserver has lost its projects, and with them our plugin.
        this.#opened.clear();
        if (attempt === MAX_ATTEMPTS) throw new Error(splitLines(errorMessage(error)).slice(0, 2).join(" "));
      }
    }
  }

  /** tsserver loads plugins with its first project, and a project with its first open file. No tab shows that file. */
  async #loadProjectOf({ config, files }: TypeCheckRequest): Promise<void> {
    await vscode.extensions.getExtension(TYPESCRIPT_EXTENSION)?.activate();
    const existing = files.find(({ after }) => after !== null);
    const document = await (existing
      ? vscode.workspace.openTextDocument(vscode.Uri.file(existing.path))
      : vscode.workspace.openTextDocument({ language: "typescript" }));
    await vscode.commands
      .executeCommand("vscode.executeDocumentHighlights", document.uri, new vscode.Position(0, 0))
      .then(undefined, () => {});
    this.#opened.add(config);
  }
}
