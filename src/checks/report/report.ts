import { ellipsize, plural } from "../../platform/text.ts";
import { CHECK_ROWS, type Report, type ReportedFinding, type Row, type RowName } from "../../protocol/check-methods.ts";
import type { Outcome } from "./outcome.ts";
import { reportText, type Wording } from "./text.ts";

/** How many findings a report carries beside its text, unless the caller asks for more. */
const STORED_FINDINGS = 50;
const STORED_MESSAGE_LENGTH = 2000;

export interface ReportInput extends Wording {
  outcomes: Outcome[];
  /** The files that were changed or asked about. Their findings come first. */
  paths: string[];
  notes: string[];
  startedAt: number;
  maxFindings?: number;
}

export function buildReport(input: ReportInput): Report {
  const { outcomes, notes } = input;
  const files = outcomes.flatMap((outcome) => outcome.files);
  const findings = inReadingOrder(outcomes.flatMap(newsOf), input.paths);
  const errors = findings.filter(({ severity }) => severity === "error").length;
  const counts = {
    errors,
    warnings: findings.length - errors,
    fixed: files.reduce((sum, file) => sum + file.fixed.length, 0),
    existing: files.reduce((sum, file) => sum + file.findings.length, 0) - findings.length,
  };
  const hasGaps = notes.length > 0 || outcomes.some(({ reasons }) => reasons.length > 0);
  return {
    text: reportText({ findings, counts, outcomes, notes }, input),
    verdict: findings.length > 0 ? "issues" : hasGaps ? "incomplete" : "clean",
    durationMs: Math.round(performance.now() - input.startedAt),
    fileCount: input.paths.length,
    rows: CHECK_ROWS.map((name) =>
      rowOf(
        name,
        outcomes.filter(({ row }) => row === name),
      ),
    ),
    findings: findings
      .slice(0, input.maxFindings ?? STORED_FINDINGS)
      .map((finding) => ({ ...finding, message: ellipsize(finding.message, STORED_MESSAGE_LENGTH) })),
    counts,
    pending: outcomes.some(({ kind }) => kind === "pending"),
  };
}

/** The findings that are not known to be old. */
export function newsOf({ files }: Outcome): ReportedFinding[] {
  return files.flatMap(({ findings }) => findings.filter(({ age }) => age !== "old"));
}

/** Errors first; among them the edited files, then by file and position. */
function inReadingOrder(findings: ReportedFinding[], edited: string[]): ReportedFinding[] {
  const first = new Set(edited);
  const rank = ({ severity, path }: ReportedFinding): number =>
    (severity === "error" ? 0 : 2) + (first.has(path) ? 0 : 1);
  const byPath = (a: string, b: string): number => Number(a > b) - Number(a < b);
  return findings.sort((a, b) => rank(a) - rank(b) || byPath(a.path, b.path) || a.line - b.line || a.column - b.column);
}

function rowOf(name: RowName, outcomes: Outcome[]): Row {
  const found = outcomes.flatMap(newsOf).length;
  const has = (kind: Outcome["kind"]): boolean => outcomes.some((outcome) => outcome.kind === kind);
  const reasons = outcomes.flatMap((outcome) => outcome.reasons.map((reason) => `${outcome.name}: ${reason}`));
  const checked = outcomes.filter(({ files }) => files.length > 0).map((outcome) => outcome.name);
  const detail = (...parts: string[]): string => ellipsize([...new Set(parts)].join("; "), STORED_MESSAGE_LENGTH);
  if (found > 0) return { name, status: "issues", detail: detail(plural(found, "problem"), ...reasons) };
  if (has("failed")) return { name, status: "error", detail: detail(...reasons) };
  if (has("pending")) return { name, status: "pending", detail: detail(...reasons) || "runs in the background" };
  if (reasons.length > 0) return { name, status: "skipped", detail: detail(...reasons) };
  if (checked.length > 0) return { name, status: "clean", detail: detail(...checked) };
  return { name, status: "skipped", detail: "does not apply, or is turned off" };
}
