import type { Node, Tree } from "web-tree-sitter";
import { ellipsize } from "../../platform/text.ts";
import type { Lines } from "../lines.ts";
import { type LineRange, newSymbol, outerSymbols, type SourceSymbol, type SymbolKind, TOP_LEVEL } from "../outline.ts";
import { recoverSymbols } from "./recover.ts";
import { field, named, type Place, type Syntax } from "./syntax/syntax.ts";

/** What a parser finds in a file. */
export interface Structure {
  symbols: SourceSymbol[];
  calls: string[];
  imports: string[];
  modules: string[];
  syntaxErrorLine?: number;
}

export const MAX_NAME_LENGTH = 120;
/** Symbols nested deeper than this count as part of the one around them. */
const MAX_DEPTH = 32;
const TYPE_KINDS = new Set<SymbolKind | undefined>(["class", "interface", "struct", "enum", "impl"]);

/** Reads a tree in one pass, which tree-sitter makes by itself: that needs no query, and those are slow to compile. */
export function extractStructure(tree: Tree, syntax: Syntax, lines: Lines): Structure {
  const { declarations, calls = {}, supertypes = {}, imports = {}, namespaces = {} } = syntax;
  const types = Object.keys({ ...declarations, ...calls, ...supertypes, ...imports, ...namespaces });
  const reader = new TreeReader(syntax, lines);
  for (const node of tree.rootNode.descendantsOfType(types)) reader.visit(node);
  const structure = reader.finish();
  if (!tree.rootNode.hasError) return structure;
  const symbols = recoverSymbols(tree, syntax, lines, structure.symbols);
  return { ...structure, symbols, syntaxErrorLine: firstErrorLine(tree.rootNode) };
}

interface OpenSymbol {
  index: number;
  symbol: SourceSymbol;
  endIndex: number;
}

class TreeReader {
  readonly #syntax: Syntax;
  readonly #lines: Lines;
  readonly #symbols: SourceSymbol[] = [];
  readonly #open: OpenSymbol[] = [];
  readonly #topLevelCalls: string[] = [];
  readonly #imports = new Set<string | undefined>();
  readonly #namespaces = new Set<string | undefined>();

  constructor(syntax: Syntax, lines: Lines) {
    this.#syntax = syntax;
    this.#lines = lines;
  }

  visit(node: Node): void {
    const { type } = node;
    const { declarations, calls, supertypes, imports, namespaces } = this.#syntax;
    while ((this.#open.at(-1)?.endIndex ?? Number.POSITIVE_INFINITY) <= node.startIndex) this.#open.pop();
    if (declarations[type] && this.#open.length < MAX_DEPTH) this.#declare(node, declarations[type]);
    const owner = this.#open.at(-1)?.symbol;
    const callee = calls?.[type] && this.#lastName(field(node, calls[type]));
    if (callee) (owner?.calls ?? this.#topLevelCalls).push(callee);
    for (const supertype of supertypes?.[type]?.(node) ?? []) {
      const name = lastIdentifier(supertype?.text.replace(/[<[(].*/s, "") ?? "");
      if (name) owner?.supertypes.push(name);
    }
    for (const specifier of imports?.[type]?.(node) ?? []) this.#imports.add(specifier);
    if (namespaces?.[type]) this.#namespaces.add(namespaces[type](node));
  }

  finish(): Structure {
    const symbols = this.#symbols;
    for (const symbol of symbols) if (symbol.calls.length > 1) symbol.calls = [...new Set(symbol.calls)];
    const namespaces = present(this.#namespaces);
    const members = outerSymbols(symbols);
    return {
      symbols,
      calls: [...new Set(this.#topLevelCalls)],
      imports: present(this.#imports),
      modules: [
        ...namespaces,
        ...namespaces.slice(0, 1).flatMap((space) => members.map(({ name }) => `${space}.${name}`)),
      ],
    };
  }

  #declare(node: Node, rule: Syntax["declarations"][string]): void {
    const outer = this.#open.at(-1);
    const place: Place = {
      owner: outer?.symbol,
      depth: this.#open.length,
      isIndented: () => /\s/.test(this.#lines.text.charAt(this.#lines.offsetOf(node.startPosition.row + 1))),
    };
    const declared = typeof rule === "string" ? named(field(node, "name"), rule) : rule(node, place);
    if (declared === false || !declared.name) return;
    const name = ellipsize(declared.name, MAX_NAME_LENGTH).replace(/\s+/g, " ");
    const kind = declared.kind === "function" && TYPE_KINDS.has(outer?.symbol.kind) ? "method" : declared.kind;
    const symbol = newSymbol(name, kind, this.#linesOf(node), outer?.index ?? TOP_LEVEL);
    this.#open.push({ index: this.#symbols.length, symbol, endIndex: node.endIndex });
    this.#symbols.push(symbol);
  }

  #linesOf(node: Node): LineRange {
    const startLine = node.startPosition.row + 1;
    return this.#lines.trim({ startLine, endLine: Math.max(startLine, this.#lines.lineAt(node.endIndex - 1)) });
  }

  /** The `c` of `a.b.c` or `c<T>`. Only the end is read, because a chain of calls holds all the calls before it. */
  #lastName(node: Node | null): string | undefined {
    if (!node) return undefined;
    const { startIndex, endIndex } = node;
    const tail = this.#lines.text.slice(Math.max(startIndex, endIndex - MAX_NAME_LENGTH), endIndex);
    return lastIdentifier(tail.endsWith(">") ? tail.replace(/(::)?<[^(]*$/, "") : tail);
  }
}

function lastIdentifier(text: string): string | undefined {
  return /$(?<=([\p{L}\d_$]+[?!]?))/u.exec(text)?.[1];
}

function present(names: Set<string | undefined>): string[] {
  return [...names].filter((name): name is string => !!name && name.length <= 4 * MAX_NAME_LENGTH);
}

function firstErrorLine(root: Node): number {
  let node = root;
  for (let inner: Node | undefined = root; inner; inner = node.children.find((child) => child.hasError)) node = inner;
  return node.startPosition.row + 1;
}
