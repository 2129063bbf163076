import type { Node } from "web-tree-sitter";
import { children, field, named, type Syntax } from "./syntax.ts";

const importedNames = (node: Node): string[] =>
  node.childrenForFieldName("name").map((name) => (field(name, "name") ?? name).text);

export const PYTHON: Syntax = {
  grammar: "python",
  declarations: {
    function_definition: "function",
    class_definition: "class",
    type_alias_statement: (node) => named(field(node, "left"), "type"),
    assignment(node, { owner }) {
      const target = owner ? null : field(node, "left");
      return target?.type === "identifier" && named(target, "variable");
    },
  },
  calls: { call: "function" },
  supertypes: {
    class_definition: (node) => children(field(node, "superclasses")).filter(({ type }) => type !== "keyword_argument"),
  },
  imports: {
    import_statement: importedNames,
    // `from a import b` may name the module `a.b` or a member of `a`, which only the files can tell.
    import_from_statement(node) {
      const from = field(node, "module_name")?.text ?? "";
      const names = importedNames(node);
      return names.length === 0 ? [from] : names.map((name) => `${from}:${name}`);
    },
  },
  declarationLine: /^\s*(?:async )?(def|class) ([\p{L}\d_]+)/u,
};
