// The words that the model reads.
import { block, inert } from "../../platform/blocks.ts";
import { displayPath } from "../../platform/paths.ts";
import { ellipsize, estimateTokens, plural, printable, splitLines } from "../../platform/text.ts";
import type { Report, ReportedFinding } from "../../protocol/check-methods.ts";
import type { Outcome } from "./outcome.ts";

const MESSAGE_LENGTH = 400;
/** Room for the block's tags and the line that says how many findings were left out. */
const FRAME_TOKENS = 30;

export interface Wording {
  /** `change` follows an edit, `late` catches up on pending checks, and `listing` is asked for. */
  occasion: "change" | "late" | "listing";
  cwd: string;
  maxTokens: number;
  alwaysReport: boolean;
}

export interface Summary {
  /** In the order in which to show them. */
  findings: ReportedFinding[];
  counts: Report["counts"];
  outcomes: Outcome[];
  notes: string[];
}

export function reportText(summary: Summary, wording: Wording): string {
  const { findings, outcomes, notes } = summary;
  const caveats = ellipsize([...caveatsOf(outcomes), ...notes].join(" "), wording.maxTokens);
  if (findings.length === 0) {
    const quiet = wording.occasion === "late" || (!wording.alwaysReport && wording.occasion === "change");
    const line = [quiet && !caveats ? "" : cleanLine(summary, wording), caveats].filter(Boolean).join(" ");
    return line && inert(printable(`${wording.occasion === "late" ? "Late checks" : "Checks"}: ${line}`));
  }
  const head = headline(summary, wording);
  const room = wording.maxTokens - FRAME_TOKENS - estimateTokens(head + caveats);
  const body = [head, ...findingLines(findings, wording, room), printable(caveats)].filter(Boolean).join("\n");
  return block("checks", {}, inert(body));
}

function cleanLine({ outcomes, counts }: Summary, { occasion }: Wording): string {
  const passed = outcomes.filter(({ kind, files }) => kind === "checked" && files.length > 0);
  if (passed.length === 0 || occasion === "late") return "";
  const names = [...new Set(passed.map(({ name }) => name))].join(", ");
  return `no ${occasion === "change" ? "new " : ""}problems from ${names}${tally(counts)}.`;
}

function headline({ findings, counts }: Summary, { occasion }: Wording): string {
  if (occasion === "listing") return `${plural(counts.errors, "error")}, ${plural(counts.warnings, "warning")}:`;
  const unknown = findings.filter(({ age }) => age === "unknown").length;
  const parts = [
    findings.length > unknown && plural(findings.length - unknown, "new problem"),
    unknown > 0 && `${plural(unknown, "problem")} that may be old`,
  ];
  return `${parts.filter(Boolean).join(" and ")}${occasion === "late" ? " from your earlier changes" : ""}${tally(counts)}:`;
}

function tally({ fixed, existing }: Report["counts"]): string {
  const parts = [fixed > 0 && `${fixed} fixed`, existing > 0 && `${existing} already there`].filter(Boolean);
  return parts.length > 0 ? ` (${parts.join(", ")})` : "";
}

function caveatsOf(outcomes: Outcome[]): string[] {
  const list = (label: string, wanted: Outcome[]): string[] => {
    const namesByReason = new Map<string, Set<string>>();
    for (const { name, reasons } of wanted.filter(({ isRepeat }) => !isRepeat)) {
      for (const reason of reasons) namesByReason.set(reason, (namesByReason.get(reason) ?? new Set()).add(name));
    }
    const entries = [...namesByReason].map(([reason, names]) => `${[...names].join(", ")} (${oneLine(reason)})`);
    return entries.length > 0 ? [`${label}: ${entries.join("; ")}.`] : [];
  };
  return [
    ...list(
      "Not checked",
      outcomes.filter(({ kind }) => kind !== "pending"),
    ),
    ...list(
      "Pending",
      outcomes.filter(({ kind }) => kind === "pending"),
    ),
  ];
}

/** Every file gets its first finding before any gets its second, so that one broken file cannot hide the others. */
function findingLines(findings: ReportedFinding[], { cwd, occasion }: Wording, room: number): string[] {
  const nameOf = (path: string): string => inert(printable(displayPath(cwd, path)));
  const turns = new Map<string, number>();
  const queue = findings.map((finding) => {
    const turn = turns.get(finding.path) ?? 0;
    turns.set(finding.path, turn + 1);
    return { finding, rank: (finding.severity === "error" ? 0 : findings.length) + turn };
  });
  const shown = new Map<string, Map<ReportedFinding, string>>();
  let [left, count] = [room, 0];
  for (const { finding } of queue.sort((a, b) => a.rank - b.rank)) {
    const entry = inert(entryOf(finding, occasion !== "listing"));
    left -= estimateTokens(`${entry}\n${shown.has(finding.path) ? "" : nameOf(finding.path)}\n`);
    if (left < 0) break;
    shown.set(finding.path, (shown.get(finding.path) ?? new Map()).set(finding, entry));
    count++;
  }
  const lines = [...shown].flatMap(([path, entries]) => [nameOf(path), ...entries.values()]);
  const rest = `… and ${findings.length - count} more, in ${plural(turns.size, "file")} in all.`;
  return count < findings.length ? [...lines, rest] : lines;
}

function entryOf(finding: ReportedFinding, marksAge: boolean): string {
  const { line, column, severity, source, code, message, sourceLine, age } = finding;
  const label = [severity, source, code, marksAge && age === "unknown" && "(may be old)"].filter(Boolean).join(" ");
  const heading = printable(`  ${line}:${column} ${label}: ${oneLine(message)}`);
  return sourceLine ? `${heading}\n    ${printable(sourceLine.replaceAll("\t", " "))}` : heading;
}

function oneLine(text: string): string {
  return ellipsize(
    splitLines(text)
      .map((line) => line.trim())
      .join(" "),
    MESSAGE_LENGTH,
  );
}
