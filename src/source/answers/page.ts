import { printable } from "../../platform/text.ts";
import { DEFAULT_MAX_TOKENS, MAX_ANSWER_TOKENS } from "../../protocol/source-limits.ts";
import type { IndexSettings } from "../api.ts";
import type { LineRange } from "../outline.ts";

/** The inverse of `estimateTokens`. Budgets are kept in bytes, which add up exactly. */
export const BYTES_PER_TOKEN = 4;

export interface Budgets {
  total: number;
  capsule: number;
  hydration: number;
  metadata: number;
}

/** In bytes. The settings divide an answer of the default size, and the parts grow and shrink with `maxTokens`. */
export function budgetsFor(settings: IndexSettings, maxTokens = DEFAULT_MAX_TOKENS): Budgets {
  const total = Math.min(maxTokens, MAX_ANSWER_TOKENS) * BYTES_PER_TOKEN;
  const part = (tokens: number): number => Math.min(total, Math.floor((tokens * total) / DEFAULT_MAX_TOKENS));
  // Lines are of no use without saying where they are, so small answers give that a larger share.
  const described = (tokens: number): number => Math.max(part(tokens), Math.min(tokens * BYTES_PER_TOKEN, total / 3));
  return {
    total,
    capsule: described(settings.capsuleTokenBudget),
    hydration: part(settings.hydrationTokenBudget),
    metadata: described(settings.metadataTokenBudget),
  };
}

/** Lines of text that never outgrow a number of bytes. */
export class Page {
  readonly #lines: string[] = [];
  #room: number;

  constructor(bytes: number) {
    // The last line has no break.
    this.#room = bytes + 1;
  }

  get room(): number {
    return this.#room;
  }

  /** Adds `text` if it fits and leaves `reserve` bytes. */
  add(text: string, reserve = 0): boolean {
    if (sizeOf(text) > this.#room - reserve) return false;
    this.#room -= sizeOf(text);
    this.#lines.push(text);
    return true;
  }

  toString(): string {
    return this.#lines.join("\n");
  }
}

/** What `text` takes as a line of a page. */
export function sizeOf(text: string): number {
  return Buffer.byteLength(text) + 1;
}

/** `text` in a fence that nothing in it can close. */
export function fenced(text: string): string {
  const longest = (text.match(/`{3,}/g) ?? []).reduce((length, run) => Math.max(length, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}\n${text}\n${fence}`;
}

export function rangeLabel({ startLine, endLine }: LineRange): string {
  return startLine === endLine ? `${startLine}` : `${startLine}-${endLine}`;
}

export function placeLabel(path: string, range: LineRange): string {
  return `${printable(path)}:${rangeLabel(range)}`;
}

/** The first `limit` of `items`, and how many more there are. */
export function listed(items: readonly string[], limit: number): string {
  const more = items.length > limit ? ` and ${items.length - limit} more` : "";
  return printable(items.slice(0, limit).join(", ")) + more;
}
