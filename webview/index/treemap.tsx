import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { Action, ChartTable, Empty, Scroller, Table } from "../controls.tsx";
import { send, useKept } from "../host.ts";
import { useSize } from "../layout.ts";
import { counted, size } from "../words.ts";
import { coverageOf, type Folder, folderPathOf, type Project, type Totals } from "./folders.ts";
import { layOutTiles, type Tile, tilesIn } from "./tiles.ts";

const TABLE_ROWS = 50;
const SHADES = { high: "over 70%", middle: "30–70%", low: "under 30%", waiting: "waiting" };

export function Treemap({ project }: { project: Project }): JSX.Element {
  const [zoomedPath, zoom] = useKept("treemapFolder", "");
  const zoomed = project.folders.get(zoomedPath);
  const folder = zoomed?.bytes ? zoomed : project.top;
  const largest = useMemo(() => tilesIn(folder).slice(0, TABLE_ROWS), [folder]);
  if (folder.bytes === 0) return <Empty>Nothing is indexed yet.</Empty>;
  const open = ({ path, folder }: Tile): void => {
    if (folder) zoom(folder.path);
    else if (path) send({ type: "openIndexed", path, line: 1 });
  };
  const link = (tile: Tile): JSX.Element => (
    <button type="button" class="link" onClick={() => open(tile)}>
      {tile.name}
    </button>
  );
  return (
    <Scroller label="Map and totals">
      <div class="toolbar">
        <Action
          icon="arrow-up"
          label="Up one folder"
          disabled={folder === project.top}
          run={() => zoom(folderPathOf(folder.path.slice(0, -1)))}
        />
        <span class="text">
          {folder.path || "Whole project"}
          <span class="detail">{size(folder.bytes)}</span>
        </span>
      </div>
      <Tiles folder={folder} open={open} />
      <div class="legend">
        Lines in symbols:
        {Object.entries(SHADES).map(([shade, meaning]) => (
          <span key={shade}>
            <span class={`swatch ${shade}`} />
            {meaning}
          </span>
        ))}
      </div>
      <ChartTable
        label="Largest in this folder"
        columns={["name", "KB", "in symbols", "waiting"]}
        rows={largest.map((tile) => [
          link(tile),
          Math.ceil(tile.totals.bytes / 1024),
          `${coverageOf(tile.totals)}%`,
          tile.totals.pending,
        ])}
      />
      <h2>Languages</h2>
      <Table
        label="Totals by language"
        columns={["language", "files", "lines", "symbols"]}
        rows={project.languages.map(([name, { files, lines, symbols }]) => [name, files, lines, symbols])}
      />
    </Scroller>
  );
}

/** For the pointer. The table below it does the same for the keyboard. */
function Tiles({ folder, open }: { folder: Folder; open(tile: Tile): void }): JSX.Element {
  const [box, { width, height }] = useSize();
  const nodes = useMemo(() => (width > 0 ? layOutTiles(folder, width, height) : []), [folder, width, height]);
  return (
    <div ref={box} class="treemap" role="img" aria-label={`Treemap of ${folder.path || "the project"} by size`}>
      {nodes.map(({ data, children, x0, x1, y0, y1 }, index) => (
        // biome-ignore lint/a11y: the table has a button for each tile.
        <div
          key={index}
          class={`tile ${children ? "folder" : shadeOf(data.totals)}`}
          title={`${data.path ?? data.name}\n${size(data.totals.bytes)}, ${coverageOf(data.totals)}% of lines in symbols, ${counted(data.totals.pending, "file")} waiting`}
          style={{ left: `${x0}px`, top: `${y0}px`, width: `${x1 - x0}px`, height: `${y1 - y0}px` }}
          onClick={() => open(data)}
        >
          {x1 - x0 > 36 && y1 - y0 > 17 && <div>{data.name}</div>}
          {!children && x1 - x0 > 36 && y1 - y0 > 34 && <div>{coverageOf(data.totals)}%</div>}
        </div>
      ))}
    </div>
  );
}

function shadeOf(totals: Totals): keyof typeof SHADES {
  const coverage = coverageOf(totals);
  return totals.pending > 0 ? "waiting" : coverage > 70 ? "high" : coverage >= 30 ? "middle" : "low";
}
