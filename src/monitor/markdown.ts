import { Check } from "typebox/value";
import { printable } from "../platform/text.ts";
import { Baseline, type Block, type Part } from "./shape.ts";

const BASELINE_COMMENT = /^<!-- pi-hub-monitor (.*) -->\s*$/m;

export function toMarkdown(parts: Part[], baseline: Baseline): string {
  const sections = parts.flatMap(({ title, blocks }) => [`## ${title}`, ...blocks.map(blockText)]);
  const data = JSON.stringify(baseline).replace(
    /[<>\u2028\u2029]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  return `${["# Pi Hub monitor", ...sections, `<!-- pi-hub-monitor ${data} -->`].join("\n\n")}\n`;
}

/** Nothing, if `markdown` is not a readout. */
export function baselineIn(markdown: string): Baseline | undefined {
  try {
    const baseline: unknown = JSON.parse(BASELINE_COMMENT.exec(markdown)?.[1] ?? "");
    return Check(Baseline, baseline) ? baseline : undefined;
  } catch {
    return undefined;
  }
}

function blockText(block: Block): string {
  if (typeof block === "string") return asText(block);
  if ("quote" in block) return `    ${printable(block.quote.trim())}`;
  const line = (cells: (string | number)[]): string => `| ${cells.map((cell) => asText(String(cell))).join(" | ")} |`;
  const rule = block.columns.map((_, index) =>
    block.rows.some((row) => typeof row[index] === "number") ? "--:" : "---",
  );
  return [block.columns, rule, ...block.rows].map(line).join("\n");
}

/** An underscore inside a word means nothing in Markdown, and names are full of them. */
function asText(text: string): string {
  return printable(text).replace(/[\\`*[\]<>|&~$]|(?<![a-z\d])_|_(?![a-z\d])/gi, "\\$&");
}
