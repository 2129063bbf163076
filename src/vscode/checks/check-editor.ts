import { extname } from "node:path";
import { LRUCache } from "lru-cache";
import * as vscode from "vscode";
import { type CheckEditor, type Lane, type LaneContext, skippedLane } from "../../checks/lanes/lane.ts";
import { recipeFor } from "../../checks/servers/find-server.ts";
import { NATIVE_TYPESCRIPT } from "../../checks/servers/recipes.ts";
import { SCRIPT_FILE } from "../../checks/typescript/config-of.ts";
import { remembered } from "../../platform/collections.ts";
import { canonicalPath } from "../../platform/paths.ts";
import { Answers } from "./answers.ts";
import { BorrowedTabs } from "./borrowed-tabs.ts";
import { hasUnsavedChanges } from "./documents.ts";
import { lookUpServer, OwnServer } from "./own-server.ts";
import { PublishedLane } from "./published-lane.ts";
import { Reader, type Workbench } from "./reader.ts";
import { hasExtensionFor, isCheckingTurnedOff, languageWithExtension } from "./served-languages.ts";
import { Tsserver } from "./tsserver.ts";
import { TypeScriptLane } from "./typescript-lane.ts";

/** Lends the checks this window's language servers, and tells them what the user is doing to the files. */
export class WindowCheckEditor implements CheckEditor {
  readonly tabs = new BorrowedTabs();
  readonly hasUnsavedChanges = hasUnsavedChanges;
  readonly #workbench: Workbench = { answers: new Answers(), tabs: this.tabs, typedAt: 0 };
  readonly #tsserver = new Tsserver();
  readonly #lanes = new Map<string, Lane>();
  readonly #servers: OwnServer[] = [];
  readonly #saves = new LRUCache<string, number>({ max: 1000 });
  readonly #listeners = vscode.Disposable.from(
    // Both, as the command that is running may end between the two.
    vscode.workspace.onWillSaveTextDocument(({ document }) => this.#noteSave(document)),
    vscode.workspace.onDidSaveTextDocument((document) => this.#noteSave(document)),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (document.isDirty && document.uri.scheme === "file") this.#workbench.typedAt = performance.now();
    }),
  );

  async laneFor(path: string, context: LaneContext): Promise<Lane | undefined> {
    const recipe = recipeFor(path);
    if (recipe && isCheckingTurnedOff(recipe) && !this.#workbench.answers.hasSeenKindOf(path)) return undefined;
    const lane = (key: string, create: () => Lane): Lane =>
      remembered(this.#lanes, `${key} in ${context.root}`, create);
    const isNative = recipe === NATIVE_TYPESCRIPT;
    const fastLane =
      SCRIPT_FILE.test(path) && this.#tsserver.isAvailable
        ? lane("tsserver", () => new TypeScriptLane(this.#tsserver))
        : undefined;
    if (fastLane && !isNative) return fastLane;

    const name = recipe?.language ?? languageWithExtension(path) ?? extname(path).slice(1);
    const isServed = (recipe && hasExtensionFor(recipe)) || (!isNative && languageWithExtension(path) !== undefined);
    const published = (): Lane => lane(name, () => new PublishedLane(name, new Reader(this.#workbench)));
    if (isServed) return published();
    const lookup = lookUpServer(path, context);
    if (lookup.kind === "found") return lane(`own ${name}`, () => this.#laneWithOwnServer(name));
    // Short of a server of its own, a TypeScript 7 project is served by the editor's older tsserver.
    if (fastLane) return fastLane;
    if (!isNative && this.#workbench.answers.hasSeenKindOf(path)) return published();
    return lookup.kind === "missing" ? lane(lookup.reason, () => skippedLane("lsp", lookup.reason)) : undefined;
  }

  savedAt(path: string): number | undefined {
    return this.#saves.get(path);
  }

  async dispose(): Promise<void> {
    vscode.Disposable.from(this.#listeners, this.tabs, this.#workbench.answers).dispose();
    await Promise.all(this.#servers.map((server) => server.stop()));
  }

  #laneWithOwnServer(name: string): Lane {
    const server = new OwnServer();
    this.#servers.push(server);
    return new PublishedLane(name, new Reader(this.#workbench, server));
  }

  #noteSave({ uri }: vscode.TextDocument): void {
    if (uri.scheme === "file") this.#saves.set(canonicalPath(uri.fsPath), performance.now());
  }
}
