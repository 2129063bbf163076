import { printable } from "../../platform/text.ts";
import type { IndexedFile } from "../indexed-file.ts";
import type { Region, SourceSymbol } from "../outline.ts";
import { listed, Page, rangeLabel, sizeOf } from "./page.ts";
import type { Request } from "./request.ts";

const MAX_LISTED = { files: 12, names: 6, regions: 8 };
const NOTE_BYTES = 40;

/** A file's outline within `bytes`, outer symbols first. `deep` adds relations and the regions inside long bodies. */
export function describeStructure(request: Request, file: IndexedFile, deep: boolean, bytes: number): string {
  const page = new Page(bytes);
  if (deep) for (const line of fileRelations(request, file)) page.add(line, bytes / 2);
  const { symbols, regions } = file.outline;
  const regionsOf = symbols.map((): Region[] => []);
  for (const region of regions) regionsOf[region.symbol]?.push(region);
  const depths: number[] = [];
  const rows = symbols.map((symbol, at) => {
    const depth = (depths[symbol.parent] ?? -1) + 1;
    depths.push(depth);
    const details = deep ? symbolDetails(symbol, regionsOf[at] ?? []) : "";
    return {
      depth,
      text: `${" ".repeat(depth)}${rangeLabel(symbol)} ${symbol.kind} ${printable(symbol.name)}${details}`,
    };
  });

  let room = page.room - NOTE_BYTES;
  const fitting = new Set<object>();
  for (const row of rows.toSorted((a, b) => a.depth - b.depth)) {
    room -= sizeOf(row.text);
    if (room < 0) break;
    fitting.add(row);
  }
  for (const row of rows) if (fitting.has(row)) page.add(row.text);
  if (fitting.size < rows.length) page.add(`${rows.length - fitting.size} more symbols left out.`);
  return page.toString();
}

function fileRelations(request: Request, { path }: IndexedFile): string[] {
  const { imports } = request.index.catalog;
  const relations = { Imports: imports.importsOf(path), "Imported by": imports.importersOf(path) };
  const lines = Object.entries(relations)
    .filter(([, paths]) => paths.length > 0)
    .map(
      ([label, paths]) =>
        `${label}: ${listed(
          paths.map((other) => request.show(other)),
          MAX_LISTED.files,
        )}`,
    );
  return request.index.isBuilding ? ["These relations are partial: the index is being built.", ...lines] : lines;
}

function symbolDetails({ kind, supertypes, calls }: SourceSymbol, regions: Region[]): string {
  const isLongBody = regions.length > 1 && (kind === "function" || kind === "method" || kind === "variable");
  return [
    supertypes.length > 0 ? `; extends ${listed(supertypes, MAX_LISTED.names)}` : "",
    calls.length > 0 ? `; calls ${listed(calls, MAX_LISTED.names)}` : "",
    isLongBody ? `; regions ${listed(regions.map(rangeLabel), MAX_LISTED.regions)}` : "",
  ].join("");
}
