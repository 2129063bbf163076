import { homedir } from "node:os";
import { basename } from "node:path";
import type { Node, Parser } from "web-tree-sitter";
import { canonicalPath } from "../../platform/paths.ts";
import { expandWord, MAX_FILES, pathOf, type Scope, type Word } from "./words.ts";
import { isFolder, WRITERS } from "./writers.ts";

const WRITING_REDIRECTS = new Set([">", ">>", ">|", "&>", "&>>", ">&"]);
const SUBSHELLS = new Set(["subshell", "command_substitution", "process_substitution", "function_definition"]);
/** Commands that run the rest of their arguments as a command. */
const WRAPPERS = new Set(["builtin", "command", "env", "exec", "nice", "nohup", "sudo", "time", "timeout"]);
const SHELLS = new Set(["bash", "sh", "zsh"]);
/** As the shell spells it. On Windows, `C:\dev` is a folder like any other. */
const DEVICE = /^\/(dev|proc)\//;
const MAX_DEPTH = 1000;

/** The canonical paths of the files that `command` names as written, in the order that it names them. */
export function writtenFiles(parser: Parser, command: string, cwd: string): string[] {
  const walk = new Walk(parser);
  walk.script(command, { cwd, variables: Object.create(null) });
  return [...new Set([...walk.paths].filter((path) => !isFolder(path, cwd)).map(canonicalPath))];
}

/** Follows a script in the order that bash would run it, taking every branch. */
class Walk {
  readonly paths = new Set<string>();
  readonly #parser: Parser;
  #depth = 0;

  constructor(parser: Parser) {
    this.#parser = parser;
  }

  script(text: string, scope: Scope): void {
    const tree = this.#parser.parse(text);
    try {
      if (tree) this.#visit(tree.rootNode, scope);
    } finally {
      tree?.delete();
    }
  }

  /** `redirects` follow the node in the text, and belong to its last command. */
  #visit(node: Node, scope: Scope, redirects: Node[] = []): void {
    if (++this.#depth > MAX_DEPTH) throw new Error(`The command is nested more than ${MAX_DEPTH} levels deep`);
    if (node.type === "redirected_statement") this.#redirected(node, scope, redirects);
    else if (node.type === "command") this.#command(node, scope, redirects);
    else if (node.type === "list" || node.type === "pipeline") {
      const children = node.namedChildren;
      for (const [index, child] of children.entries())
        this.#visit(child, node.type === "list" ? scope : fork(scope), index === children.length - 1 ? redirects : []);
    } else {
      for (const redirect of redirects) this.#visit(redirect, scope);
      this.#note(node, scope);
      const inner = SUBSHELLS.has(node.type) ? fork(scope) : scope;
      const tokens = node.children;
      for (const [index, child] of tokens.entries())
        if (child.isNamed) this.#visit(child, tokens[index + 1]?.type === "&" ? fork(inner) : inner);
    }
    this.#depth--;
  }

  #redirected(node: Node, scope: Scope, outer: Node[]): void {
    const body = node.childForFieldName("body");
    const redirects = [...node.namedChildren.filter((child) => child.id !== body?.id), ...outer];
    if (body) this.#visit(body, scope, redirects);
    else for (const redirect of redirects) this.#visit(redirect, scope);
  }

  /** What the node itself does, apart from its children. */
  #note(node: Node, scope: Scope): void {
    if (node.type === "file_redirect") {
      const operator = node.children.find((child) => !child.isNamed)?.type ?? "";
      const target = node.childForFieldName("destination");
      if (target && WRITING_REDIRECTS.has(operator) && !(operator === ">&" && /^(\d+|-)$/.test(target.text)))
        this.#add(expandWord(target, scope), scope);
    } else if (node.type === "variable_assignment" || node.type === "for_statement") {
      const name = node.childForFieldName("name") ?? node.childForFieldName("variable");
      const values = node.childrenForFieldName("value").flatMap((value) => expandWord(value, scope));
      if (name) scope.variables[name.text] = node.child(1)?.type === "+=" ? [] : values;
    }
  }

  #command(node: Node, scope: Scope, redirects: Node[]): void {
    // The grammar takes the words after a redirection for part of it.
    const trailing = redirects.flatMap((redirect) => [
      ...redirect.childrenForFieldName("destination").slice(1),
      ...redirect.childrenForFieldName("argument"),
    ]);
    const nodes = [...node.childrenForFieldName("name"), ...node.childrenForFieldName("argument"), ...trailing];
    const words = nodes.flatMap((word) => expandWord(word, scope));
    for (const child of node.namedChildren) this.#visit(child, fork(scope));
    for (const redirect of redirects) this.#visit(redirect, scope);
    this.#run(words, scope);
  }

  #run([command = "", ...args]: Word[], scope: Scope): void {
    const name = basename(command);
    if (WRAPPERS.has(name)) {
      const start = args.findIndex((arg) => !/^(-|\d|\w+=)/.test(arg ?? ""));
      if (start >= 0) this.#run(args.slice(start), scope);
    } else if (name === "cd" || name === "pushd" || name === "popd") {
      const operands = args.filter((arg) => !/^-[-LP]$/.test(arg ?? ""));
      const target = operands.length > 0 ? operands[0] : homedir();
      const next = name === "popd" || target === "-" ? scope.previousCwd : pathOf(target, scope.cwd);
      scope.previousCwd = name === "popd" ? undefined : scope.cwd;
      scope.cwd = next;
    } else if (name === "read" || name === "unset") {
      for (const variable of args) scope.variables[variable ?? ""] = [];
    } else if (SHELLS.has(name)) {
      const script = /^-\w*c$/.test(args[0] ?? "") && args[1];
      if (script) this.script(script, { cwd: scope.cwd, variables: Object.create(null) });
    } else this.#add(WRITERS.get(name)?.(args, scope.cwd) ?? [], scope);
  }

  #add(words: Word[], { cwd }: Scope): void {
    for (const word of words) {
      const path = pathOf(word, cwd);
      if (path && ![word, path].some((name = "") => DEVICE.test(name)) && this.paths.size < MAX_FILES)
        this.paths.add(path);
    }
  }
}

function fork(scope: Scope): Scope {
  return { ...scope, variables: Object.create(scope.variables) };
}
