import { graphlib, layout } from "@dagrejs/dagre";
import type { MessageOf } from "../host.ts";

/** A picture of more cannot be read. The table has the rest. */
const DRAWN = { modules: 24, edges: 40, nameLength: 26 };
const BOX = { height: 26, padding: 20, characterWidth: 6.8 };

type Graph = MessageOf<"modules">;

export interface Drawing {
  left: number;
  width: number;
  height: number;
  boxes: { path: string; text: string; x: number; y: number; width: number; height: number; isInCycle: boolean }[];
  arrows: { points: { x: number; y: number }[]; isInCycle: boolean }[];
}

export function moduleName(path: string): string {
  return path || "(root)";
}

/** The number of each module's cycle, from 1. */
export function cycleNumbers({ cycles }: Graph): Map<string, number> {
  return new Map(cycles.flatMap((cycle, index) => cycle.map((path) => [path, index + 1] as const)));
}

/** Draws the modules in cycles first, then the largest, with importers above what they import. */
export function drawModules(graph: Graph): Drawing {
  const cycles = cycleNumbers(graph);
  const isInCycle = ({ from, to }: Graph["edges"][number]): boolean =>
    cycles.has(from) && cycles.get(from) === cycles.get(to);
  const modules = graph.modules
    .toSorted((a, b) => Number(cycles.has(b.path)) - Number(cycles.has(a.path)) || b.lines - a.lines)
    .slice(0, DRAWN.modules);
  // Ids are numbers, since the layout keeps them as the keys of plain objects.
  const ids = new Map(modules.map(({ path }, index) => [path, String(index)]));
  const edges = graph.edges
    .filter(({ from, to }) => ids.has(from) && ids.has(to))
    .sort((a, b) => Number(isInCycle(b)) - Number(isInCycle(a)) || b.weight - a.weight)
    .slice(0, DRAWN.edges);

  const placed = new graphlib.Graph().setGraph({ nodesep: 14, edgesep: 8, ranksep: 36, marginx: 4, marginy: 4 });
  const boxes = modules.map(({ path }, index) => {
    const name = [...moduleName(path)];
    const text = `${cycles.has(path) ? "↻ " : ""}${name.length > DRAWN.nameLength ? "…" : ""}${name.slice(-DRAWN.nameLength).join("")}`;
    const box = {
      path,
      text,
      x: 0,
      y: 0,
      width: BOX.padding + text.length * BOX.characterWidth,
      height: BOX.height,
      isInCycle: cycles.has(path),
    };
    placed.setNode(String(index), box);
    return box;
  });
  const arrows = edges.map((edge): Drawing["arrows"][number] => {
    const arrow = { points: [], isInCycle: isInCycle(edge) };
    placed.setEdge(ids.get(edge.from) ?? "", ids.get(edge.to) ?? "", arrow);
    return arrow;
  });
  layout(placed);
  const { width = 0, height = 0 } = placed.graph();
  // The layout measures the boxes alone, and an arrow may pass outside them.
  const xs = arrows.flatMap(({ points }) => points.map(({ x }) => x));
  const left = Math.min(0, ...xs);
  return { left, width: Math.max(width, ...xs) - left, height, boxes, arrows };
}
