import { groupBy } from "../../platform/collections.ts";
import { forEachPaced } from "../../platform/pace.ts";
import { plural } from "../../platform/text.ts";
import { listed, placeLabel } from "../answers/page.ts";
import type { Request } from "../answers/request.ts";
import { lineCount, qualifiedName } from "../outline.ts";
import type { Report } from "./api.ts";
import { cyclesOf, type Graph, loopIn } from "./cycles.ts";
import { Modules } from "./modules.ts";

const MAX_RANKED = 50;
const LONG_FUNCTION_LINES = 80;

export async function reviewArchitecture(request: Request, scope: string): Promise<Report> {
  const modules = await Modules.of(request, scope);
  const { graph, dependencies, files } = modules;
  const show = (path: string): string => request.show(path);
  const bySize = graph.modules.toSorted((a, b) => b.lines - a.lines);
  const outgoing = groupBy(
    graph.edges.toSorted((a, b) => b.weight - a.weight),
    ({ from }) => from,
  );
  const moduleRows = bySize.map(({ path, files, lines, layer }) => {
    const uses = outgoing.get(path)?.map(({ to, weight }) => `${show(to)} (${weight})`) ?? [];
    const size = `${plural(files, "file")}, ${plural(lines, "line")}`;
    return `${show(path)}: ${size}, layer ${layer}; imports ${listed(uses, 8) || "no other"}`;
  });
  const layers = [...groupBy(bySize, ({ layer }) => layer)].sort(([a], [b]) => b - a);
  const layerRows = layers.map(
    ([layer, own]) =>
      `${layer}: ${listed(
        own.map(({ path }) => show(path)),
        30,
      )}`,
  );

  const cycleRow = (within: Graph, cycle: string[], noun: string): string => {
    const loop = loopIn(within, cycle).map(show);
    const members = cycle.length >= loop.length ? `; all: ${listed(cycle.map(show), 12)}` : "";
    return `${plural(cycle.length, noun)}: ${loop.slice(0, 12).join(" → ")}${loop.length > 12 ? " → …" : ""}${members}`;
  };
  const isOwn = (path: string): boolean => modules.imports.has(path);
  const fileGraph: Graph = new Map([...modules.imports].map(([path, targets]) => [path, targets.filter(isOwn)]));
  const largestFirst = bySize.map(({ path }) => path);
  const moduleCycles = graph.cycles.map((cycle) =>
    cycleRow(
      dependencies,
      largestFirst.filter((path) => cycle.includes(path)),
      "module",
    ),
  );
  // The Go compiler allows no cycle, so one that shows here joins files that are never built together.
  const fileCycles = cyclesOf(fileGraph)
    .filter(([first]) => !first?.endsWith(".go"))
    .map((cycle) => cycleRow(fileGraph, cycle, "file"));
  const hotSpots = hotSpotsOf(request, modules);

  const lines = graph.modules.reduce((sum, module) => sum + module.lines, 0);
  const size = `${plural(files.length, "code file")}, ${plural(lines, "line")}`;
  return {
    summary: [
      `${size}, in ${plural(bySize.length, "module")} and ${plural(layers.length, "layer")}. Tests are left out.`,
      `Largest: ${
        listed(
          bySize.map(({ path }) => show(path)),
          6,
        ) || "none"
      }.`,
      `Cycles: ${moduleCycles.length} among modules, ${fileCycles.length} among files.`,
      ...moduleCycles.slice(0, 1).map((row) => `Largest cycle, ${row.split(";")[0]}`),
      ...hotSpots.slice(0, 3).map((row) => `Hot spot ${row}`),
    ],
    sections: {
      modules: { about: "Folders by size, with how often each imports the others.", rows: moduleRows },
      layers: { about: "A module imports only from lower layers, and from its own cycle.", rows: layerRows },
      cycles: {
        about: "Groups that all reach one another, each with one loop. Imports of types and inside functions count.",
        rows: [...moduleCycles, ...fileCycles],
      },
      hot_spots: {
        about: "Large files with many importers, the worst first. In Go, those of its package count.",
        rows: hotSpots,
      },
      long_functions: {
        about: `The longest functions, of ${LONG_FUNCTION_LINES} lines or more.`,
        rows: await longFunctionsOf(request, modules),
      },
    },
  };
}

function hotSpotsOf(request: Request, { files, imports }: Modules): string[] {
  const importers = new Map<string, number>();
  for (const targets of imports.values())
    for (const path of targets) importers.set(path, (importers.get(path) ?? 0) + 1);
  return files
    .filter(({ path, facts }) => importers.has(path) && !facts.generated)
    .map(({ path, facts: { lines } }) => ({ path, lines, users: importers.get(path) ?? 0 }))
    .sort((a, b) => b.lines * b.users - a.lines * a.users)
    .slice(0, MAX_RANKED)
    .map(({ path, lines, users }) => `${request.show(path)}: ${plural(lines, "line")}, ${plural(users, "importer")}`);
}

async function longFunctionsOf(request: Request, { files }: Modules): Promise<string[]> {
  const found: { lines: number; row: string }[] = [];
  const large = files.filter(({ facts }) => facts.lines >= LONG_FUNCTION_LINES && !facts.generated);
  await forEachPaced(large, request.signal, ({ path, outline: { symbols } }) => {
    for (const symbol of symbols) {
      const lines = lineCount(symbol);
      if (lines < LONG_FUNCTION_LINES || (symbol.kind !== "function" && symbol.kind !== "method")) continue;
      const place = placeLabel(request.show(path), symbol);
      found.push({ lines, row: `${place} ${qualifiedName(symbols, symbol)}: ${lines} lines` });
    }
  });
  return found
    .sort((a, b) => b.lines - a.lines)
    .slice(0, MAX_RANKED)
    .map(({ row }) => row);
}
