import { remembered } from "../../src/platform/collections.ts";
import { problemTest } from "../../src/vscode/panel/filter.ts";
import { type Filter, type Problem, type ProblemFile, SEVERITIES } from "../../src/vscode/panel/messages.ts";
import type { TreeNode } from "../tree.tsx";
import { byText } from "../words.ts";

export type ProblemNode = TreeNode & { file: ProblemFile } & (
    | { problem: Problem }
    | { problem?: undefined; count: number }
  );
type Leaf = ProblemNode & { problem: Problem };

export interface Survey {
  files: { file: ProblemFile; leaves: Leaf[] }[];
  total: number;
  introduced: number;
  severities: Record<Problem["severity"], number>;
  sources: string[];
}

const leavesOfFile = new WeakMap<ProblemFile, Leaf[]>();

/** All that does not depend on the filter, so that a keystroke has little left to do. */
export function surveyOf(files: ProblemFile[]): Survey {
  const severities = { error: 0, warning: 0, info: 0 };
  const sources = new Set<string>();
  let introduced = 0;
  for (const { problems } of files) {
    for (const problem of problems) {
      severities[problem.severity]++;
      if (problem.introduced) introduced++;
      if (problem.source) sources.add(problem.source);
    }
  }
  const worstOf = ({ problems: [worst] }: ProblemFile): number => SEVERITIES.indexOf(worst?.severity ?? "info");
  const leavesOf = (file: ProblemFile): Leaf[] =>
    remembered(leavesOfFile, file, () =>
      file.problems.map((problem, index) => ({ id: `${index} ${file.uri}`, depth: 1, file, problem })),
    );
  return {
    files: files
      .toSorted((a, b) => worstOf(a) - worstOf(b) || byText(a.label, b.label))
      .map((file) => ({ file, leaves: leavesOf(file) })),
    total: severities.error + severities.warning + severities.info,
    introduced,
    severities,
    sources: [...sources].sort(),
  };
}

export function listProblems(
  { files }: Survey,
  filter: Filter,
  collapsed: ReadonlySet<string>,
): { nodes: ProblemNode[]; shown: number } {
  const nodes: ProblemNode[] = [];
  let shown = 0;
  for (const { file, leaves } of files) {
    const passes = problemTest(filter, file.label);
    const passing = leaves.filter(({ problem }) => passes(problem));
    if (passing.length === 0) continue;
    shown += passing.length;
    nodes.push({ id: file.uri, depth: 0, file, count: passing.length });
    if (!collapsed.has(file.uri)) for (const leaf of passing) nodes.push(leaf);
  }
  return { nodes, shown };
}
