import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { type Filter, type Problem, type ProblemFile, SEVERITIES } from "../../src/vscode/panel/messages.ts";
import { Action, Button, Empty, Icon, Said, Select, TextBox } from "../controls.tsx";
import { send, useKept, useKeptSet } from "../host.ts";
import { PathLabel } from "../path-label.tsx";
import { type Row, Tree } from "../tree.tsx";
import { counted, number } from "../words.ts";
import { listProblems, type ProblemNode, type Survey, surveyOf } from "./problem-list.ts";

const NO_FILTER: Filter = { text: "", source: "", hidden: [], onlyIntroduced: false };

export function Problems({ files, isPartial }: { files: ProblemFile[]; isPartial: boolean }): JSX.Element {
  const [filter, setFilter] = useKept("problemFilter", NO_FILTER);
  const [collapsed, toggle] = useKeptSet("collapsedProblemFiles");
  const survey = useMemo(() => surveyOf(files), [files]);
  const { nodes, shown } = useMemo(() => listProblems(survey, filter, collapsed), [survey, filter, collapsed]);
  if (files.length === 0)
    return <Empty>No problems. Those that the editor finds, or that Pi's edits cause, will show here.</Empty>;
  const rowOf = (node: ProblemNode): Row =>
    node.problem
      ? problemRow(node.file, node.problem, filter)
      : fileRow(node.file, node.count, !collapsed.has(node.id), filter);
  return (
    <>
      <Filters survey={survey} filter={filter} setFilter={setFilter} shown={shown} />
      <p class="summary" role="status">
        {shown < survey.total && `${number(shown)} of `}
        {counted(survey.total, "problem")} in {counted(files.length, "file")}
        {survey.introduced > 0 && `, ${number(survey.introduced)} from Pi's changes`}
      </p>
      {shown > 0 ? (
        <Tree label="Problems by file" nodes={nodes} isPartial={isPartial} rowOf={rowOf} toggle={toggle} />
      ) : (
        <Empty>
          No problem passes these filters.
          <Button run={() => setFilter(NO_FILTER)}>Clear Filters</Button>
        </Empty>
      )}
    </>
  );
}

interface FiltersProps {
  survey: Survey;
  filter: Filter;
  shown: number;
  setFilter(filter: Filter): void;
}

function Filters({ survey, filter, shown, setFilter }: FiltersProps): JSX.Element {
  const { hidden, onlyIntroduced } = filter;
  const change = (part: Partial<Filter>): void => setFilter({ ...filter, ...part });
  const sources = [...new Set(["", ...survey.sources, filter.source])];
  return (
    <div class="toolbar wrapping">
      <div class="toolbar grow">
        <TextBox label="Filter problems" value={filter.text} set={(text) => change({ text })} />
        <Action
          icon="send"
          label={`Send ${counted(shown, "problem")} to Pi`}
          disabled={shown === 0}
          run={() => send({ type: "sendProblems", filter })}
        />
      </div>
      <div class="toolbar">
        {SEVERITIES.map((severity) => {
          const isShown = !hidden.includes(severity);
          const run = (): void =>
            change({ hidden: isShown ? [...hidden, severity] : hidden.filter((other) => other !== severity) });
          return (
            <Action
              key={severity}
              icon={severity}
              label={`Show ${counted(survey.severities[severity], severity)}`}
              pressed={isShown}
              run={run}
            />
          );
        })}
        <Action
          icon="sparkle"
          label="Show only those from Pi's changes"
          pressed={onlyIntroduced}
          run={() => change({ onlyIntroduced: !onlyIntroduced })}
        />
        <Select
          label="Source"
          value={filter.source}
          options={sources.map((source) => [source, source || "All sources"])}
          set={(source) => change({ source })}
        />
      </div>
    </div>
  );
}

function fileRow({ uri, label, isCut }: ProblemFile, count: number, expanded: boolean, filter: Filter): Row {
  return {
    expanded,
    tooltip: `${label}, ${counted(count, "problem")}${isCut ? ", and more that are not listed" : ""}`,
    actions: [
      {
        icon: "send",
        label: "Send this file's problems to Pi",
        run: () => send({ type: "sendProblems", filter, uri }),
      },
    ],
    content: () => (
      <>
        <PathLabel path={label} />
        <span class="badge">
          {number(count)}
          {isCut && "+"}
        </span>
        <Said text={count === 1 ? "problem" : "problems"} />
      </>
    ),
  };
}

function problemRow({ uri }: ProblemFile, problem: Problem, filter: Filter): Row {
  const { line, column, severity, message, source, code, introduced } = problem;
  const origin = [source, code].filter(Boolean).join(" ");
  return {
    tooltip: `${severity} on line ${line}${introduced ? ", from Pi's change" : ""}: ${message} ${origin}`,
    open: () => send({ type: "openProblem", uri, line, column }),
    actions: [
      {
        icon: "send",
        label: "Send this problem to Pi",
        run: () => send({ type: "sendProblems", filter, uri, only: problem }),
      },
    ],
    content: () => (
      <>
        <Icon name={severity} kind={severity} />
        <Said text={severity} />
        <span class="text">
          {message} <span class="detail">{origin}</span>
        </span>
        {introduced && (
          <span class="tag">
            <Said text="introduced by" />
            Pi
          </span>
        )}
        <Said text="at" />
        <span class="detail">
          {line}:{column}
        </span>
      </>
    ),
  };
}
