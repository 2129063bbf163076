import { join } from "node:path";
import { remembered } from "../../../../platform/collections.ts";
import { decline, type FileEdit, type Proposal, type Span, type TextEdit } from "../../../job.ts";
import { applyEdits, lineEndAt, lineStartAt, startsLine } from "../../../layout.ts";
import type { Places } from "../../../syntax-api.ts";
import type { Module } from "../parsing/module.ts";
import { holds, type Node } from "../parsing/tree.ts";
import type { Workspace } from "../parsing/workspace.ts";

/** The edits of one refactoring, as they are collected. New text may break its lines with `\n` alone. */
export class Changes {
  readonly notes: string[] = [];
  readonly #edits = new Map<Module, TextEdit[]>();
  readonly #moves = new Map<Module, string>();

  replace(module: Module, { start, end }: Span, text: string): void {
    this.#editsOf(module).push({ start, end, text });
  }

  insert(module: Module, at: number, text: string): void {
    this.replace(module, { start: at, end: at }, text);
  }

  move(module: Module, to: string): void {
    this.#editsOf(module);
    this.#moves.set(module, to);
  }

  /** The text of a span with the edits made inside it so far. They are withdrawn, so that the span can be replaced. */
  take(module: Module, span: Span): string {
    const edits = this.#editsOf(module);
    const inside = edits.filter((edit) => holds(span, edit));
    this.#edits.set(
      module,
      edits.filter((edit) => !inside.includes(edit)),
    );
    return applyEdits(module.text, inside, span);
  }

  /** Removes a span, with its lines if nothing else is on them. With `spaced`, the blank lines after it go too. */
  remove(module: Module, span: Span, spaced = false): void {
    const { text } = module;
    const rest = (spaced ? /^[ \t]*(\s*[\r\n]|$)/ : /^[ \t]*(\r\n|\r|\n|$)/).exec(text.slice(span.end))?.[0];
    const isAlone = rest !== undefined && startsLine(text, span.start);
    const whole = isAlone ? { start: lineStartAt(text, span.start), end: span.end + rest.length } : { ...span };
    if (spaced && isAlone && whole.end === text.length) {
      const before = text.slice(0, whole.start).trimEnd().length;
      const start = before && before + (/^[ \t]*(\r\n|\r|\n)/.exec(text.slice(before))?.[0].length ?? 0);
      if (!this.#editsOf(module).some((edit) => edit.end > start && edit.start < whole.start)) whole.start = start;
    }
    const edits = this.#editsOf(module);
    // Two removals can both claim the blank lines between them.
    const overlaps = (edit: TextEdit): boolean => edit.start < whole.end && edit.end > whole.start;
    const joined = edits.filter((edit) => overlaps(edit) && (edit.text === "" || holds(span, edit)));
    const start = Math.min(whole.start, ...joined.map((edit) => edit.start));
    const end = Math.max(whole.end, ...joined.map((edit) => edit.end));
    this.#edits.set(module, [...edits.filter((edit) => !joined.includes(edit)), { start, end, text: "" }]);
  }

  /** Makes a list in brackets hold `texts`, keeping its commas, line breaks and comments as far as it can. */
  setList(module: Module, list: Node, items: Node[], texts: string[]): void {
    const [first, second] = items;
    const last = items.at(-1);
    if (!first || !last || first === list || texts.length === 0) {
      this.replace(module, list, `(${texts.join(", ")})`);
      return;
    }
    const lead = module.text.slice(lineStartAt(module.text, last.start), last.start);
    const gap = startsLine(module.text, (second ?? first).start) && lead.trim() === "" ? `,\n${lead}` : ", ";
    const kept = items.slice(0, texts.length);
    for (const [index, item] of kept.entries()) {
      const isLast = index === kept.length - 1;
      const span = { start: item.start, end: isLast ? last.end : item.end };
      this.replace(module, span, texts.slice(index, isLast ? undefined : index + 1).join(gap));
    }
  }

  /** Marks a place that a language server's edit must change too. */
  require(module: Module, span: Span): void {
    this.replace(module, span, "");
  }

  places(workspace: Workspace): Places {
    return [...this.#edits].flatMap(([module, edits]) =>
      edits
        .filter(({ start, end, text }) => module.text.slice(start, end) !== text)
        .map(({ start, end }) => ({ path: join(workspace.root, module.path), start, end })),
    );
  }

  /** Refuses a result that no longer parses. */
  proposal(workspace: Workspace): Proposal {
    const files = [...this.#edits].flatMap(([module, edits]): FileEdit[] => {
      const moveTo = this.#moves.get(module);
      const text = applyEdits(module.text, edits);
      if (text === module.text && !moveTo) return [];
      if (!workspace.parses(moveTo ?? module.path, text)) decline(`${module.path} would have a syntax error`);
      const base = workspace.exists(module.path) ? module.hash : null;
      return [{ path: join(workspace.root, module.path), base, edits, moveTo: moveTo && join(workspace.root, moveTo) }];
    });
    return { files, notes: this.notes };
  }

  #editsOf(module: Module): TextEdit[] {
    return remembered(this.#edits, module, () => []);
  }
}

/** Edits that swap the indentation of each line of `span` after its first. Lines inside strings stay as they are. */
export function reindented(module: Module, span: Span, from: string, to: string): TextEdit[] {
  const strings = module.nodes.filter((node) => node.is("string", "template_string") && holds(span, node));
  return [...module.text.slice(span.start, span.end).matchAll(/[\r\n](?=[ \t]*\S)/g)].flatMap(({ index }) => {
    const start = span.start + index + 1;
    const isText = strings.some((string) => string.start < start && start < string.end);
    return isText || !module.text.startsWith(from, start) ? [] : [{ start, end: start + from.length, text: to }];
  });
}

/** A statement with the comments directly above it and the one at the end of its last line. */
export function withComments(module: Module, { start, end }: Span): Span {
  const { text, comments } = module;
  for (const comment of comments.toReversed()) {
    const isAdjacent = comment.end <= start && /^[ \t]*(\r\n|\r|\n)?[ \t]*$/.test(text.slice(comment.end, start));
    const isHeader = /^(#!|#.*coding[:=]|\/\/\/ *<|\/\/ *@ts-(no)?check)/.test(comment.text);
    if (isAdjacent && !isHeader && startsLine(text, comment.start)) start = comment.start;
  }
  const trailing = comments.find((comment) => comment.start >= end && text.slice(end, comment.start).match(/^[ \t]*$/));
  return { start, end: trailing ? Math.min(trailing.end, Math.max(lineEndAt(text, trailing.end - 1), end)) : end };
}
