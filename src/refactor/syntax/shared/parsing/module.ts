import { groupBy, remembered } from "../../../../platform/collections.ts";
import { decline, type Span } from "../../../job.ts";
import { lineNumberAt } from "../../../layout.ts";
import type { Dialect, Import } from "./dialect.ts";
import { exportsIn, isJsx } from "./script.ts";
import { holds, type Node } from "./tree.ts";

/** One variable, function, type or import. */
export interface Binding {
  name: string;
  scope: Node;
  declarations: Node[];
  /** Every occurrence in the module, declarations too, in the order of the text. */
  uses: Node[];
}

export interface ParsedFile {
  /** Relative to the root, with forward slashes. */
  path: string;
  text: string;
  hash: string;
  dialect: Dialect;
  root: Node;
  comments: Node[];
}

/** A parsed file, with the meaning of each name in it. */
export class Module {
  readonly path: string;
  readonly text: string;
  readonly hash: string;
  readonly dialect: Dialect;
  readonly root: Node;
  readonly comments: Node[];
  readonly nodes: Node[];
  readonly imports: Import[];
  /** Of a script: the local name behind each export. */
  readonly exports: Map<string, Node>;
  readonly #words: Map<string, Node[]>;
  readonly #scopes = new Map<Node, Map<string, Binding>>();
  readonly #bindings = new Map<Node, Binding>();
  readonly #analysed = new Set<string>();

  constructor({ path, text, hash, dialect, root, comments }: ParsedFile) {
    this.path = path;
    this.text = text;
    this.hash = hash;
    this.dialect = dialect;
    this.root = root;
    this.comments = comments;
    this.nodes = root.walk();
    this.imports = dialect.importsIn(this.nodes);
    this.exports = exportsIn(root);
    const words = this.nodes.filter((node) => node.children.length === 0 && node.type.includes("identifier"));
    this.#words = groupBy(words, (node) => node.text);
  }

  get isPython(): boolean {
    return this.dialect.name === "python";
  }

  get isTypeScript(): boolean {
    return /\.[cm]?tsx?$/i.test(this.path);
  }

  /** The import that JSX calls without naming it, where the project compiles JSX the classic way. */
  get jsxFactory(): Node | undefined {
    const pragma = this.comments.map(({ text }) => /@jsx\s+([\w$]+)/.exec(text)?.[1]).find(Boolean);
    const names = pragma ? [pragma] : ["React", "h"];
    const local = this.imports.find(({ local, typeOnly }) => local && !typeOnly && names.includes(local.text))?.local;
    return local && this.nodes.some(isJsx) ? local : undefined;
  }

  /** The names and properties that are spelt so. */
  occurrences(word: string): Node[] {
    return this.#words.get(word) ?? [];
  }

  /** The names below `nodes`, without properties. */
  namesIn(...nodes: Node[]): Node[] {
    return nodes.flatMap((node) => node.walk().filter(this.dialect.isName));
  }

  bindingOf(name: Node): Binding | undefined {
    this.#analyse(name.text);
    return this.#bindings.get(name);
  }

  /** What `name` would mean if it were written at `place`. */
  lookUp(name: string, place: Node): Binding | undefined {
    this.#analyse(name);
    return this.#visible(name, place)[0];
  }

  topLevel(name: string): Binding | undefined {
    return this.lookUp(name, this.root);
  }

  importsOf(binding: Binding): Import[] {
    return this.imports.filter(({ local }) => local && binding.declarations.includes(local));
  }

  writesOf(binding: Binding): Node[] {
    return binding.uses.filter(this.dialect.isWrite);
  }

  /** Whether it can hold different values over time. */
  isReassigned(binding: Binding): boolean {
    const writes = this.writesOf(binding).filter(
      (name) => !name.isIn("function_signature") && !name.is("type_identifier"),
    );
    if (writes.length > 1) return this.importsOf(binding).length < writes.length;
    // A loop runs one declaration many times, and only `let` and `const` make a new variable each time.
    // So does a Python function that assigns a global.
    return writes.some(
      (name) => name.pathTo(binding.scope).some(isLoop) || (this.isPython && this.isCaptured(name, binding)),
    );
  }

  /** The function whose call runs `node`, or the root. */
  runnerOf(node: Node): Node {
    const deferred = node.pathTo(undefined).find(this.dialect.isDeferred);
    return (deferred?.is("block") ? deferred.parent : deferred) ?? this.root;
  }

  /** Whether a use stands in a function inside its variable's scope. */
  isCaptured(use: Node, { scope }: Binding): boolean {
    const isOwnBody = (node: Node): boolean => this.isPython && node.parent === scope && node.is("block");
    return use
      .pathTo(scope)
      .some((node) => this.dialect.isDeferred(node) && !isOwnBody(node) && node.get("name") !== use);
  }

  /** The statement at the top level that holds `node`. */
  statementOf(node: Node): Node {
    return node.pathTo(this.root).at(-1) ?? node;
  }

  nameAt(offset: number, word: string): Node {
    const found = this.occurrences(word).find((node) => holds(node, { start: offset, end: offset }));
    return found ?? decline(`${word} is not a name in the code at ${this.place({ start: offset, end: offset })}`);
  }

  place({ start }: Span): string {
    return `${this.path}:${lineNumberAt(this.text, start)}`;
  }

  /** Scopes are worked out for one spelling at a time, since a refactoring asks about few of a file's names. */
  #analyse(name: string): void {
    if (this.#analysed.has(name)) return;
    this.#analysed.add(name);
    const names = this.occurrences(name).filter(this.dialect.isName);
    for (const node of names) {
      const scope = this.dialect.scopeDeclaredBy(node);
      if (!scope) continue;
      const bindings = remembered(this.#scopes, scope, () => new Map<string, Binding>());
      const binding = remembered(bindings, name, () => ({ name, scope, declarations: [], uses: [] }));
      binding.declarations.push(node);
      this.#bindings.set(node, binding);
    }
    for (const node of names) {
      const isMeant = ({ declarations }: Binding): boolean =>
        declarations.some((declaration) => this.dialect.canMean(node, declaration));
      const binding = this.#bindings.get(node) ?? this.#visible(name, node).find(isMeant);
      if (!binding) continue;
      binding.uses.push(node);
      this.#bindings.set(node, binding);
    }
  }

  #visible(name: string, place: Node): Binding[] {
    return this.dialect.scopesAround(place).flatMap((scope) => this.#scopes.get(scope)?.get(name) ?? []);
  }
}

export function isLoop(node: Node): boolean {
  return node.is("for_statement", "for_in_statement", "while_statement", "do_statement", "for_in_clause");
}
