import { extname } from "node:path";
import { LRUCache } from "lru-cache";
import * as vscode from "vscode";
import { logPhase } from "../../log/log.ts";
import { remembered } from "../../platform/collections.ts";
import { tabsShowing } from "../tabs.ts";
import { Clearings } from "./clearings.ts";
import { nextEvent } from "./next-event.ts";
import { LISTENING_MS, type ResponseTimes } from "./response-times.ts";

/** What is known of one loaded document. Published diagnostics do not say which text they are for, so times must. */
interface History {
  changedAt: number;
  clearings: Clearings;
  /** When diagnostics were last published for it, unless that was only their withdrawal. */
  answeredAt?: number;
  lostTabAt?: number;
  /** The last change, and the diagnostics of the text before it. */
  lastEdit?: { changes: readonly vscode.TextDocumentContentChangeEvent[]; diagnostics: vscode.Diagnostic[] };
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
  /** Of a server that we run, we know when it really spoke of a file, and need not trust every event. */
  reportedAt?(uri: vscode.Uri): number | undefined;
  /** Its server is known not to clear a file's findings before it has new ones. */
  neverClears: boolean;
  signal: AbortSignal;
}

/** Tells when the editor's diagnostics for a document are those of its current text. */
export class Answers implements vscode.Disposable {
  /** A history outlasts its document, which the editor closes and opens again when it detects another language. */
  readonly #histories = new LRUCache<string, History>({ max: 2000 });
  readonly #kindsWithDiagnostics = new Set<string>();
  #anyEditAt = 0;
  readonly #listeners = vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument(({ uri }) => {
      if (uri.scheme === "file") this.#changed(uri, false);
    }),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length === 0 || document.uri.scheme !== "file") return;
      const history = this.#changed(document.uri, true);
      this.#anyEditAt = history.changedAt;
      history.lastEdit = { changes: contentChanges, diagnostics: vscode.languages.getDiagnostics(document.uri) };
    }),
    vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
      for (const { input } of closed)
        if (input instanceof vscode.TabInputText) this.#historyOf(input.uri).lostTabAt = performance.now();
    }),
    vscode.languages.onDidChangeDiagnostics(({ uris }) => {
      for (const uri of uris) this.#published(uri);
    }),
  );

  /** Whether any extension has published diagnostics for a file with this one's ending. */
  hasSeenKindOf(path: string): boolean {
    return this.#kindsWithDiagnostics.has(extname(path));
  }

  /** False if the last that was heard of the file was the withdrawal of its findings, or their loss for no reason. */
  hasAnswer(uri: vscode.Uri): boolean {
    const history = this.#histories.get(uri.toString());
    if (!history) return vscode.languages.getDiagnostics(uri).length > 0;
    return history.answeredAt !== undefined && history.clearings.current?.cause !== "unknown";
  }

  wasAnsweredSince(uri: vscode.Uri, time: number): boolean {
    return (this.#historyOf(uri).answeredAt ?? -1) > time;
  }

  changedAt(uri: vscode.Uri): number {
    return this.#historyOf(uri).changedAt;
  }

  /** Whether the answer for the document's current text has long been in. */
  isSettled(question: Question): boolean {
    const isQuiet = performance.now() - this.#answeredAt(question) > question.times.quietMs;
    return !this.#historyOf(question.uri).owed && this.#isAnswered(question) && isQuiet && this.#doubtMs(question) <= 0;
  }

  /** Resolves true once the answer is in, and false if the servers stay silent. */
  async waitFor(question: Question): Promise<boolean> {
    const { uri, times, limitMs, startupMs = 0, signal } = question;
    const history = this.#historyOf(uri);
    history.clearings.times = times;
    if (this.isSettled(question)) return true;
    const askedAt = performance.now();
    const next = (timeoutMs: number): Promise<boolean> => {
      const known = this.#answeredAt(question);
      const isNews = (): boolean => this.#answeredAt(question) > known && this.#isAnswered(question);
      return nextEvent(vscode.languages.onDidChangeDiagnostics, isNews, timeoutMs, signal);
    };
    const owed = history.owed && askedAt - history.owed.askedAt < times.expectedMs ? history.owed : undefined;
    const oldest: History["owed"] = owed ?? { askedAt };
    history.owed = oldest;

    const patienceMs = Math.min(limitMs, times.expectedMs);
    let isAnswered = this.#isAnswered(question) || (await next(patienceMs));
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

    if (!(await this.#outlastDoubt(question, askedAt))) {
      history.owed = undefined;
      return false;
    }

    // If this answers the earlier question, ours follows after about the same delay.
    const delayMs = (oldest.answeredAt ?? askedAt) - oldest.askedAt;
    const ownAnswerDue = owed ? askedAt + 1.25 * delayMs : 0;
    // An empty answer may be that of a cancelled request, and an unchanged one the old text's. The real one follows.
    const doubtEnds =
      Math.max(history.changedAt, askedAt) + Math.min(times.isStudied ? times.usualMs : limitMs, limitMs);
    const isDoubtful = (): boolean => vscode.languages.getDiagnostics(uri).length === 0 || repeatsEarlier(uri, history);
    const quietAfter = (last: number): number =>
      Math.max(Math.min(times.quietMs, limitMs), ownAnswerDue - last, isDoubtful() ? doubtEnds - last : 0);
    let gapMs = 0;
    for (let last = performance.now(); await next(quietAfter(last)); last = performance.now()) {
      if (!owed) gapMs = Math.max(gapMs, performance.now() - last);
    }
    // The server has ended or cleared its findings, or the text has changed again.
    if (!this.#isAnswered(question) || this.#doubtMs(question) > 0) return this.waitFor(question);
    history.owed = undefined;
    times.answered(delayMs, gapMs);
    return true;
  }

  dispose(): void {
    this.#listeners.dispose();
  }

  /** Waits for what may follow an empty answer. False if that takes longer than the caller waits, and nothing comes. */
  async #outlastDoubt(question: Question, askedAt: number): Promise<boolean> {
    const { uri, times, limitMs, onSilence, signal } = question;
    const { clearings } = this.#historyOf(uri);
    const [clearing, doubtMs] = [clearings.current, this.#doubtMs(question)];
    if (!clearing || doubtMs <= 0) return true;
    const isBrief = performance.now() + doubtMs <= askedAt + limitMs;
    if (!isBrief && !onSilence) return false;
    if (!isBrief) onSilence?.();
    const listeningMs = Math.min(doubtMs, Math.max(LISTENING_MS, times.afterClearingMs));
    const isOver = (): boolean => clearings.current !== clearing;
    const wasFollowed = await nextEvent(vscode.languages.onDidChangeDiagnostics, isOver, listeningMs, signal);
    if (clearing.cause === "edit" && vscode.languages.getDiagnostics(uri).length === 0)
      times.passedAfter(wasFollowed ? performance.now() - clearing.at : 0);
    return wasFollowed || isBrief;
  }

  #doubtMs({ uri, times, neverClears }: Question): number {
    return neverClears ? 0 : this.#historyOf(uri).clearings.believedAt(times) - performance.now();
  }

  /** When the editor last got an answer for the document, or -1. */
  #answeredAt({ uri, reportedAt }: Question): number {
    const { answeredAt = -1 } = this.#historyOf(uri);
    const reported = reportedAt ? (reportedAt(uri) ?? -1) : answeredAt;
    return answeredAt >= reported ? reported : -1;
  }

  #isAnswered(question: Question): boolean {
    return this.#answeredAt(question) > Math.max(this.#historyOf(question.uri).changedAt, question.notBefore ?? 0);
  }

  #historyOf(uri: vscode.Uri): History {
    return remembered<string, History>(this.#histories, uri.toString(), () => ({
      changedAt: 0,
      clearings: new Clearings(vscode.languages.getDiagnostics(uri)),
    }));
  }

  #changed(uri: vscode.Uri, isEdit: boolean): History {
    const history = this.#historyOf(uri);
    history.changedAt = performance.now();
    history.clearings.changed(isEdit);
    return history;
  }

  #published(uri: vscode.Uri): void {
    if (extname(uri.path)) this.#kindsWithDiagnostics.add(extname(uri.path));
    const history = this.#histories.get(uri.toString());
    if (!history) return;
    const diagnostics = vscode.languages.getDiagnostics(uri);
    // Extensions that check only files with a tab withdraw their findings when it closes.
    const isWithdrawal =
      (history.lostTabAt ?? -1) > history.changedAt && tabsShowing(uri).length === 0 && diagnostics.length === 0;
    const isOutdated = repeatsEarlier(uri, history) && movedAny(history);
    if (isWithdrawal) history.clearings.withdrawn();
    else history.clearings.published(diagnostics, this.#anyEditAt);
    history.answeredAt = isWithdrawal || isOutdated ? undefined : performance.now();
    if (history.owed) history.owed.answeredAt ??= history.answeredAt;
  }
}

function repeatsEarlier(uri: vscode.Uri, { lastEdit }: History): boolean {
  const now = vscode.languages.getDiagnostics(uri);
  const isSame = ({ range, message }: vscode.Diagnostic, index: number): boolean =>
    now[index]?.message === message && now[index].range.isEqual(range);
  return lastEdit?.diagnostics.length === now.length && lastEdit.diagnostics.every(isSame);
}

/** Whether the last change moved a problem to another line, so that a true answer cannot have it where it was. */
function movedAny({ lastEdit }: History): boolean {
  const shifts = (lastEdit?.changes ?? [])
    .map(({ range: { start, end }, text }) => ({ end, lines: text.split("\n").length - 1 - (end.line - start.line) }))
    .sort((a, b) => b.end.compareTo(a.end));
  // A problem of the whole file stays at its very start.
  const starts = (lastEdit?.diagnostics ?? []).flatMap(({ range }) => (range.isEmpty ? [] : [range.start]));
  let shift = 0;
  for (const start of starts.sort((a, b) => a.compareTo(b))) {
    while (shifts.at(-1)?.end.isBeforeOrEqual(start)) shift += shifts.pop()?.lines ?? 0;
    if (shift !== 0) return true;
  }
  return false;
}
