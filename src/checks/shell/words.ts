import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, resolve } from "node:path";
import picomatch from "picomatch";
import type { Node } from "web-tree-sitter";

/** The most words that one word expands to, and the most files that a command is said to write. */
export const MAX_FILES = 5000;

/** A longer value is no path, and `x=$x$x` would double it without end. */
const MAX_VALUE_LENGTH = 4096;

/** A word after expansion, or `undefined` where only running the command would tell. */
export type Word = string | undefined;

/** What is known of the shell at one point of a command. */
export interface Scope {
  cwd: Word;
  previousCwd?: Word;
  /** A loop's variable has all its values at once. A subshell's inherit from its parent's, as their prototype. */
  variables: Record<string, Word[]>;
}

/** The arguments that `node` becomes, after quotes, variables, braces and globs. */
export function expandWord(node: Node, scope: Scope): Word[] {
  const patterns = patternsOf(node, scope);
  if (!patterns) return [undefined];
  const expanded = patterns.flatMap(expandBraces).slice(0, MAX_FILES);
  return expanded.flatMap((pattern) =>
    expandGlob(
      pattern.replace(/^~(?=$|\/)/, () => quote(homedir())),
      scope.cwd,
    ),
  );
}

/** The absolute path that `word` means in `cwd`. */
export function pathOf(word: Word, cwd: Word): Word {
  if (!word || word.includes("\0")) return undefined;
  // Git Bash spells C:\ as /c/.
  const path = process.platform === "win32" ? word.replace(/^\/([a-z])(?:\/|$)/i, "$1:/") : word;
  return isAbsolute(path) ? resolve(path) : cwd && resolve(cwd, path);
}

/** The node's possible texts, with a backslash before each special character that was quoted. */
function patternsOf(node: Node, scope: Scope): string[] | undefined {
  switch (node.type) {
    case "word":
    case "number":
    case "brace_expression":
      return [node.text.replaceAll("\\\n", "")];
    case "raw_string":
      return [quote(node.text.slice(1, -1))];
    case "ansi_c_string":
      return node.text.includes("\\") ? undefined : [quote(node.text.slice(2, -1))];
    case "simple_expansion":
    case "expansion":
      return valuesOf(node.text, scope);
    case "string":
      return doubleQuoted(node.text.slice(1, -1), scope);
    case "command_name":
    case "concatenation":
      return joinAll(node.children.map((child) => patternsOf(child, scope)));
    default:
      return undefined;
  }
}

function doubleQuoted(text: string, scope: Scope): string[] | undefined {
  const pieces = text.match(/\\[$`"\\\n]|\$\{[^}]*\}|\$\w+|\$[(@*#?$!-]|[^$`\\]+|./gs) ?? [];
  return joinAll(
    pieces.map((piece) => {
      if (/^\$.|^`/.test(piece)) return valuesOf(piece, scope);
      return [quote(piece.replace(/^\\\n|^\\(?=.)/, ""))];
    }),
  );
}

function valuesOf(expansion: string, scope: Scope): string[] | undefined {
  const name = /^\$\{?(\w+)\}?$/.exec(expansion)?.[1] ?? "";
  const builtIn = name === "PWD" ? scope.cwd : name === "HOME" ? homedir() : undefined;
  const known = (scope.variables[name] ?? [builtIn]).flatMap((value) =>
    value === undefined || value.length > MAX_VALUE_LENGTH ? [] : value,
  );
  return known.length > 0 ? known.map(quote) : undefined;
}

function joinAll(parts: (string[] | undefined)[]): string[] | undefined {
  let joined = [""];
  for (const part of parts) {
    if (!part || joined.length * part.length > MAX_FILES) return undefined;
    joined = joined.flatMap((start) => part.map((end) => start + end));
  }
  return joined;
}

function expandBraces(pattern: string): string[] {
  const done: string[] = [];
  const pending = [pattern];
  for (let next = pending.pop(); next !== undefined && done.length < MAX_FILES; next = pending.pop()) {
    const match = /(?<!\\)\{(?:(\d{1,15})\.\.(\d{1,15})|([^{},]*,[^{}]*))\}/.exec(next);
    if (!match) done.push(next);
    else {
      const [whole, from = "", to = "", list] = match;
      for (const choice of (list?.split(/(?<!\\),/) ?? sequence(from, to)).reverse())
        pending.push(next.slice(0, match.index) + choice + next.slice(match.index + whole.length));
    }
  }
  return done;
}

/** `{from..to}`, up or down. A leading zero at either end pads them all. */
function sequence(from: string, to: string): string[] {
  const distance = Number(to) - Number(from);
  const width = [from, to].some((end) => /^0\d/.test(end)) ? Math.max(from.length, to.length) : 0;
  return Array.from({ length: Math.min(Math.abs(distance) + 1, MAX_FILES) }, (_, step) =>
    String(Number(from) + step * Math.sign(distance)).padStart(width, "0"),
  );
}

function expandGlob(pattern: string, cwd: Word): Word[] {
  if (!isGlob(pattern)) return [unquote(pattern)];
  let matches = [""];
  for (const segment of pattern.split("/")) {
    const names = isGlob(segment) ? matcher(segment, cwd) : () => [unquote(segment)];
    matches = matches.flatMap((start) => names(start).map((name) => `${start}${name}/`)).slice(0, MAX_FILES);
  }
  const found = matches.map((match) => match.slice(0, -1)).filter((match) => existsSync(pathOf(match, cwd) ?? ""));
  // Bash passes on a pattern that matches nothing, which is how `app/[id].tsx` gets written without quotes.
  return found.length > 0 ? found : [/[*?]/.test(pattern) ? undefined : unquote(pattern)];
}

function matcher(segment: string, cwd: Word): (folder: string) => string[] {
  const matches = picomatch(segment, { nobrace: true, noextglob: true, nonegate: true, posix: true, windows: false });
  return (folder) => {
    try {
      return readdirSync(pathOf(folder || ".", cwd) ?? "").filter((name) => matches(name));
    } catch {
      return [];
    }
  };
}

function isGlob(pattern: string): boolean {
  return /[*?[]/.test(pattern.replace(/\\./gs, ""));
}

function quote(text: string): string {
  return text.replace(/[\\*?[\]{},~()|!+@]/g, "\\$&");
}

function unquote(pattern: string): string {
  return pattern.replace(/\\(.)/gs, "$1");
}
