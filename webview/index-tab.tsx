import type { JSX } from "preact";
import { useCallback, useEffect, useMemo, useState } from "preact/hooks";
import type { IndexedRoot, PanelSymbol } from "../src/vscode/panel/messages.ts";
import { send, useKeptSet, useLatest, useMessages } from "./host.ts";
import { fileId, folderTree, indexRows } from "./index-rows.tsx";
import { counted, Tree } from "./tree.tsx";

export function IndexTab(): JSX.Element | null {
  const roots = useLatest("index")?.roots;
  const [expanded, toggle] = useKeptSet("expandedIndexRows");
  const [symbols, setSymbols] = useState<ReadonlyMap<string, PanelSymbol[]>>(new Map());
  useMessages(
    "symbols",
    useCallback(
      ({ root, path, symbols }) => setSymbols((known) => new Map(known).set(fileId(root, path), symbols)),
      [],
    ),
  );
  useEffect(() => {
    for (const { root, files } of roots ?? []) {
      for (const { path } of files) if (expanded.has(fileId(root, path))) send({ type: "getSymbols", root, path });
    }
  }, [roots, expanded]);
  const trees = useMemo(() => (roots ?? []).map(folderTree), [roots]);
  const rows = useMemo(() => indexRows(trees, expanded, symbols), [trees, expanded, symbols]);
  if (!roots) return null;
  if (roots.length === 0) return <p class="empty">Open a folder to have it indexed.</p>;
  return (
    <>
      {roots.map((root) => (
        <p key={root.root} class="summary" role="status">
          {roots.length > 1 && `${root.name}: `}
          {summaryOf(root)}
        </p>
      ))}
      <Tree label="Indexed files and symbols" rows={rows} toggle={toggle} />
    </>
  );
}

function summaryOf({ state, reason, done, total, files }: IndexedRoot): string {
  if (state === "refused") return `Not indexed: ${reason}`;
  if (state === "scanning") return "Looking for files…";
  if (state === "building") return `Indexing ${done.toLocaleString("en")} of ${counted(total, "file")}…`;
  return `${counted(files.length, "file")}, ${counted(
    files.reduce((sum, file) => sum + file.symbols, 0),
    "symbol",
  )}`;
}
