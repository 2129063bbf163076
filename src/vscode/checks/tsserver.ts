import { existsSync } from "node:fs";
import * as vscode from "vscode";
import { TYPE_CHECK_COMMAND, type TypeCheckRequest, type TypeCheckResult } from "../../checks/typescript/api.ts";
import { errorMessage, splitLines } from "../../platform/text.ts";
import { REFACTOR_COMMAND, type TypeScriptAnswer, type TypeScriptRequest } from "../refactor/typescript/api.ts";

const TYPESCRIPT_EXTENSION = "vscode.typescript-language-features";
const REQUEST = "typescript.tsserverRequest";
const MAX_ATTEMPTS = 3;

/** The editor's tsserver, through the commands that our plugin adds to it. */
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

  check(request: TypeCheckRequest, signal: AbortSignal): Promise<TypeCheckResult> {
    return this.#send(TYPE_CHECK_COMMAND, request, request.files.find(({ path }) => existsSync(path))?.path, signal);
  }

  refactor(request: TypeScriptRequest, signal: AbortSignal): Promise<TypeScriptAnswer> {
    return this.#send(REFACTOR_COMMAND, request, request.job.path, signal);
  }

  /** `file` is one of the project's that exists, if there is one. */
  async #send<T>(
    command: string,
    request: { config?: string },
    file: string | undefined,
    signal: AbortSignal,
  ): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      signal.throwIfAborted();
      if (!this.#opened.has(request.config)) await this.#loadProjectOf(request.config, file);
      try {
        const response = await vscode.commands.executeCommand<{ body?: T } | undefined>(REQUEST, command, request);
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
  async #loadProjectOf(config: string | undefined, file: string | undefined): Promise<void> {
    await vscode.extensions.getExtension(TYPESCRIPT_EXTENSION)?.activate();
    const document = await (file
      ? vscode.workspace.openTextDocument(vscode.Uri.file(file))
      : vscode.workspace.openTextDocument({ language: "typescript" }));
    await vscode.commands
      .executeCommand("vscode.executeDocumentHighlights", document.uri, new vscode.Position(0, 0))
      .then(undefined, () => {});
    this.#opened.add(config);
  }
}
