import type { Node } from "web-tree-sitter";
import { children, field, named, type Syntax, unquoted } from "./syntax.ts";

const calledName = (node: Node): string => field(node, "method")?.text ?? "";

export const RUBY: Syntax = {
  grammar: "ruby",
  declarations: {
    module: "module",
    class: "class",
    method: "function",
    singleton_method: "method",
    assignment: (node) => field(node, "left")?.type === "constant" && named(field(node, "left"), "variable"),
  },
  calls: { call: "method" },
  supertypes: {
    superclass: children,
    call: (node) => (/^(include|extend|prepend)$/.test(calledName(node)) ? children(field(node, "arguments")) : []),
  },
  imports: {
    call(node) {
      const name = calledName(node);
      const path = /^(require|require_relative|load|autoload)$/.test(name) && field(node, "arguments")?.lastNamedChild;
      return path && path.type === "string" ? [`${name === "require_relative" ? "./" : ""}${unquoted(path)}`] : [];
    },
  },
  declarationLine: /^\s*(def|class|module) (?:self\.)?([\p{L}\d_]+[?!]?)/u,
};
