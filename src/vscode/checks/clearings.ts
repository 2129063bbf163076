import type * as vscode from "vscode";
import { LISTENING_MS, type ResponseTimes } from "./response-times.ts";

/** The editor gathers changes of diagnostics for this long before it tells of them. */
const EDITOR_DEBOUNCE_MS = 50;
/** When a file loses its last problem, the window says so once more, after a round trip. */
const ECHO_MS = 500;
/** What comes this long after a change has nothing to do with it. */
const AFTERMATH_MS = 30_000;

/** A publication that only took findings away, or left none. It may be a pass, or room for findings to come. */
export interface Clearing {
  at: number;
  /** A `reflex` came with the change itself, before any analysis could. An `unknown` one may be a restart. */
  cause: "reflex" | "edit" | "elsewhere" | "unknown";
  tookFindings: boolean;
}

/** Follows what is published for one document, and tells for how long an empty answer is not to be believed. */
export class Clearings {
  current: Clearing | undefined;
  /** Of the document's language, once it has been asked about. */
  times: ResponseTimes | undefined;
  #known: readonly vscode.Diagnostic[];
  #publishedAt = 0;
  #unanswered: { at: number; isEdit: boolean; isFresh: boolean } | undefined;

  constructor(known: readonly vscode.Diagnostic[]) {
    this.#known = known;
  }

  changed(isEdit: boolean): void {
    const change = { at: performance.now(), isEdit, isFresh: true };
    this.#unanswered = change;
    this.current = undefined;
    // Timers of one length fire in order, so this follows the event for whatever the change's listeners published.
    setImmediate(() => setTimeout(() => Object.assign(change, { isFresh: false }), EDITOR_DEBOUNCE_MS));
  }

  /** `anyEditAt` is when any document was last edited. */
  published(diagnostics: readonly vscode.Diagnostic[], anyEditAt: number): void {
    const [at, known, change, clearing] = [performance.now(), new Set(this.#known), this.#unanswered, this.current];
    // What another extension has left standing is the same objects as before.
    const hasNews = diagnostics.some((diagnostic) => !known.has(diagnostic));
    const tookFindings = !hasNews && diagnostics.length < known.size;
    const isExplained = anyEditAt > this.#publishedAt && at - anyEditAt < AFTERMATH_MS;
    [this.#known, this.#publishedAt, this.#unanswered] = [diagnostics, at, undefined];

    if (change && hasNews) {
      if (change.isEdit) this.times?.foundAfter(0);
    } else if (change) {
      // An event that comes sooner was under way for another file, and may hold a fast server's true answer.
      const isReflex = change.isFresh && at - change.at > 0.9 * EDITOR_DEBOUNCE_MS;
      this.current = { at, tookFindings, cause: isReflex ? "reflex" : change.isEdit ? "edit" : "elsewhere" };
    } else if (tookFindings) {
      this.current = { at, tookFindings, cause: isExplained ? "elsewhere" : "unknown" };
    } else if (clearing && (hasNews || !clearing.tookFindings || at - clearing.at > ECHO_MS)) {
      this.current = undefined;
      const isSameAnswer = ["reflex", "edit"].includes(clearing.cause) && anyEditAt < clearing.at;
      if (hasNews && isSameAnswer && at - clearing.at < AFTERMATH_MS) this.times?.foundAfter(at - clearing.at);
    }
  }

  withdrawn(): void {
    [this.#known, this.current] = [[], undefined];
  }

  /** When the present answer can be believed, if nothing more comes. */
  believedAt(times: ResponseTimes): number {
    if (!this.current) return 0;
    const least = {
      reflex: LISTENING_MS,
      edit: times.knowsClearings ? 0 : LISTENING_MS,
      elsewhere: 0,
      unknown: AFTERMATH_MS,
    };
    return this.current.at + Math.max(least[this.current.cause], times.afterClearingMs);
  }
}
