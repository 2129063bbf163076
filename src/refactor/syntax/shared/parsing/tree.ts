import type { Parser, Tree, TreeCursor } from "web-tree-sitter";
import type { Span } from "../../../job.ts";

/** The analyses recurse, and must not run out of stack. */
const MAX_DEPTH = 1000;

/** A named node of a syntax tree, copied out of WASM so that it is quick to visit and needs no freeing. */
export class Node implements Span {
  readonly type: string;
  readonly start: number;
  readonly end: number;
  /** Its role in its parent, or "". */
  readonly field: string;
  readonly parent: Node | undefined;
  /** Without comments. */
  readonly children: Node[] = [];
  readonly #source: string;
  readonly #tokens: string[] = [];

  /** Nothing, if the text has syntax errors or nests too deeply. */
  static parse(parser: Parser, source: string): { root: Node; comments: Node[] } | undefined {
    const tree = soundTree(parser, source);
    const cursor = tree?.walk();
    try {
      const comments: Node[] = [];
      return cursor && { root: new Node(cursor, source, undefined, comments, 0), comments };
    } catch (error) {
      if (error instanceof RangeError) return undefined;
      throw error;
    } finally {
      cursor?.delete();
      tree?.delete();
    }
  }

  private constructor(cursor: TreeCursor, source: string, parent: Node | undefined, comments: Node[], depth: number) {
    if (depth > MAX_DEPTH) throw new RangeError();
    this.type = cursor.nodeType;
    this.start = cursor.startIndex;
    this.end = cursor.endIndex;
    this.field = cursor.currentFieldName ?? "";
    this.parent = parent;
    this.#source = source;
    if (!cursor.gotoFirstChild()) return;
    do {
      if (cursor.nodeIsNamed) {
        const child = new Node(cursor, source, this, comments, depth + 1);
        (child.is("comment", "line_continuation", "hash_bang_line") ? comments : this.children).push(child);
      } else this.#tokens.push(cursor.nodeType);
    } while (cursor.gotoNextSibling());
    cursor.gotoParent();
  }

  get text(): string {
    return this.#source.slice(this.start, this.end);
  }

  is(...types: string[]): boolean {
    return types.includes(this.type);
  }

  /** Whether it is the `field` of a parent of one of these types. */
  fills(field: string, ...parentTypes: string[]): boolean {
    return this.field === field && this.isIn(...parentTypes);
  }

  isIn(...parentTypes: string[]): boolean {
    return this.parent?.is(...parentTypes) ?? false;
  }

  /** Whether one of these keywords or marks is directly in it. */
  has(...tokens: string[]): boolean {
    return tokens.some((token) => this.#tokens.includes(token));
  }

  get(field: string): Node | undefined {
    return this.children.find((child) => child.field === field);
  }

  all(field: string): Node[] {
    return this.children.filter((child) => child.field === field);
  }

  /** The nearest node above it that passes `test`. */
  above(test: (node: Node) => boolean): Node | undefined {
    let node = this.parent;
    while (node && !test(node)) node = node.parent;
    return node;
  }

  /** It and the nodes above it, up to but without `limit`. */
  pathTo(limit: Node | undefined): Node[] {
    const path: Node[] = [];
    for (let node: Node | undefined = this; node && node !== limit; node = node.parent) path.push(node);
    return path;
  }

  /** It and all below it, in the order of the text, but nothing below a node that `stop` accepts. */
  walk(stop?: (node: Node) => boolean, found: Node[] = []): Node[] {
    found.push(this);
    if (!stop?.(this)) for (const child of this.children) child.walk(stop, found);
    return found;
  }
}

/** The caller deletes it. Nothing, if the text has syntax errors. */
export function soundTree(parser: Parser, source: string): Tree | undefined {
  const attempt = (text: string): Tree | undefined => {
    const tree = parser.parse(text);
    if (tree && !tree.rootNode.hasError) return tree;
    tree?.delete();
    return undefined;
  };
  // The grammar lacks the `in` and `out` of TypeScript's type parameters. Blanks in their place keep every offset.
  const variance = /(?=in |out )(?<=(?:[<,]|\*\/)\s*)(?:in out|in|out) (?=[\w$]+(?:\s*[,>=]| extends ))/g;
  return attempt(source) ?? attempt(source.replace(variance, (words) => " ".repeat(words.length)));
}

export function holds(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

export function spanOf(nodes: readonly Span[]): Span {
  return { start: nodes[0]?.start ?? 0, end: nodes.at(-1)?.end ?? 0 };
}
