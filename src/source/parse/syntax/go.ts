import type { SymbolKind } from "../../outline.ts";
import { field, named, outsideFunctions, type Syntax, unquoted } from "./syntax.ts";

const TYPE_KINDS: Record<string, SymbolKind> = { struct_type: "struct", interface_type: "interface" };

export const GO: Syntax = {
  grammar: "go",
  declarations: {
    function_declaration: "function",
    method_declaration(node) {
      const receiver = field(field(node, "receiver")?.firstNamedChild, "type")?.text.replace(/^\*|\[.*/g, "");
      return { name: `${receiver}.${field(node, "name")?.text}`, kind: "method" };
    },
    method_elem: "method",
    type_spec: (node) => named(field(node, "name"), TYPE_KINDS[field(node, "type")?.type ?? ""] ?? "type"),
    type_alias: "type",
    const_spec: outsideFunctions("variable"),
    var_spec: outsideFunctions("variable"),
  },
  calls: { call_expression: "function" },
  // An embedded type is a field without a name.
  supertypes: { field_declaration: (node) => (field(node, "name") ? [] : [field(node, "type")]) },
  imports: { import_spec: (node) => [unquoted(field(node, "path"))] },
  declarationLine: /^(func|type) ([\p{L}\d_]+)/u,
};
