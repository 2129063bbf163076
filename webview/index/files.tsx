import type { JSX } from "preact";
import { useCallback, useEffect, useMemo, useState } from "preact/hooks";
import type { IndexedFile } from "../../src/vscode/panel/messages.ts";
import { type ActionProps, Empty, Icon, Said, TextBox } from "../controls.tsx";
import { send, useKept, useKeptSet, useMessages } from "../host.ts";
import { PathLabel } from "../path-label.tsx";
import { type Row, Tree } from "../tree.tsx";
import { counted, lineRange } from "../words.ts";
import { type FileNode, listFiles, type Outlines } from "./file-list.ts";
import { folderPathOf, type Project } from "./folders.ts";

/** Where a symbol's kind has no codicon of the same name. */
const SYMBOL_ICONS: Record<string, string> = {
  type: "interface",
  impl: "class",
  macro: "constant",
  rule: "ruler",
  heading: "string",
  cell: "snippet",
};

export function Files({ project, isPartial }: { project: Project; isPartial: boolean }): JSX.Element {
  const [filter, setFilter] = useKept("fileFilter", "");
  const [expanded, toggle] = useKeptSet("expandedIndexRows");
  const [outlines, setOutlines] = useState<Outlines>(new Map());
  useMessages(
    "outline",
    useCallback((outline) => setOutlines((known) => new Map(known).set(outline.path, outline)), []),
  );
  useEffect(() => {
    for (const { path, state } of project.entries)
      if (state === "fresh" && expanded.has(path)) send({ type: "getOutline", path });
  }, [project, expanded]);
  const nodes = useMemo(() => listFiles(project, filter, expanded, outlines), [project, filter, expanded, outlines]);
  const rowOf = (node: FileNode): Row => nodeRow(node, expanded.has(node.id));
  return (
    <>
      <div class="toolbar">
        <TextBox label="Filter files" value={filter} set={setFilter} />
      </div>
      {nodes.length > 0 ? (
        <Tree label="Indexed files and symbols" nodes={nodes} isPartial={isPartial} rowOf={rowOf} toggle={toggle} />
      ) : (
        <Empty>{filter ? "No path holds this text." : "This folder has no files yet."}</Empty>
      )}
    </>
  );
}

function nodeRow(node: FileNode, expanded: boolean): Row {
  if (node.kind === "file") return fileRow(node.file, expanded, node.depth === 0);
  if (node.kind === "folder") {
    const { name, path, files } = node.folder;
    const detail = counted(files, "file");
    return {
      expanded,
      tooltip: `${name}, ${detail}`,
      actions: [invalidating(path)],
      content: () => <Cells text={name} detail={detail} />,
    };
  }
  if (node.kind === "regions") {
    const label = counted(node.count, "region");
    return { expanded, tooltip: label, content: () => <Cells icon="list-flat" text={label} /> };
  }
  const lines = node.kind === "symbol" ? node.symbol : node.region;
  const { name, kind } =
    node.kind === "symbol" ? node.symbol : { name: node.region.symbol ?? "outside any symbol", kind: "region" };
  const icon = node.kind === "symbol" ? `symbol-${SYMBOL_ICONS[kind] ?? kind}` : "selection";
  return {
    tooltip: `${kind} ${name}, lines ${lines.startLine} to ${lines.endLine}`,
    open: () => send({ type: "openIndexed", path: node.path, line: lines.startLine }),
    content: () => (
      <>
        <Said text={kind} />
        <Cells icon={icon} text={name} detail={lineRange(lines)} />
      </>
    ),
  };
}

function fileRow(
  { path, language, lines, symbols, state, reason }: IndexedFile,
  expanded: boolean,
  showsFolder: boolean,
): Row {
  const name = path.slice(folderPathOf(path).length);
  if (state === "leftOut") {
    return {
      tooltip: `${path}, left out: ${reason}`,
      content: () => (
        <>
          <Icon name="circle-slash" kind="circle-slash" />
          <span class="text">
            <bdi>{showsFolder ? path : name}</bdi>
            <Said text="left out:" />
            <span class="detail">{reason}</span>
          </span>
        </>
      ),
    };
  }
  const detail = state === "fresh" ? counted(symbols, "symbol") : "waiting";
  return {
    expanded: state === "fresh" ? expanded : undefined,
    tooltip: `${path}, ${language}, ${counted(lines, "line")}, ${detail}`,
    open: () => send({ type: "openIndexed", path, line: 1 }),
    actions: [invalidating(path)],
    content: () => (
      <>
        <Icon name={state === "fresh" ? "file" : "clock"} />
        <PathLabel path={showsFolder ? path : name} />
        <span class="detail">{detail}</span>
      </>
    ),
  };
}

function invalidating(path: string): ActionProps {
  return { icon: "clear-all", label: "Invalidate", run: () => send({ type: "invalidate", path: `./${path}` }) };
}

function Cells({ icon, text, detail }: { icon?: string; text: string; detail?: string }): JSX.Element {
  return (
    <>
      {icon && <Icon name={icon} />}
      <span class="text">{text}</span>
      <span class="detail">{detail}</span>
    </>
  );
}
