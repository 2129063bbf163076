import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Problem, ProblemFile } from "../src/vscode/panel/messages.ts";
import { send, useKeptSet, useLatest } from "./host.ts";
import { counted, Icon, type Row, Tree } from "./tree.tsx";

export function Diagnostics(): JSX.Element | null {
  const files = useLatest("problems")?.files;
  const [collapsed, toggle] = useKeptSet("collapsedProblemFiles");
  const rows = useMemo(
    () => (files ?? []).flatMap((file) => fileRows(file, !collapsed.has(file.uri))),
    [files, collapsed],
  );
  const summary = useMemo(() => summaryOf(files ?? []), [files]);
  if (!files) return null;
  if (files.length === 0)
    return <p class="empty">No problems. Those that the editor finds, or that Pi's edits cause, will show here.</p>;
  return (
    <>
      <p class="summary" role="status">
        {summary}
      </p>
      <Tree label="Problems by file" rows={rows} toggle={toggle} />
    </>
  );
}

function summaryOf(files: ProblemFile[]): string {
  const problems = files.flatMap((file) => file.problems);
  const introduced = problems.filter((problem) => problem.introduced).length;
  return `${counted(problems.length, "problem")} in ${counted(files.length, "file")}${introduced > 0 ? `, ${introduced} from Pi's changes` : ""}`;
}

function fileRows({ uri, label, problems }: ProblemFile, expanded: boolean): Row[] {
  const nameStart = label.lastIndexOf("/") + 1;
  const content = (): JSX.Element => (
    <>
      <span class="text">
        {label.slice(nameStart)}
        <span class="detail">{label.slice(0, Math.max(0, nameStart - 1))}</span>
      </span>
      <span class="badge">{problems.length}</span>
    </>
  );
  const file = { id: uri, depth: 0, expanded, label: `${label}, ${counted(problems.length, "problem")}`, content };
  return expanded ? [file, ...problems.map((problem, index) => problemRow(uri, problem, index))] : [file];
}

function problemRow(
  uri: string,
  { line, column, severity, message, source, code, introduced }: Problem,
  index: number,
): Row {
  const origin = [source, code].filter(Boolean).join(" ");
  return {
    id: `${uri}\n${index}`,
    depth: 1,
    label: `${severity} on line ${line}${introduced ? ", from Pi's change" : ""}: ${message} ${origin}`,
    open: () => send({ type: "openProblem", uri, line, column }),
    content: () => (
      <>
        <Icon name={severity} kind={severity} />
        <span class="text">
          {message}
          <span class="detail">{origin}</span>
        </span>
        {introduced && <span class="tag">Pi</span>}
        <span class="detail">
          {line}:{column}
        </span>
      </>
    ),
  };
}
