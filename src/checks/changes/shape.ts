import { splitLines } from "../../platform/text.ts";
import type { OutlineSymbol } from "../../source/api.ts";

/** How many lines of a declaration are searched for the start of its body. */
const LONGEST_HEADER = 30;

/** Each declaration that another file could use, without its body. */
export type Shape = { name: string; header: string }[];

export function shapeOf(symbols: OutlineSymbol[], text: string): Shape {
  const lines = splitLines(text);
  const describe = ({ name, kind, startLine, endLine, children }: OutlineSymbol): Shape => {
    const own = lines.slice(startLine - 1, endLine);
    const isCode = kind === "function" || kind === "method";
    const bodyStart = own.slice(0, LONGEST_HEADER).findIndex((line) => /[:{]\s*(?:(?:#|\/\/).*)?$/.test(line));
    const header = isCode || children.length > 0 ? own.slice(0, Math.max(bodyStart, 0) + 1) : own;
    return [{ name, header: header.join("\n") }, ...(isCode ? [] : children.flatMap(describe))];
  };
  return symbols.flatMap(describe);
}

/** The names whose declarations changed or went. Only files that use one of them can have been broken. */
export function reshapedNames(before: Shape, after: Shape): string[] {
  const kept = new Set(after.map(({ header }) => header));
  return [...new Set(before.filter(({ header }) => !kept.has(header)).map(({ name }) => name))];
}
