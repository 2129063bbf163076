import type { Node } from "web-tree-sitter";
import { GLOBAL_USING } from "../../relations/package-mates.ts";
import { blank, children, field, named, type Syntax } from "./syntax.ts";

const namespace = (node: Node): string | undefined => field(node, "name")?.text;

export const CSHARP: Syntax = {
  grammar: "c-sharp",
  declarations: {
    namespace_declaration: "module",
    class_declaration: "class",
    record_declaration: "class",
    struct_declaration: "struct",
    interface_declaration: "interface",
    enum_declaration: "enum",
    delegate_declaration: "type",
    method_declaration: "method",
    constructor_declaration: "method",
    local_function_statement: "function",
    property_declaration: "property",
    field_declaration: (node) => named(field(node.lastNamedChild?.lastNamedChild, "name"), "property"),
  },
  calls: { invocation_expression: "function", object_creation_expression: "type" },
  supertypes: { base_list: children },
  imports: {
    using_directive: (node) => [
      (node.text.startsWith(GLOBAL_USING) ? GLOBAL_USING : "") + (node.lastNamedChild?.text ?? ""),
    ],
  },
  namespaces: { namespace_declaration: namespace, file_scoped_namespace_declaration: namespace },
  declarationLine:
    /^\s*(?:(?:public|protected|private|internal|static|sealed|abstract|partial) )*(class|struct|interface|enum) ([\p{L}\d_]+)/u,
  // Conditional compilation may cut through any construct, which the grammar cannot follow.
  simplify: (text) => text.replace(/^[ \t]*#(?:if|elif|else|endif)\b.*/gm, blank),
};
