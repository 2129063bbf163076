import { plural, textStart } from "../../platform/text.ts";
import { refusal } from "../../protocol/refusal.ts";
import { MAX_ANSWER_TOKENS } from "../../protocol/source-limits.ts";
import type { ParamsOf, ResultOf } from "../api.ts";
import { BYTES_PER_TOKEN, fenced, placeLabel, sizeOf } from "./page.ts";
import { LIMITS, type Request } from "./request.ts";

/** Leaves room for the heading and the notes. */
const MAX_BYTES = MAX_ANSWER_TOKENS * BYTES_PER_TOKEN - 1000;
/** A character takes up to three bytes, and so does a backtick, with what it adds to the fence. */
const MAX_LINE_LENGTH = Math.floor(MAX_BYTES / 3);

export function span(request: Request, params: ParamsOf<"source/span">): ResultOf<"source/span"> {
  const { startLine } = params;
  if (startLine < 1 || params.endLine < startLine) {
    throw refusal("invalid_params", "Lines count from 1, and endLine cannot come before startLine.");
  }
  const path = request.locate(params.path);
  const { lines, hash } = request.snapshot(path, LIMITS.readBytes);
  const shownPath = request.show(path);
  if (startLine > Math.max(1, lines.count)) {
    throw refusal("invalid_params", `startLine is past the end: the file has ${plural(lines.count, "line")}.`);
  }

  const lastLine = Math.max(startLine, Math.min(params.endLine, lines.count));
  let endLine = startLine;
  for (let bytes = sizeOf(lines.line(startLine)); endLine < lastLine; endLine++) {
    bytes += sizeOf(lines.line(endLine + 1));
    if (bytes > MAX_BYTES) break;
  }
  let content = lines.span({ startLine, endLine });
  const isLineCut = sizeOf(fenced(content)) > MAX_BYTES + 100;
  if (isLineCut) {
    content = textStart(content, MAX_LINE_LENGTH);
    endLine = lines.lineAt(lines.offsetOf(startLine) + content.length);
  }

  const knownHash = request.noteShown(path, hash) ?? request.index.catalog.files.get(path)?.analysis.hash ?? hash;
  const changed = knownHash !== hash;
  const text = [
    changed && "Warning: the file changed since it was indexed, so earlier line numbers may have moved.",
    placeLabel(shownPath, { startLine, endLine }),
    fenced(content),
    isLineCut && `Line ${endLine} is cut: it is too long for one answer.`,
    endLine < lastLine && `Cut to fit one answer. Go on from line ${endLine + 1}.`,
  ];
  const truncated = isLineCut || endLine < lastLine;
  return { text: text.filter(Boolean).join("\n"), path: shownPath, startLine, endLine, content, changed, truncated };
}
