import { isAbsolute } from "node:path";
import { canonicalPath, displayPath, isWithin } from "../platform/paths.ts";
import { ellipsize, printable } from "../platform/text.ts";
import { EXCERPT_LIMIT } from "../protocol/excerpt.ts";
import type { Excerpt, Position, Reference, Span } from "../protocol/ide.ts";
import type { CurrentSelection } from "../protocol/session-methods.ts";
import type { Client } from "./session.ts";

type ShownSpan = CurrentSelection["spans"][number];

/** Further cursors are only counted. */
const MAX_SPANS = 20;
const CUT = "\n[… cut here …]\n";

/** A selection as a tool's answer. One in another project is not even named. */
export function describeSelection(selection: Reference, { cwd, project }: Client): CurrentSelection {
  const nothing = (state: CurrentSelection["state"], text: string): CurrentSelection => ({
    state,
    text,
    spans: [],
    spanCount: 0,
  });
  if (selection.withheld === "paused") return nothing("paused", "The user has paused selection sharing.");
  if (selection.file === null) return nothing("none", "Nothing is selected.");
  const file = canonicalPath(selection.file);
  if (!isAbsolute(selection.file) || !isWithin(project.root, file)) {
    return nothing("elsewhere", `The selection is not in a file of ${project.root}.`);
  }
  const path = displayPath(cwd, file);
  const shown = selection.spans.slice(0, MAX_SPANS);
  const spans = shown.map((span) => showSpan(span, Math.floor(EXCERPT_LIMIT.characters / shown.length)));
  const lines = [
    ...(spans.length > 0 ? spans : [{}]).map((span) => spanText(printable(path), span)),
    selection.spans.length > MAX_SPANS && `… and ${selection.spans.length - MAX_SPANS} more.`,
    selection.earlierVersion && "This is an earlier version of the file.",
    selection.withheld && "The text is withheld, because the file looks secret.",
  ];
  return {
    state: selection.withheld ? "secret" : "selected",
    text: lines.filter(Boolean).join("\n"),
    path,
    earlierVersion: selection.earlierVersion,
    spans,
    spanCount: selection.spans.length,
  };
}

function showSpan({ cell, range, text }: Span, maxCharacters: number): ShownSpan {
  const place = ({ line, character }: Position): ShownSpan["start"] => ({ line: line + 1, column: character + 1 });
  return {
    cell: (cell?.id ?? cell?.index)?.toString(),
    ...(range && { start: place(range.start), end: place(range.end) }),
    ...(text && showText(text, maxCharacters)),
  };
}

function showText({ head, tail, headTruncated }: Excerpt, maxCharacters: number): ShownSpan {
  const isCut = tail !== undefined || headTruncated === true;
  const text = isCut ? `${head}${CUT}${tail ?? ""}` : head;
  const shown = ellipsize(text, maxCharacters + CUT.length);
  return { text: shown.toWellFormed(), truncated: isCut || shown !== text };
}

function spanText(path: string, { cell, start, end, text }: ShownSpan): string {
  const ends = new Set([start, end].flatMap((place) => (place ? `${place.line}:${place.column}` : [])));
  const heading = `${path}${cell ? `[cell ${printable(cell)}]` : ""} ${[...ends].join("-")}`.trimEnd();
  return text === undefined ? heading : `${heading}\n${text}`;
}
