import type { IndexedFile, PanelSymbol } from "../../src/vscode/panel/messages.ts";
import type { MessageOf } from "../host.ts";
import type { TreeNode } from "../tree.tsx";
import type { Folder, Project } from "./folders.ts";

type Outline = MessageOf<"outline">;
export type Outlines = ReadonlyMap<string, Outline>;

export type FileNode = TreeNode &
  (
    | { kind: "folder"; folder: Folder }
    | { kind: "file"; file: IndexedFile }
    | { kind: "symbol"; path: string; symbol: PanelSymbol }
    | { kind: "regions"; count: number }
    | { kind: "region"; path: string; region: Outline["regions"][number] }
  );

/** The tree as far as it is expanded, or with a filter the files whose paths hold it. */
export function listFiles(
  project: Project,
  filter: string,
  expanded: ReadonlySet<string>,
  outlines: Outlines,
): FileNode[] {
  const nodes: FileNode[] = [];
  const addOutline = ({ path, symbols, regions }: Outline, depth: number): void => {
    for (const [index, symbol] of symbols.entries())
      nodes.push({ id: `${path}//${index}`, depth: depth + symbol.depth, kind: "symbol", path, symbol });
    const id = `${path}//regions`;
    nodes.push({ id, depth, kind: "regions", count: regions.length });
    if (expanded.has(id))
      for (const region of regions)
        nodes.push({ id: id + region.startLine, depth: depth + 1, kind: "region", path, region });
  };
  const addFile = (file: IndexedFile, depth: number): void => {
    nodes.push({ id: file.path, depth, kind: "file", file });
    const outline = file.state === "fresh" && expanded.has(file.path) && outlines.get(file.path);
    if (outline) addOutline(outline, depth + 1);
  };
  const addContents = ({ folders, entries }: Folder, depth: number): void => {
    for (const folder of folders) {
      nodes.push({ id: folder.path, depth, kind: "folder", folder });
      if (expanded.has(folder.path)) addContents(folder, depth + 1);
    }
    for (const file of entries) addFile(file, depth);
  };
  const wanted = filter.trim().toLowerCase();
  if (wanted === "") addContents(project.top, 0);
  else for (const file of project.entries) if (file.path.toLowerCase().includes(wanted)) addFile(file, 0);
  return nodes;
}
