import type { Node } from "web-tree-sitter";
import type { SourceSymbol, SymbolKind } from "../../outline.ts";

/** How to read one grammar's trees. Each table is keyed by node type. */
export interface Syntax {
  /** The grammar is `tree-sitter-<grammar>.wasm`. */
  grammar: string;
  /** A kind declares the node's `name` field; a function decides for itself. */
  declarations: Record<string, SymbolKind | DeclarationRule>;
  /** The field that holds what is called. */
  calls?: Record<string, string>;
  /** The supertypes that the node gives to the symbol around it. */
  supertypes?: Record<string, (node: Node) => (Node | null)[]>;
  imports?: Record<string, (node: Node) => (string | undefined)[]>;
  /** The namespace that the node puts the file's declarations in. */
  namespaces?: Record<string, (node: Node) => string | undefined>;
  /** Finds declarations where the tree is broken. Its groups are the keyword and the name. */
  declarationLine?: RegExp;
  /** Blanks out valid code that the grammar trips over, keeping every offset. */
  simplify?(text: string): string;
}

export interface Declared {
  name: string | undefined;
  kind: SymbolKind;
}

/** Where a node stands. This is known for free, while asking a node for its parent searches from the root. */
export interface Place {
  owner: SourceSymbol | undefined;
  /** How many symbols are around it. */
  depth: number;
  isIndented(): boolean;
}

export type DeclarationRule = (node: Node, place: Place) => Declared | false;

export function field(node: Node | null | undefined, name: string): Node | null {
  return node?.childForFieldName(name) ?? null;
}

export function named(node: Node | null, kind: SymbolKind): Declared {
  return { name: node?.text, kind };
}

/** Declares the node in the field `name`, unless it is local to a function. */
export function outsideFunctions(kind: SymbolKind, name = "name"): DeclarationRule {
  return (node, { owner }) => owner?.kind !== "function" && owner?.kind !== "method" && named(field(node, name), kind);
}

/** Declares a node only where it has a body, and is not a mere mention. */
export function withBody(kind: SymbolKind): DeclarationRule {
  return (node) => field(node, "body") !== null && named(field(node, "name"), kind);
}

export function children(node: Node | null): Node[] {
  return node?.namedChildren ?? [];
}

export function unquoted(node: Node | null | undefined): string | undefined {
  return node?.text.replace(/^["'`<]|["'`>]$/g, "");
}

export function blank(text: string): string {
  return text.replace(/[^\n]/g, " ");
}

/** The paths that `a::{b, c::{d, e as f}}` stands for, without their aliases. */
export function expandGroups(text: string): string[] {
  const paths: string[] = [];
  const prefixes = [""];
  for (const [, path = "", mark] of text.matchAll(/([^{},]*)([{},]|$)/g)) {
    const full = prefixes.at(-1) + path.trim().replace(/\s+as\s+\w+$/, "");
    if (mark === "{") prefixes.push(full);
    else if (path.trim()) paths.push(full);
    if (mark === "}" && prefixes.length > 1) prefixes.pop();
  }
  return paths;
}
