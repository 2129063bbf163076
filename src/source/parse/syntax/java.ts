import { children, field, named, type Syntax } from "./syntax.ts";

export const JAVA: Syntax = {
  grammar: "java",
  declarations: {
    class_declaration: "class",
    record_declaration: "class",
    interface_declaration: "interface",
    annotation_type_declaration: "interface",
    enum_declaration: "enum",
    method_declaration: "method",
    constructor_declaration: "method",
    field_declaration: (node) => named(field(field(node, "declarator"), "name"), "property"),
  },
  calls: { method_invocation: "name", object_creation_expression: "type" },
  supertypes: {
    superclass: children,
    super_interfaces: (node) => children(node.firstNamedChild),
    extends_interfaces: (node) => children(node.firstNamedChild),
  },
  imports: { import_declaration: (node) => [node.firstNamedChild?.text] },
  namespaces: { package_declaration: (node) => node.lastNamedChild?.text },
  declarationLine: /^\s*(?:(?:public|protected|private|static|final|abstract) )*(class|interface|enum) ([\p{L}\d_$]+)/u,
};
