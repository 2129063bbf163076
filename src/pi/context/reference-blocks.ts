import { type Attributes, block } from "../../platform/blocks.ts";
import { EXCERPT_LIMIT } from "../../protocol/excerpt.ts";
import type { Cell, Reference, Span } from "../../protocol/ide.ts";
import { excerptText } from "./excerpt-text.ts";
import { isCursor, modelPath, positionLabel } from "./markers.ts";

/** Further cursors are only counted. */
const MAX_AMBIENT_SPANS = 5;
const CHARACTERS_PER_LINE = 400;

export function selectionBlocks(selection: Reference, cwd: string, lineLimit: number): string | undefined {
  if (selection.file === null) return undefined;
  const file = modelPath(cwd, selection.file);
  const limit = { lines: lineLimit, characters: lineLimit * CHARACTERS_PER_LINE };
  const spans = selection.spans.length > 0 ? selection.spans : [{}];
  const blocks = spans.slice(0, MAX_AMBIENT_SPANS).map((span, index) => {
    const attributes = {
      file,
      ...cellAttributes(span.cell),
      ...spanAttributes(selection, span),
      withheld: selection.withheld && !isCursor(span) ? "the file looks secret" : undefined,
      more: index === MAX_AMBIENT_SPANS - 1 ? spans.length - MAX_AMBIENT_SPANS || undefined : undefined,
    };
    return block(isCursor(span) ? "cursor" : "selection", attributes, excerptText(span.text, limit));
  });
  return blocks.join("\n");
}

/** The user chose this text, so it is given as fully as the editor sent it. */
export function mentionBlock(mention: Reference, span: Span, file: string, marker: string): string {
  const attributes = { file, ...cellAttributes(span.cell), ref: marker, ...spanAttributes(mention, span) };
  return block("mention", attributes, excerptText(span.text, EXCERPT_LIMIT));
}

export function cellAttributes(cell: Cell | undefined): Attributes {
  return { cellId: cell?.id, cellIndex: cell?.index };
}

function spanAttributes(reference: Reference, span: Span): Attributes {
  const version = reference.earlierVersion ? "earlier" : undefined;
  if (!span.range) return { version };
  const start = positionLabel(span.range.start);
  return isCursor(span)
    ? { position: start, version }
    : { range: `${start}-${positionLabel(span.range.end)}`, version };
}
