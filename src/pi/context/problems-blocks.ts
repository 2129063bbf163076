import { randomUUID } from "node:crypto";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { DEFAULT_MAX_BYTES, DEFAULT_MAX_LINES, truncateHead } from "@earendil-works/pi-coding-agent";
import { type Attributes, block, inert } from "../../platform/blocks.ts";
import { writePrivateFile } from "../../platform/state.ts";
import { ellipsize, errorMessage, printable, splitLines } from "../../platform/text.ts";
import { EXCERPT_LIMIT } from "../../protocol/excerpt.ts";
import type { Diagnostic, ProblemDocument, Problems } from "../../protocol/ide.ts";
import { excerptText } from "./excerpt-text.ts";
import { cellLabel, linesLabel, modelPath, positionLabel, selectedLinesLabel } from "./markers.ts";
import { cellAttributes } from "./reference-blocks.ts";

const SEVERITY_ORDER = ["Error", "Warning", "Information", "Hint"];
/** Room for a block's own tags and for the note that names the overflow's file. */
const RESERVE = { bytes: 512, lines: 6 };
/** Keeps the first problem from using up the whole limit. The overflow's file has every line in full. */
const LONGEST_LINE = 4000;

export interface ProblemsText {
  attributes: Attributes;
  /** Blocks of selected code. */
  code: string[];
  /** One entry for each problem, worst first. */
  entries: string[];
}

export function problemsText(problems: Problems, marker: string, cwd: string): ProblemsText {
  const lines = selectedLinesLabel(problems);
  const code = (lines ? (problems.selectionLines ?? []) : []).map(({ start, end, text }) =>
    block("selected_code", { lines: linesLabel(start, end) }, excerptText(text, EXCERPT_LIMIT)),
  );
  const entries = problems.documents
    .flatMap((document) => {
      const name = documentName(document, cwd);
      return document.diagnostics.map((diagnostic) => ({ name, diagnostic }));
    })
    .sort((a, b) => SEVERITY_ORDER.indexOf(a.diagnostic.severity) - SEVERITY_ORDER.indexOf(b.diagnostic.severity))
    .map(({ name, diagnostic }) => entry(name, diagnostic));
  return {
    attributes: {
      ref: marker,
      scope: problems.scope,
      ...cellAttributes(problems.cell),
      lines,
      omitted: problems.omitted,
    },
    code,
    entries,
  };
}

/** The blocks of one prompt, together within Pi's output limit. What does not fit is in a file that they name. */
export async function problemsBlocks(attached: ProblemsText[]): Promise<string[]> {
  const whole = attached.map((text) => render(text.attributes, text.code, text.entries.join("\n") || "No problems."));
  if (!truncateHead(whole.join("\n\n")).truncated) return whole;

  const note = await saveOverflow(whole.join("\n\n"));
  return attached.map(({ attributes, code, entries }) => {
    const overhead = Buffer.byteLength(block("problems", attributes, note));
    const maxBytes = Math.floor(DEFAULT_MAX_BYTES / attached.length) - overhead - RESERVE.bytes;
    const maxLines = Math.floor(DEFAULT_MAX_LINES / attached.length) - RESERVE.lines;
    // The code stays if it leaves at least half of the room to the problems.
    const codeSize = truncateHead(code.join("\n"), { maxBytes: maxBytes / 2, maxLines: maxLines / 2 });
    const kept = codeSize.truncated ? { code: [], bytes: 0, lines: 0 } : sized(code, codeSize);
    const shortened = entries.map((line) => ellipsize(line, LONGEST_LINE)).join("\n");
    const { content } = truncateHead(shortened, { maxBytes: maxBytes - kept.bytes, maxLines: maxLines - kept.lines });
    const cut = kept.code !== code || content !== entries.join("\n");
    return render(attributes, kept.code, cut ? `${content}\n${note}` : content);
  });
}

function sized(
  code: string[],
  size: { totalBytes: number; totalLines: number },
): { code: string[]; bytes: number; lines: number } {
  return { code, bytes: size.totalBytes, lines: size.totalLines };
}

function render(attributes: Attributes, code: string[], list: string): string {
  return block("problems", attributes, code.length > 0 ? `${code.join("\n")}\n\n${list}` : list);
}

async function saveOverflow(text: string): Promise<string> {
  const file = join(tmpdir(), `pi-hub-problems-${randomUUID()}.txt`);
  try {
    await writePrivateFile(file, text);
    return `[Cut to fit. The full list is in ${file}]`;
  } catch (error) {
    return `[Cut to fit. The full list could not be saved: ${errorMessage(error)}]`;
  }
}

/** A message's later lines are indented, so that none can pass for another problem. */
function entry(name: string, { range, severity, source, code, message }: Diagnostic): string {
  const label = printable([severity, source, code].filter(Boolean).join(" "));
  return inert(`${name}:${positionLabel(range.start)} [${label}] ${splitLines(message).join("\n  ")}`.toWellFormed());
}

function documentName({ uri, file, cell }: ProblemDocument, cwd: string): string {
  const path = file ?? localPath(uri);
  return printable(`${path === undefined ? uri : modelPath(cwd, path)}${cellLabel(cell)}`);
}

function localPath(uri: string): string | undefined {
  try {
    return fileURLToPath(uri);
  } catch {
    return undefined;
  }
}
