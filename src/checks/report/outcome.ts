import { type Static, Type } from "typebox";
import { splitLines, textStart } from "../../platform/text.ts";
import { CHECK_ROWS, ReportedFinding } from "../../protocol/check-methods.ts";
import type { Finding } from "../../protocol/findings.ts";
import { type Change, hashOf, readContent } from "../changes/change.ts";
import type { Observation } from "../lanes/lane.ts";
import { compareFindings } from "./compare.ts";

const SOURCE_LINE_LENGTH = 160;

/** What one lane found in one file, tied to the content that it found it in. */
export type FileOutcome = Static<typeof FileOutcome>;
const FileOutcome = Type.Object({
  path: Type.String(),
  hash: Type.String(),
  findings: Type.Array(ReportedFinding),
  fixed: Type.Array(Type.Object({ line: Type.Integer(), code: Type.Optional(Type.String()), message: Type.String() })),
});

/** How a lane's run stands. "Clean" is not among the kinds: it is `checked` with no findings and no gaps. */
export type Outcome = Static<typeof Outcome>;
export const Outcome = Type.Object({
  row: Type.Enum(CHECK_ROWS),
  name: Type.String(),
  kind: Type.Enum(["checked", "skipped", "failed", "pending"]),
  files: Type.Array(FileOutcome),
  /** What was not checked, or is not yet, and why. */
  reasons: Type.Array(Type.String()),
  /** The session has been told these reasons before. */
  isRepeat: Type.Optional(Type.Boolean()),
});

export function fileOutcome(
  { path, now, earlier }: Observation,
  change: Change | undefined,
  isSecret: (path: string) => boolean,
): FileOutcome {
  const content = change ? change.after : now.length > 0 ? readContent(path) : undefined;
  const text = content?.text ?? "";
  const before = { findings: earlier ?? [], text: change?.before?.text ?? text };
  const { introduced, existing, fixed } = compareFindings(before, { findings: now, text });
  const lines = now.length === 0 || isSecret(path) ? [] : splitLines(text);
  const aged = (findings: Finding[], age: ReportedFinding["age"]): ReportedFinding[] =>
    findings.map((finding) => ({ ...finding, age, sourceLine: around(lines[finding.line - 1] ?? "", finding.column) }));
  const findings = [...aged(introduced, earlier ? "new" : "unknown"), ...aged(existing, "old")];
  return {
    path,
    hash: hashOf(content),
    findings,
    fixed: fixed.map(({ line, code, message }) => ({ line, code, message })),
  };
}

/** The part of a long line that holds `column`. */
function around(line: string, column: number): string {
  const skipped = line.length > SOURCE_LINE_LENGTH ? textStart(line, Math.max(0, column - SOURCE_LINE_LENGTH / 2)) : "";
  const rest = line.slice(skipped.length).trim();
  const shown = textStart(rest, SOURCE_LINE_LENGTH);
  return `${skipped.trim() ? "…" : ""}${shown}${shown === rest ? "" : "…"}`;
}
