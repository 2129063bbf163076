import type { IndexedRoot, PanelSymbol } from "../src/vscode/panel/messages.ts";
import { send } from "./host.ts";
import { counted, Icon, type Row } from "./tree.tsx";

type IndexedFile = IndexedRoot["files"][number];

export interface Folder {
  root: string;
  path: string;
  name: string;
  folders: Map<string, Folder>;
  files: IndexedFile[];
}

/** Where a symbol's kind has no codicon of the same name. */
const SYMBOL_ICONS: Record<string, string> = {
  type: "interface",
  impl: "class",
  macro: "constant",
  rule: "ruler",
  heading: "string",
  cell: "snippet",
};

export function fileId(root: string, path: string): string {
  return `${root}\n${path}`;
}

export function folderTree({ root, name, files }: IndexedRoot): Folder {
  const top: Folder = { root, path: "", name, folders: new Map(), files: [] };
  for (const file of files) {
    let folder = top;
    for (const part of file.path.split("/").slice(0, -1)) {
      const child: Folder = folder.folders.get(part) ?? {
        root,
        path: `${folder.path}${part}/`,
        name: part,
        folders: new Map(),
        files: [],
      };
      folder.folders.set(part, child);
      folder = child;
    }
    folder.files.push(file);
  }
  return top;
}

export function indexRows(
  roots: Folder[],
  expanded: ReadonlySet<string>,
  symbols: ReadonlyMap<string, PanelSymbol[]>,
): Row[] {
  const contents = (folder: Folder, depth: number): Row[] => [
    ...[...folder.folders.values()].flatMap((child) => folderRows(child, depth)),
    ...folder.files.flatMap((file) => fileRows(folder, file, depth)),
  ];
  const folderRows = (folder: Folder, depth: number): Row[] => {
    const id = fileId(folder.root, folder.path);
    const row: Row = {
      id,
      depth,
      expanded: expanded.has(id),
      label: folder.name,
      content: () => <span class="text">{folder.name}</span>,
    };
    return row.expanded ? [row, ...contents(folder, depth + 1)] : [row];
  };
  const fileRows = (
    { root, path: folderPath }: Folder,
    { path, language, lines, symbols: count }: IndexedFile,
    depth: number,
  ): Row[] => {
    const id = fileId(root, path);
    const row: Row = {
      id,
      depth,
      expanded: count > 0 ? expanded.has(id) : undefined,
      label: `${path}, ${language}, ${counted(lines, "line")}, ${counted(count, "symbol")}`,
      open: () => send({ type: "openIndexed", root, path, line: 1 }),
      content: () => (
        <>
          <Icon name="file" />
          <span class="text">{path.slice(folderPath.length)}</span>
          <span class="detail">{counted(count, "symbol")}</span>
        </>
      ),
    };
    const listed = row.expanded ? (symbols.get(id) ?? []) : [];
    return [row, ...listed.map((symbol, index) => symbolRow(root, path, symbol, index, depth + 1))];
  };
  return roots.flatMap((root) => (roots.length === 1 ? contents(root, 0) : folderRows(root, 0)));
}

function symbolRow(
  root: string,
  path: string,
  { name, kind, startLine, endLine, depth }: PanelSymbol,
  index: number,
  fileDepth: number,
): Row {
  return {
    id: `${fileId(root, path)}\n${index}`,
    depth: fileDepth + depth,
    label: `${kind} ${name}, lines ${startLine} to ${endLine}`,
    open: () => send({ type: "openIndexed", root, path, line: startLine }),
    content: () => (
      <>
        <Icon name={`symbol-${SYMBOL_ICONS[kind] ?? kind}`} kind="symbol" />
        <span class="text">{name}</span>
        <span class="detail">{startLine === endLine ? startLine : `${startLine}–${endLine}`}</span>
      </>
    ),
  };
}
