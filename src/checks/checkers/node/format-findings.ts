import { diffArrays } from "diff";
import { ellipsize } from "../../../platform/text.ts";
import type { Finding } from "../../../protocol/findings.ts";
import type { FileText } from "../checker.ts";

/** Beyond this many changed lines the file is not kept formatted at all, and comparing would be slow. */
const MAX_CHANGED_LINES = 1000;

/** One finding for each run of lines that differs from `formatted`. A message depends on its own lines alone. */
export function formatFindings({ path, text }: FileText, formatted: string): Finding[] {
  if (text === formatted) return [];
  const finding = (line: number, message: string): Finding => {
    return { path, line, column: 1, severity: "warning", source: "prettier", code: "format", message };
  };
  const lines = text.split(/\r?\n/);
  const changes = diffArrays(lines, formatted.split(/\r?\n/), { maxEditLength: MAX_CHANGED_LINES });
  if (!changes) return [finding(1, "Much of the file is not formatted")];

  const findings: Finding[] = [];
  const wantsCrlf = formatted.includes("\r\n");
  if (wantsCrlf ? /(?<!\r)\n/.test(text) : text.includes("\r\n"))
    findings.push(finding(1, `Lines should end in ${wantsCrlf ? "CRLF" : "LF"}`));
  let line = 1;
  for (const [index, change] of changes.entries()) {
    const previous = changes[index - 1];
    if ((change.added || change.removed) && !previous?.added && !previous?.removed) {
      const added = [change, changes[index + 1]].find((part) => part?.added)?.value;
      const message = line > lines.length ? "The file should end in a line break" : describe(added);
      findings.push(finding(Math.min(line, lines.length), message));
    }
    if (!change.added) line += change.count;
  }
  return findings;
}

function describe(wanted: string[] | undefined): string {
  if (!wanted) return "Not formatted: this line should go";
  const first = wanted.find((line) => line.trim());
  if (!first) return "Not formatted: expected an empty line";
  return `Not formatted: expected \`${ellipsize(first, 80)}\`${wanted.length > 1 ? " …" : ""}`;
}
