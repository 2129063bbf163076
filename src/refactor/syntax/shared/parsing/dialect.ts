// What the refactorings need to know about a language.
import type { Node } from "./tree.ts";

export interface Import {
  statement: Node;
  /** The part of the statement that brings this one name. */
  item: Node;
  /** The module, as written. */
  source: string;
  sourceNode: Node;
  /** What it takes from the module: a name, `*` for every name, or nothing for the module itself. */
  name?: string;
  nameNode?: Node;
  local?: Node;
  /** The name under which it passes the import on, without a local. */
  exportedAs?: string;
  typeOnly?: boolean;
}

export interface Parameter {
  node: Node;
  /** `#1`, `#2` and so on for one that is destructured. */
  name: string;
  nameNode?: Node;
  type?: Node;
  default?: Node;
  optional: boolean;
  /** `marker` is Python's bare `*` or `/`, and TypeScript's `this`. */
  kind: "plain" | "rest" | "keywordRest" | "marker";
  keywordOnly?: boolean;
  positionalOnly?: boolean;
}

export interface Argument {
  node: Node;
  value: Node;
  keyword?: string;
  spread: boolean;
}

export interface Dialect {
  name: "script" | "python";
  indent: string;
  reserved: ReadonlySet<string>;
  /** Whether it is a name that scopes give a meaning to, unlike a property. */
  isName(node: Node): boolean;
  /** The scope into which this occurrence declares its name, if it does. */
  scopeDeclaredBy(name: Node): Node | undefined;
  /** The nodes in whose scopes a name at this place is looked up, innermost first. */
  scopesAround(node: Node): Node[];
  /** Whether a use can mean this declaration. */
  canMean(use: Node, declaration: Node): boolean;
  /** Whether it gives its variable a value, in a declaration or later. */
  isWrite(name: Node): boolean;
  /** Whether what it holds runs later than the code around it. */
  isDeferred(node: Node): boolean;
  /** Whether it lets code reach variables by a computed name. */
  isReflection(node: Node): boolean;
  isLiteral(node: Node): boolean;
  /** For the `b` of `a.b`, the `a`. */
  objectOf(property: Node): Node | undefined;
  /** For `a.b`, the `b`. */
  propertyOf(node: Node): Node | undefined;
  importsIn(nodes: Node[]): Import[];
  parametersOf(fn: Node): Parameter[];
  /** The call of which `callee` is the function. */
  callOf(callee: Node): { call: Node; list: Node; args: Argument[] } | undefined;
  /** Whether control never reaches the end of a statement or block. */
  alwaysLeaves(statement: Node): boolean;
}
