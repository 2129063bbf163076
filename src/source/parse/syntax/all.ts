import type { Language } from "../languages.ts";
import { C_FAMILY } from "./c.ts";
import { CSHARP } from "./csharp.ts";
import { GO } from "./go.ts";
import { JAVA } from "./java.ts";
import { PHP } from "./php.ts";
import { PYTHON } from "./python.ts";
import { RUBY } from "./ruby.ts";
import { RUST } from "./rust.ts";
import { JAVASCRIPT, TSX, TYPESCRIPT } from "./script.ts";
import { field, named, type Syntax, unquoted } from "./syntax.ts";

const BASH: Syntax = {
  grammar: "bash",
  declarations: {
    function_definition: "function",
    variable_assignment: (node, { owner, isIndented }) =>
      !owner && !isIndented() && named(field(node, "name"), "variable"),
  },
  calls: { command: "name" },
  imports: {
    // Of `source "$here/lib.sh"`, only the end is known.
    command: (node) =>
      /^(source|\\?\.)$/.test(field(node, "name")?.text ?? "")
        ? [unquoted(field(node, "argument"))?.replace(/^.*\$[^/]*\//s, "")]
        : [],
  },
  declarationLine: /^\s*(function |)([\w:.-]+) ?\(\)/,
};

const CSS: Syntax = {
  grammar: "css",
  declarations: {
    rule_set: (node) => named(node.firstNamedChild, "rule"),
    keyframes_statement: (node) => named(node.firstNamedChild, "rule"),
  },
  imports: { import_statement: (node) => [/["'(]+([^"')]+)/.exec(node.text)?.[1]] },
};

const JSON_KEY_DEPTH = 2;

const JSON_KEYS: Syntax = {
  grammar: "json",
  declarations: {
    pair: (node, { depth }) => depth < JSON_KEY_DEPTH && { name: unquoted(field(node, "key")), kind: "key" },
  },
};

/** The languages that tree-sitter parses. */
export const SYNTAXES: Partial<Record<Language, Syntax>> = {
  typescript: TYPESCRIPT,
  tsx: TSX,
  javascript: JAVASCRIPT,
  python: PYTHON,
  csharp: CSHARP,
  json: JSON_KEYS,
  go: GO,
  rust: RUST,
  java: JAVA,
  c: C_FAMILY,
  cpp: C_FAMILY,
  ruby: RUBY,
  php: PHP,
  bash: BASH,
  css: CSS,
};
