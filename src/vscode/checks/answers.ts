import { extname } from "node:path";
import * as vscode from "vscode";
import { logPhase } from "../../log/log.ts";
import { tabsShowing } from "../tabs.ts";
import { nextEvent } from "./next-event.ts";
import type { ResponseTimes } from "./response-times.ts";

/** What is known of one loaded document. Published diagnostics do not say which text they are for, so times must. */
interface History {
  changedAt: number;
  /** When diagnostics were last published for it, unless that was only their withdrawal. */
  answeredAt?: number;
  lostTabAt?: number;
  /** A question that we stopped waiting for, whose answer could be taken for a later one's. */
  owed?: { askedAt: number; answeredAt?: number };
}

export interface Question {
  uri: vscode.Uri;
  /** An answer from before this time does not count, though the document's own text is older. */
  notBefore?: number;
  times: ResponseTimes;
  /** The most that the caller waits for a server that says nothing. */
  limitMs: number;
  /** Called at that point. With it, the server is listened to for longer. */
  onSilence?(): void;
  /** The server is still starting, and gets this long in all. */
  startupMs?: number;
  signal: AbortSignal;
}

/** Tells when the editor's diagnostics for a document are those of its current text. */
export class Answers implements vscode.Disposable {
  readonly #histories = new Map<string, History>();
  readonly #kindsWithDiagnostics = new Set<string>();
  readonly #listeners = vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument(({ uri }) =>
      this.#histories.set(uri.toString(), { changedAt: performance.now() }),
    ),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => this.#histories.delete(uri.toString())),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length > 0) this.#historyOf(document.uri).changedAt = performance.now();
    }),
    vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
      for (const { input } of closed) if (input instanceof vscode.TabInputText) this.#lostTab(input.uri);
    }),
    vscode.languages.onDidChangeDiagnostics(({ uris }) => {
      for (const uri of uris) this.#published(uri);
    }),
  );

  /** Whether any extension has published diagnostics for a file with this one's ending. */
  hasSeenKindOf(path: string): boolean {
    return this.#kindsWithDiagnostics.has(extname(path));
  }

  /** False if the last that was heard of the file was the withdrawal of its findings. */
  hasAnswer(uri: vscode.Uri): boolean {
    const history = this.#histories.get(uri.toString());
    return history ? history.answeredAt !== undefined : vscode.languages.getDiagnostics(uri).length > 0;
  }

  changedAt(uri: vscode.Uri): number {
    return this.#historyOf(uri).changedAt;
  }

  /** Whether the answer for the document's current text has long been in. */
  isSettled({ uri, notBefore = 0, times }: Pick<Question, "uri" | "notBefore" | "times">): boolean {
    const { changedAt, answeredAt = -1, owed } = this.#historyOf(uri);
    return !owed && answeredAt > Math.max(changedAt, notBefore) && performance.now() - answeredAt > times.quietMs;
  }

  /** Resolves true once the answer is in, and false if the servers stay silent. */
  async waitFor(question: Question): Promise<boolean> {
    const { uri, notBefore = 0, times, limitMs, startupMs = 0, signal } = question;
    if (this.isSettled(question)) return true;
    const history = this.#historyOf(uri);
    const askedAt = performance.now();
    const next = (timeoutMs: number): Promise<boolean> =>
      nextEvent(
        vscode.languages.onDidChangeDiagnostics,
        ({ uris }) => uris.some((other) => `${other}` === `${uri}`),
        timeoutMs,
        signal,
      );
    const owed = history.owed && askedAt - history.owed.askedAt < times.expectedMs ? history.owed : undefined;
    history.owed = owed ?? { askedAt };

    const patienceMs = Math.min(limitMs, times.expectedMs);
    let isAnswered = (history.answeredAt ?? -1) > Math.max(history.changedAt, notBefore) || (await next(patienceMs));
    const bound = { timeoutMs: limitMs, setting: "checks.lspDelayMs", awaitedBy: "a check" };
    logPhase("language_server_answer", performance.now() - askedAt, bound);
    const listeningMs = Math.max(times.listeningMs, startupMs);
    if (!isAnswered && question.onSilence && listeningMs > patienceMs) {
      question.onSilence();
      isAnswered = await next(listeningMs - patienceMs);
    }
    if (!isAnswered) {
      if (question.onSilence) times.stayedSilent();
      return false;
    }

    // If this answers the earlier question, ours follows after about the same delay.
    const delayMs = (history.owed.answeredAt ?? askedAt) - history.owed.askedAt;
    const ownAnswerDue = owed ? askedAt + 1.25 * delayMs : 0;
    let gapMs = 0;
    for (
      let last = performance.now();
      await next(Math.max(Math.min(times.quietMs, limitMs), ownAnswerDue - last));
      last = performance.now()
    ) {
      if (!owed) gapMs = Math.max(gapMs, performance.now() - last);
    }
    history.owed = undefined;
    times.answered(delayMs, gapMs);
    return true;
  }

  dispose(): void {
    this.#listeners.dispose();
  }

  #historyOf(uri: vscode.Uri): History {
    const history = this.#histories.get(uri.toString()) ?? { changedAt: 0 };
    this.#histories.set(uri.toString(), history);
    return history;
  }

  #lostTab(uri: vscode.Uri): void {
    const history = this.#histories.get(uri.toString());
    if (history) history.lostTabAt = performance.now();
  }

  #published(uri: vscode.Uri): void {
    if (extname(uri.path)) this.#kindsWithDiagnostics.add(extname(uri.path));
    const history = this.#histories.get(uri.toString());
    if (!history) return;
    // Extensions that check only files with a tab withdraw their findings when it closes.
    const isWithdrawal =
      (history.lostTabAt ?? -1) > history.changedAt &&
      tabsShowing(uri).length === 0 &&
      vscode.languages.getDiagnostics(uri).length === 0;
    history.answeredAt = isWithdrawal ? undefined : performance.now();
    if (history.owed) history.owed.answeredAt ??= history.answeredAt;
  }
}
