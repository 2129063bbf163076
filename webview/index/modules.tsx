import type { JSX } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { groupBy } from "../../src/platform/collections.ts";
import { ChartTable, Empty, Icon, Scroller } from "../controls.tsx";
import { send, useLatest } from "../host.ts";
import { counted } from "../words.ts";
import type { Project } from "./folders.ts";
import { cycleNumbers, type Drawing, drawModules, moduleName } from "./module-layout.ts";

const LISTED = { modules: 500, cycles: 20 };
/** Below this scale the names cannot be read, and the picture scrolls instead. */
const LEAST_SCALE = 0.75;

export function Modules({ project }: { project: Project }): JSX.Element | null {
  const graph = useLatest("modules");
  const isSettled = project.top.pending === 0;
  useEffect(() => {
    if (isSettled || !graph) send({ type: "getModules" });
  }, [project]);
  const drawing = useMemo(() => graph && drawModules(graph), [graph]);
  if (!graph || !drawing) return null;
  const { modules, edges, cycles } = graph;
  if (modules.length === 0) return <Empty>No modules yet. A module is a folder of source files.</Empty>;
  const [cycleOf, imports] = [cycleNumbers(graph), groupBy(edges, ({ from }) => from)];
  const rows = modules
    .slice(0, LISTED.modules)
    .map(({ path, files }) => [
      moduleName(path),
      files,
      cycleOf.get(path) ?? "",
      (imports.get(path) ?? []).map(({ to }) => moduleName(to)).join(", "),
    ]);
  const isCut = drawing.boxes.length < modules.length || drawing.arrows.length < edges.length;
  return (
    <Scroller label="Modules and cycles">
      <p class="summary" role="status">
        {counted(modules.length, "module")}, {counted(cycles.length, "cycle")}
        {isCut &&
          `. Drawn: ${counted(drawing.boxes.length, "module")}, ${drawing.arrows.length} of ${counted(edges.length, "link")}`}
      </p>
      <Scroller label="Module graph" kind="table">
        <Picture {...drawing} />
      </Scroller>
      {cycles.slice(0, LISTED.cycles).map((cycle, index) => (
        <p key={index} class="line wrapping">
          <Icon name="sync" kind="error" />
          Cycle {index + 1}: {cycle.map(moduleName).join(", ")}
        </p>
      ))}
      <ChartTable label="Modules and their imports" columns={["module", "files", "cycle", "imports"]} rows={rows} />
    </Scroller>
  );
}

function Picture({ left, width, height, boxes, arrows }: Drawing): JSX.Element {
  const style = { minWidth: `${width * LEAST_SCALE}px`, maxWidth: `${width}px` };
  return (
    <svg
      class="graph"
      role="img"
      aria-label="Modules, with an arrow to each one that they import"
      viewBox={`${left} 0 ${width} ${height}`}
      style={style}
    >
      {["plain", "cycle"].map((kind) => (
        <marker
          key={kind}
          id={`${kind}-head`}
          class={kind}
          viewBox="0 0 8 8"
          refX="8"
          refY="4"
          markerWidth="7"
          markerHeight="7"
          markerUnits="userSpaceOnUse"
          orient="auto"
        >
          <polygon points="0,0 8,4 0,8" />
        </marker>
      ))}
      {arrows.map(({ points, isInCycle }, index) => (
        <path
          key={index}
          class={isInCycle ? "cycle" : ""}
          d={curveThrough(points)}
          marker-end={`url(#${isInCycle ? "cycle" : "plain"}-head)`}
        />
      ))}
      {boxes.map((box) => (
        <g key={box.path} class={box.isInCycle ? "cycle" : ""}>
          <title>{moduleName(box.path)}</title>
          <rect x={box.x - box.width / 2} y={box.y - box.height / 2} width={box.width} height={box.height} rx="4" />
          <text x={box.x} y={box.y}>
            {box.text}
          </text>
        </g>
      ))}
    </svg>
  );
}

/** Rounds each corner of a line. */
function curveThrough(points: Drawing["arrows"][number]["points"]): string {
  return points
    .map(({ x, y }, index) => {
      const next = points[index + 1];
      if (index === 0 || !next) return `${index === 0 ? "M" : "L"}${x} ${y}`;
      return `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
    })
    .join("");
}
