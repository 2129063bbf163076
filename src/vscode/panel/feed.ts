import { basename, join } from "node:path";
import * as vscode from "vscode";
import type { Hub } from "../../hub/hub.ts";
import type { Project } from "../../hub/project.ts";
import type { OutlineSymbol } from "../../source/api.ts";
import { editorUri } from "../checks/documents.ts";
import { keepCurrent } from "../keep-current.ts";
import { liveProblems } from "./live-problems.ts";
import type { FromPanel, IndexedRoot, PanelSymbol, Tab, ToPanel } from "./messages.ts";

/** Keeps one visible panel's tab up to date, and does what the user clicks. It exists only while the panel shows. */
export class PanelFeed implements vscode.Disposable {
  readonly #hub: Hub;
  readonly #post: (message: ToPanel) => void;
  readonly #projectChanges: vscode.Disposable;
  #tab: Tab | undefined;
  #listeners: vscode.Disposable | undefined;
  #listedUris = new Set<string>();

  constructor(hub: Hub, post: (message: ToPanel) => void) {
    this.#hub = hub;
    this.#post = post;
    const showAgain = (): void => this.#show(this.#tab);
    this.#projectChanges = vscode.Disposable.from(
      hub.onClientsChange(showAgain),
      vscode.workspace.onDidChangeWorkspaceFolders(showAgain),
    );
  }

  async receive(message: FromPanel): Promise<void> {
    if (message.type === "show") return this.#show(message.tab);
    if (message.type === "openProblem") {
      if (this.#listedUris.has(message.uri)) await reveal(vscode.Uri.parse(message.uri), message.line, message.column);
      return;
    }
    const { root, path } = message;
    // The index refuses a path that leads out of its root.
    const outline = await this.#hub.projects.find((project) => project.root === root)?.index.outline(path);
    if (!outline) return;
    if (message.type === "getSymbols") this.#post({ type: "symbols", root, path, symbols: flatten(outline, 0) });
    else await reveal(editorUri(join(root, path)), message.line, 1);
  }

  dispose(): void {
    this.#listeners?.dispose();
    this.#projectChanges.dispose();
  }

  #show(tab: Tab | undefined): void {
    this.#tab = tab;
    this.#listeners?.dispose();
    const { projects } = this.#hub;
    const indexChanges = projects.map(({ index }) => index.onChange);
    if (tab === "index") {
      this.#listeners = keepCurrent(indexChanges, async () =>
        this.#post({ type: "index", roots: await Promise.all(projects.map(indexedRoot)) }),
      );
    } else if (tab === "diagnostics") {
      const boardChanges = projects.map(({ checks }) => checks.board.onChange);
      this.#listeners = vscode.Disposable.from(
        keepCurrent([vscode.languages.onDidChangeDiagnostics, ...boardChanges, ...indexChanges], () =>
          this.#postProblems(projects),
        ),
        keepCurrent(indexChanges, () => Promise.all(projects.map(({ checks }) => checks.reviewBoard()))),
      );
    }
  }

  #postProblems(projects: Project[]): void {
    const files = liveProblems(projects.flatMap(({ checks }) => checks.board.current()));
    this.#listedUris = new Set(files.map(({ uri }) => uri));
    this.#post({ type: "problems", files });
  }
}

async function indexedRoot({ root, index }: Project): Promise<IndexedRoot> {
  const { totals: _, ...overview } = await index.overview();
  return { root, name: basename(root), ...overview };
}

function flatten(symbols: OutlineSymbol[], depth: number): PanelSymbol[] {
  return symbols.flatMap(({ children, ...symbol }) => [{ ...symbol, depth }, ...flatten(children, depth + 1)]);
}

async function reveal(uri: vscode.Uri, line: number, column: number): Promise<void> {
  const position = new vscode.Position(line - 1, column - 1);
  await vscode.commands.executeCommand("vscode.open", uri, { selection: new vscode.Range(position, position) });
}
