import { remembered } from "../../src/platform/collections.ts";
import type { IndexedFile } from "../../src/vscode/panel/messages.ts";
import { byText } from "../words.ts";

/** Of the files that are not left out. */
export interface Totals {
  files: number;
  pending: number;
  bytes: number;
  lines: number;
  symbols: number;
  symbolLines: number;
}

export interface Folder extends Totals {
  /** With a slash at its end, or empty for the root. */
  path: string;
  name: string;
  folders: Folder[];
  entries: IndexedFile[];
}

export interface Project {
  top: Folder;
  folders: ReadonlyMap<string, Folder>;
  /** Sorted by path. */
  entries: IndexedFile[];
  /** The one with the most lines first. */
  languages: [string, Totals][];
}

export function projectOf(files: IndexedFile[]): Project {
  const folders = new Map<string, Folder>();
  const languages = new Map<string, Totals>();
  const folderAt = (path: string): Folder =>
    remembered(folders, path, () => {
      const parent = folderPathOf(path.slice(0, -1));
      const folder = { ...noTotals(), path, name: path.slice(parent.length, -1), folders: [], entries: [] };
      if (path !== "") folderAt(parent).folders.push(folder);
      return folder;
    });
  const entries = files.toSorted((a, b) => byText(a.path, b.path));
  for (const file of entries) {
    const folder = folderAt(folderPathOf(file.path));
    folder.entries.push(file);
    if (file.state === "leftOut") continue;
    const totals = totalsOf(file);
    add(folder, totals);
    add(remembered(languages, file.language, noTotals), totals);
  }
  const sumUp = (folder: Folder): Folder => {
    for (const child of folder.folders) add(folder, sumUp(child));
    return folder;
  };
  return {
    top: sumUp(folderAt("")),
    folders,
    entries,
    languages: [...languages].sort(([, a], [, b]) => b.lines - a.lines),
  };
}

export function totalsOf({ state, bytes, lines, symbols, symbolLines }: IndexedFile): Totals {
  return { files: 1, pending: Number(state === "pending"), bytes, lines, symbols, symbolLines };
}

/** The percentage of lines that lie in symbols. */
export function coverageOf({ lines, symbolLines }: Pick<Totals, "lines" | "symbolLines">): number {
  return lines === 0 ? 0 : Math.round((100 * symbolLines) / lines);
}

export function folderPathOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

export function noTotals(): Totals {
  return { files: 0, pending: 0, bytes: 0, lines: 0, symbols: 0, symbolLines: 0 };
}

export function add(sum: Totals, more: Totals): Totals {
  sum.files += more.files;
  sum.pending += more.pending;
  sum.bytes += more.bytes;
  sum.lines += more.lines;
  sum.symbols += more.symbols;
  sum.symbolLines += more.symbolLines;
  return sum;
}
