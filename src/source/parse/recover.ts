import type { Tree } from "web-tree-sitter";
import type { Lines } from "../lines.ts";
import { nestByLines, newSymbol, type SourceSymbol, type SymbolKind } from "../outline.ts";
import type { Syntax } from "./syntax/syntax.ts";

/** Any other keyword declares a function. */
const KINDS: Record<string, SymbolKind> = {
  class: "class",
  struct: "struct",
  interface: "interface",
  trait: "interface",
  enum: "enum",
  type: "type",
  namespace: "module",
  module: "module",
  const: "variable",
  let: "variable",
  var: "variable",
};

/** Lines that belong to a declaration although they are indented no deeper than its start. */
const CONTINUES = /^\s*(?:[{})\]>#]|(?:public|protected|private):|where\b|end\b)/;
const CLOSES = /^\s*(?:[})\]]+[;,]?|end)\s*$/;

/** Adds the declarations that a broken tree has lost, as their keywords and indentation show them. */
export function recoverSymbols(tree: Tree, syntax: Syntax, lines: Lines, parsed: SourceSymbol[]): SourceSymbol[] {
  if (!syntax.declarationLine) return parsed;
  const known = new Set(parsed.map(({ startLine }) => startLine));
  const recovered: SourceSymbol[] = [];
  for (let startLine = 1; startLine <= lines.count; startLine++) {
    if (known.has(startLine)) continue;
    const [head, keyword = "", name] = syntax.declarationLine.exec(lines.line(startLine)) ?? [];
    if (!head || !name || !isInBrokenCode(tree, lines.offsetOf(startLine) + head.length - 1)) continue;
    recovered.push(newSymbol(name, KINDS[keyword] ?? "function", { startLine, endLine: blockEnd(lines, startLine) }));
  }
  return recovered.length === 0 ? parsed : nestByLines([...parsed, ...recovered]);
}

/** False in comments and strings, and in statements that parsed well and were passed over for a reason. */
function isInBrokenCode(tree: Tree, offset: number): boolean {
  let node = tree.rootNode.descendantForIndex(offset, offset + 1);
  if (!node || /comment|string|heredoc/.test(node.type)) return false;
  for (let level = 0; level < 4 && node; level++, node = node.parent) if (node.hasError) return true;
  return false;
}

function blockEnd(lines: Lines, startLine: number): number {
  const indent = lines.indentOf(startLine);
  let endLine = startLine;
  for (let line = startLine + 1; line <= lines.count; line++) {
    const depth = lines.indentOf(line);
    if (depth < 0) continue;
    if (depth <= indent && !CONTINUES.test(lines.line(line))) break;
    if (depth < indent && CLOSES.test(lines.line(line))) break;
    endLine = line;
    if (depth === indent && CLOSES.test(lines.line(line))) break;
  }
  return endLine;
}
