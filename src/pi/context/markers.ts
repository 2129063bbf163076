// The short references that stand for attachments in Pi's input and footer. Lines and columns count from 1 here.
import { canonicalPath, displayPath, isWithin } from "../../platform/paths.ts";
import { printable } from "../../platform/text.ts";
import type { Cell, Position, Problems, Span } from "../../protocol/ide.ts";

/** An editor's path as Pi's tools take it. The editor may know the folder by a link, and Pi by its real name. */
export function modelPath(cwd: string, file: string): string {
  return isWithin(cwd, file) ? displayPath(cwd, file) : displayPath(canonicalPath(cwd), canonicalPath(file));
}

export function positionLabel({ line, character }: Position): string {
  return `${line + 1}:${character + 1}`;
}

export function linesLabel(start: number, end: number): string {
  return start === end ? `${start + 1}` : `${start + 1}-${end + 1}`;
}

export function cellLabel(cell: Cell | undefined): string {
  const name = cell?.id ?? cell?.index;
  return name === undefined ? "" : `[cell ${name}]`;
}

export function isCursor({ range, text }: Span): boolean {
  return range !== undefined && !text && positionLabel(range.start) === positionLabel(range.end);
}

/** Such as `src/app.ts#11-13` or `nb.ipynb[cell abc]#2:1-3:5`. */
export function placeLabel(path: string, span: Span = {}): string {
  return printable(`${quoted(path)}${cellLabel(span.cell)}${rangeSuffix(span)}`);
}

export function problemsMarker(problems: Problems, path: string | undefined): string {
  if (problems.scope === "workspace" || path === undefined) return "[problems: workspace]";
  const lines = selectedLinesLabel(problems);
  // A file of this very name must not pass for the workspace.
  const name = path === "workspace" ? "./workspace" : quoted(path);
  return printable(`[problems: ${name}${cellLabel(problems.cell)}${lines ? `#${lines}` : ""}]`);
}

export function selectedLinesLabel({ scope, selectionLines = [] }: Problems): string | undefined {
  if (scope !== "selection" || selectionLines.length === 0) return undefined;
  return selectionLines.map(({ start, end }) => linesLabel(start, end)).join(",");
}

/** Where `marker` first stands in `text` as a whole, and not as the start of a longer path or range; else -1. */
export function markerIndex(text: string, marker: string): number {
  for (let index = text.indexOf(marker); index >= 0; index = text.indexOf(marker, index + 1)) {
    const after = text.slice(index + marker.length, index + marker.length + 6);
    const continues = /^(?:[.:/#-]?[A-Za-z0-9_]|\[cell )/.test(after);
    if (marker.startsWith("[") || !continues) return index;
  }
  return -1;
}

function rangeSuffix(span: Span): string {
  if (!span.range) return "";
  const { start, end } = span.range;
  if (span.wholeLines) return `#${linesLabel(start.line, end.line)}`;
  return isCursor(span) ? `#${positionLabel(start)}` : `#${positionLabel(start)}-${positionLabel(end)}`;
}

/** Pi's own way to write a path that would otherwise end early. */
function quoted(path: string): string {
  return /[\s#[\]"]/.test(path) ? JSON.stringify(path) : path;
}
