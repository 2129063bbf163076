import { extname } from "node:path";
import * as vscode from "vscode";
import type { Content } from "../../checks/changes/change.ts";
import type { LaneContext } from "../../checks/lanes/lane.ts";
import { canonicalPath, isWithin } from "../../platform/paths.ts";
import type { Finding } from "../../protocol/findings.ts";
import { flatMapInTurns } from "../in-turns.ts";
import type { Answers } from "./answers.ts";
import type { BorrowedTabs } from "./borrowed-tabs.ts";
import { editorUri, hasUnsavedChanges, holdsText, loadDocument, publishedFindings } from "./documents.ts";
import type { OwnServer } from "./own-server.ts";
import { ResponseTimes } from "./response-times.ts";
import { isServedByEditor } from "./served-languages.ts";

export type Reading = Finding[] | "silent" | "unsaved" | "stale";

export interface Version {
  path: string;
  content: Content;
}

/** What the readers of all languages share. */
export interface Workbench {
  answers: Answers;
  tabs: BorrowedTabs;
  /** When the user last made an unsaved edit, which servers see though the disk does not. */
  typedAt: number;
}

/** Reads one language's published diagnostics for exact versions of files. */
export class Reader {
  readonly #workbench: Workbench;
  readonly #server: OwnServer | undefined;
  readonly #times = new ResponseTimes();

  constructor(workbench: Workbench, server?: OwnServer) {
    this.#workbench = workbench;
    this.#server = server;
  }

  get startsServer(): boolean {
    return this.#server !== undefined;
  }

  get isStudied(): boolean {
    return this.#times.isStudied;
  }

  /** Whether a reading made at `time` still holds, as far as the editor knows. */
  holdsSince(path: string, time: number): boolean {
    const { typedAt, answers } = this.#workbench;
    return typedAt < time && !answers.wasAnsweredSince(editorUri(path), time);
  }

  async load(path: string, context: LaneContext): Promise<void> {
    await this.#server?.ensureRunning(path, context);
    await vscode.workspace.openTextDocument(editorUri(path));
  }

  /** `others` has the `importers` that were answered, and every file of their kind that the servers spoke of meanwhile. */
  async read(
    files: Version[],
    importers: Version[],
    context: LaneContext,
    onSilence?: () => void,
  ): Promise<{ readings: Map<string, Reading>; others: Map<string, Finding[]> }> {
    const { answers, tabs } = this.#workbench;
    const { settings, signal } = context;
    const [first] = [...files, ...importers];
    const isStarting = first && (await this.#server?.ensureRunning(first.path, context));
    const spokenOf = new Map<string, vscode.Uri>();
    const listener = vscode.languages.onDidChangeDiagnostics(({ uris }) => {
      for (const uri of uris) if (uri.scheme === "file") spokenOf.set(uri.fsPath, uri);
    });
    try {
      const readings = new Map<string, Reading>();
      // A tab makes a server look at once, so tabs wait until every document has its new text.
      const loaded = await this.#loadAll(files, readings, signal);
      const loadedImporters = await this.#loadAll(importers, new Map(), signal);
      const changedAt =
        loaded.length > 0 ? Math.max(...loaded.map(({ uri }) => answers.changedAt(uri))) : performance.now();
      const asking = {
        times: this.#times,
        reportedAt: this.#server?.reportedAt,
        neverClears: this.startsServer || (first !== undefined && isServedByEditor(first.path)),
        limitMs: settings.lspDelayMs,
        startupMs: isStarting ? settings.tscTimeoutMs : 0,
        signal,
      };
      const questions = [
        ...loaded.map(({ uri }) => ({ ...asking, uri, onSilence, notBefore: loaded.length > 1 ? changedAt : 0 })),
        ...loadedImporters.map(({ uri }) => ({ ...asking, uri, notBefore: changedAt })),
      ];
      const open = questions.filter((question) => !answers.isSettled(question));
      // Listening begins before the tabs open, as an answer can come before they report that they have.
      const answered = Promise.all(questions.map((question) => answers.waitFor(question)));
      answered.catch(() => {});
      return await tabs.during(
        open.map(({ uri }) => uri),
        async () => {
          const areAnswered = await answered;
          for (const [index, { path, content, uri, document }] of loaded.entries()) {
            const findings = publishedFindings(path, vscode.languages.getDiagnostics(uri));
            readings.set(
              path,
              document.isDirty
                ? "unsaved"
                : !holdsText(document, content.text)
                  ? "stale"
                  : areAnswered[index]
                    ? findings
                    : "silent",
            );
          }
          return { readings, others: await this.#othersOf(spokenOf, [...files, ...importers], readings, context.root) };
        },
      );
    } finally {
      listener.dispose();
    }
  }

  async #loadAll(
    files: Version[],
    readings: Map<string, Reading>,
    signal: AbortSignal,
  ): Promise<(Version & { uri: vscode.Uri; document: vscode.TextDocument })[]> {
    const loaded = await Promise.all(
      files.map(async (file) => {
        const { document, state } = await loadDocument(file.path, file.content.text, signal);
        if (state === "current") return [{ ...file, uri: document.uri, document }];
        readings.set(file.path, state);
        return [];
      }),
    );
    return loaded.flat();
  }

  async #othersOf(
    spokenOf: Map<string, vscode.Uri>,
    asked: Version[],
    readings: Map<string, Reading>,
    root: string,
  ): Promise<Map<string, Finding[]>> {
    const kinds = new Set(asked.map(({ path }) => extname(path)));
    const others = await flatMapInTurns([...spokenOf.values()], (uri): [string, Finding[]][] => {
      const path = kinds.has(extname(uri.fsPath)) ? canonicalPath(uri.fsPath) : undefined;
      if (
        !path ||
        readings.has(path) ||
        !isWithin(root, path) ||
        hasUnsavedChanges(path) ||
        !this.#workbench.answers.hasAnswer(uri)
      )
        return [];
      return [[path, publishedFindings(path, vscode.languages.getDiagnostics(uri))]];
    });
    return new Map(others);
  }
}
