import { groupBy } from "../../platform/collections.ts";
import { splitLines } from "../../platform/text.ts";
import type { Finding } from "../../protocol/findings.ts";
import { labelLines } from "./line-map.ts";

export interface Comparison {
  introduced: Finding[];
  existing: Finding[];
  fixed: Finding[];
}

/** One version of a file, with what was found in it. */
export interface Side {
  findings: Finding[];
  text: string;
}

/** Pairs each finding with the same problem in the earlier version, however its line has moved. */
export function compareFindings(before: Side, after: Side): Comparison {
  if (before.findings.length === 0 || after.findings.length === 0) {
    return { introduced: after.findings, existing: [], fixed: before.findings };
  }
  const lines = { before: splitLines(before.text), after: splitLines(after.text) };
  const labels = labelLines(lines.before, lines.after);
  type Version = keyof typeof lines;
  const place = ({ line }: Finding, version: Version): number => labels[version][line - 1] ?? -1;
  const code = ({ line }: Finding, version: Version): string | undefined => lines[version][line - 1]?.trim();
  // From the surest evidence to the weakest.
  const identities: ((finding: Finding, version: Version) => unknown[])[] = [
    (finding, version) => [finding.message, place(finding, version), code(finding, version), finding.column],
    // The line was moved, or indented.
    (finding, version) => [finding.message, code(finding, version)],
    // The line was edited, and has the problem still.
    (finding, version) => [finding.message, place(finding, version)],
    // The message quotes a line number or a length.
    (finding, version) => [
      finding.message.replace(/\b(lines?|column) \d+|\(\d+ ?[>/] ?\d+/gi, ""),
      place(finding, version),
    ],
  ];

  let [fixed, introduced] = [before.findings, after.findings];
  const existing: Finding[] = [];
  for (const identity of identities) {
    const keyOf = (finding: Finding, version: Version): string =>
      JSON.stringify([finding.source, finding.code, identity(finding, version)]);
    const unpaired = groupBy(fixed, (finding) => keyOf(finding, "before"));
    introduced = introduced.filter((finding) => {
      const twin = unpaired.get(keyOf(finding, "after"))?.pop();
      if (twin) existing.push(finding);
      return !twin;
    });
    fixed = [...unpaired.values()].flat();
  }
  return { introduced, existing, fixed };
}
