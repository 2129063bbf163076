import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname, join, sep } from "node:path";
import * as vscode from "vscode";
import { SCRIPT_FILE } from "../../checks/typescript/config-of.ts";
import { remembered } from "../../platform/collections.ts";
import { canonicalPath, foldersUp } from "../../platform/paths.ts";
import { decodeText } from "../../platform/text.ts";
import type { EditorAnswer, EditorQuestion, NavigationEditor } from "../../refactor/navigation/editor.ts";
import { editorUri, loadDocument } from "../checks/documents.ts";
import { Tsserver } from "../checks/tsserver.ts";
import { PROVIDERS } from "./providers.ts";

/** Lends navigation this window's providers. It loads documents, which shows no tab and moves no focus. */
export class WindowNavigationEditor implements NavigationEditor {
  readonly #tsserver = new Tsserver();

  async ask(question: EditorQuestion, signal: AbortSignal): Promise<EditorAnswer> {
    const { relation, path, line, column, justWritten } = question;
    const usesTsserver = SCRIPT_FILE.test(path) && this.#tsserver.isAvailable;
    if (usesTsserver && relation !== "hover" && !hasScriptProject(path)) {
      return { kind: "none", why: "without a tsconfig.json or jsconfig.json the language server sees only open files" };
    }
    // A server reads a loaded document from the editor at once, and any other file only when its watcher fires.
    const areCurrent = await Promise.all([...new Set([path, ...justWritten])].map((file) => load(file, signal)));
    if (areCurrent.includes(false)) return { kind: "none", why: "the editor has not seen the latest edit" };
    const uri = editorUri(path);
    if (usesTsserver) await untilProjectIsLoaded(uri);
    const provided = await PROVIDERS[relation](uri, new vscode.Position(line - 1, column - 1));
    if (!provided) return { kind: "none", why: "no language server answered" };
    const paths = new Map<string, string>();
    const locations = provided.locations.map(({ uri, range: { start } }) => ({
      path: remembered(paths, uri.toString(), () => pathOf(uri)),
      line: start.line + 1,
      column: start.character + 1,
    }));
    return { kind: "answered", locations, hover: provided.hover };
  }

  unsavedFiles(): string[] {
    const unsaved = vscode.workspace.textDocuments.filter(({ isDirty, uri }) => isDirty && uri.scheme === "file");
    return unsaved.map(({ uri }) => canonicalPath(uri.fsPath));
  }
}

/** Resolves true once the file's document has the text on disk, or unsaved changes that will keep it from that. */
async function load(path: string, signal: AbortSignal): Promise<boolean> {
  return (await loadDocument(path, decodeText(await readFile(path)), signal)).state !== "stale";
}

/** A notebook's cell or a library's virtual document has no lines on disk, so it is named as a place outside any root. */
function pathOf(uri: vscode.Uri): string {
  return uri.scheme === "file" ? canonicalPath(uri.fsPath) : `${sep}${uri.scheme}:${uri.path}`;
}

function hasScriptProject(path: string): boolean {
  const hasConfig = (folder: string): boolean =>
    ["tsconfig.json", "jsconfig.json"].some((name) => existsSync(join(folder, name)));
  return [...foldersUp(dirname(path))].some(hasConfig);
}

/** While a project loads, the editor sends questions to a second tsserver that knows only the open files. */
async function untilProjectIsLoaded(file: vscode.Uri): Promise<void> {
  await vscode.extensions.getExtension("vscode.typescript-language-features")?.activate();
  await vscode.commands.executeCommand("typescript.tsserverRequest", "syntacticDiagnosticsSync", { file });
}
