import type { Node } from "web-tree-sitter";
import { blank, children, field, named, outsideFunctions, type Syntax, unquoted, withBody } from "./syntax.ts";

/** The name at the bottom of a nest of pointer, reference and function declarators. */
function declaredName(node: Node): Node | null {
  let name = field(node, "declarator");
  while (name?.type.endsWith("_declarator")) name = field(name, "declarator") ?? name.firstNamedChild;
  return name;
}

/** C is read with the grammar of C++, which takes nearly all of it. */
export const C_FAMILY: Syntax = {
  grammar: "cpp",
  declarations: {
    function_definition: (node) => named(declaredName(node), "function"),
    class_specifier: withBody("class"),
    struct_specifier: withBody("struct"),
    union_specifier: withBody("struct"),
    enum_specifier: withBody("enum"),
    namespace_definition: "module",
    type_definition: (node) => named(declaredName(node), "type"),
    alias_declaration: outsideFunctions("type"),
    preproc_def: "macro",
    preproc_function_def: "macro",
  },
  calls: { call_expression: "function", new_expression: "type" },
  supertypes: { base_class_clause: (node) => children(node).filter(({ type }) => type !== "access_specifier") },
  imports: { preproc_include: (node) => [unquoted(field(node, "path"))] },
  declarationLine: /^\s*(class|struct) (?:[A-Z_]+ )?([\p{L}\d_]+)\b[^;()*=]*$/u,
  // A macro alone on its line, with no semicolon, derails the declaration after it.
  simplify: (text) => text.replace(/(?<!\\\n)^[ \t]*[A-Z][A-Z\d]*_[A-Z\d_]+(?:\([\w, ]*\))?:?$/gm, blank),
};
