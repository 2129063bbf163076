import { type HierarchyRectangularNode, hierarchy, treemap } from "d3-hierarchy";
import { counted } from "../words.ts";
import { add, type Folder, noTotals, type Totals, totalsOf } from "./folders.ts";

/** In square pixels. They bound the number of tiles, however many files there are. */
const LEAST_AREA = { tile: 500, openFolder: 9000 };
const HEADER_HEIGHT = 18;

export interface Tile {
  name: string;
  /** Of a file or a folder. The tile that stands for many small ones has none. */
  path?: string;
  totals: Totals;
  folder?: Folder;
}

/** A folder's files and folders, the largest first. */
export function tilesIn({ path, folders, entries }: Folder): Tile[] {
  const files = entries.filter(({ state }) => state !== "leftOut");
  return [
    ...folders.map((folder) => ({ name: folder.name, path: folder.path, totals: folder, folder })),
    ...files.map((file) => ({ name: file.path.slice(path.length), path: file.path, totals: totalsOf(file) })),
  ]
    .filter(({ totals }) => totals.bytes > 0)
    .sort((a, b) => b.totals.bytes - a.totals.bytes);
}

export function layOutTiles(top: Folder, width: number, height: number): HierarchyRectangularNode<Tile>[] {
  const areaOf = ({ totals }: Tile): number => (totals.bytes / top.bytes) * width * height;
  const childrenOf = (tile: Tile): Tile[] => {
    if (!tile.folder || (tile.folder !== top && areaOf(tile) < LEAST_AREA.openFolder)) return [];
    const all = tilesIn(tile.folder);
    const large = all.filter((child) => areaOf(child) >= LEAST_AREA.tile);
    const rest = all.slice(large.length).reduce((sum, { totals }) => add(sum, totals), noTotals());
    return rest.files > 0 ? [...large, { name: counted(rest.files, "small file"), totals: rest }] : large;
  };
  const tree = hierarchy<Tile>({ name: top.name, totals: top, folder: top }, childrenOf);
  tree.each((node) => Object.assign(node, { value: node.data.totals.bytes }));
  const layout = treemap<Tile>()
    .size([width, height])
    .round(true)
    .paddingInner(2)
    .paddingOuter(({ depth }) => (depth > 0 ? 3 : 0))
    .paddingTop(({ depth }) => (depth > 0 ? HEADER_HEIGHT : 0));
  return layout(tree).descendants().slice(1);
}
