import { children, expandGroups, field, outsideFunctions, type Syntax, withBody } from "./syntax.ts";

export const RUST: Syntax = {
  grammar: "rust",
  declarations: {
    function_item: "function",
    function_signature_item: "function",
    struct_item: "struct",
    union_item: "struct",
    enum_item: "enum",
    trait_item: "interface",
    type_item: (node, place) => place.owner?.kind !== "impl" && outsideFunctions("type")(node, place),
    impl_item: (node) => ({ name: field(node, "type")?.text.replace(/<.*/s, ""), kind: "impl" }),
    mod_item: withBody("module"),
    const_item: outsideFunctions("variable"),
    static_item: outsideFunctions("variable"),
    macro_definition: "macro",
  },
  calls: { call_expression: "function", macro_invocation: "macro" },
  supertypes: {
    impl_item: (node) => [field(node, "trait")],
    trait_item: (node) => children(field(node, "bounds")).filter(({ type }) => type !== "lifetime"),
  },
  imports: {
    use_declaration: (node) => expandGroups(field(node, "argument")?.text ?? ""),
    mod_item: (node) => (field(node, "body") ? [] : [`self::${field(node, "name")?.text}`]),
  },
  declarationLine: /^\s*(?:(?:pub(?:\(\w+\))?|async|unsafe) )*(fn|struct|enum|trait) ([\p{L}\d_]+)/u,
};
