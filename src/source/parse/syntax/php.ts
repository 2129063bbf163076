import type { Node } from "web-tree-sitter";
import { children, expandGroups, field, named, type Syntax } from "./syntax.ts";

/** The literal end of the path, as in `__DIR__ . '/a.php'`. */
const included = (node: Node): (string | undefined)[] => [/["']\/?([^"']+\.\w+)["'][)\s]*$/.exec(node.text)?.[1]];
const dotted = (name: string): string => name.replace(/^\\/, "").replaceAll("\\", ".");

export const PHP: Syntax = {
  grammar: "php",
  declarations: {
    class_declaration: "class",
    trait_declaration: "class",
    interface_declaration: "interface",
    enum_declaration: "enum",
    function_definition: "function",
    method_declaration: "method",
    const_element: (node) => named(node.firstNamedChild, "variable"),
  },
  calls: { function_call_expression: "function", member_call_expression: "name", scoped_call_expression: "name" },
  supertypes: { base_clause: children, class_interface_clause: children, use_declaration: children },
  imports: {
    namespace_use_declaration: (node) =>
      expandGroups(node.text.replace(/^use\s+((function|const)\s+)?|;$/g, "")).map(dotted),
    require_expression: included,
    require_once_expression: included,
    include_expression: included,
    include_once_expression: included,
  },
  namespaces: { namespace_definition: (node) => dotted(field(node, "name")?.text ?? "") },
  declarationLine:
    /^\s*(?:(?:public|protected|private|static|final|abstract) )*(function|class|interface|trait) ([\p{L}\d_]+)/u,
};
