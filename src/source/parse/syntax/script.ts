import type { Node } from "web-tree-sitter";
import { blank, children, type DeclarationRule, field, named, type Syntax, unquoted } from "./syntax.ts";

const FUNCTIONS = new Set(["arrow_function", "function_expression", "generator_function"]);

const isFunction = (node: Node | null): boolean => node !== null && FUNCTIONS.has(node.type);
const source = (node: Node): (string | undefined)[] => [unquoted(field(node, "source"))];

const variable: DeclarationRule = (node, { owner, isIndented }) => {
  const [name, value] = [field(node, "name"), field(node, "value")];
  if (name?.type !== "identifier") return false;
  if (isFunction(value)) return named(name, "function");
  if (isIndented() && owner?.kind !== "module") return false;
  const isImport = value?.type === "call_expression" && field(value, "function")?.text === "require";
  return !isImport && named(name, value?.type === "class" ? "class" : "variable");
};

/** `res.send = function () {}` is how older code declares a method. */
const assignedFunction: DeclarationRule = (node, { owner }) => {
  const value = field(node, "right");
  if (owner || !isFunction(value)) return false;
  const target = field(node, "left")?.text.replace(/^(module\.)?exports\b\.?|\.prototype\b/, "");
  return { name: target || field(value, "name")?.text, kind: "function" };
};

function functionIn(nameField: string): DeclarationRule {
  return (node) => isFunction(field(node, "value")) && named(field(node, nameField), "method");
}

export const JAVASCRIPT: Syntax = {
  grammar: "javascript",
  declarations: {
    function_declaration: "function",
    generator_function_declaration: "function",
    class_declaration: "class",
    method_definition: "method",
    field_definition: functionIn("property"),
    pair: (node, place) => place.owner?.kind === "variable" && functionIn("key")(node, place),
    variable_declarator: variable,
    assignment_expression: assignedFunction,
  },
  calls: { call_expression: "function", new_expression: "constructor" },
  supertypes: { class_heritage: children },
  imports: {
    import_statement: source,
    export_statement: source,
    call_expression(node) {
      const callee = node.firstChild;
      if (!callee || callee.endIndex - callee.startIndex > 7 || !/^(require|import)$/.test(callee.text)) return [];
      const argument = field(node, "arguments")?.firstNamedChild;
      return argument?.type === "string" ? [unquoted(argument)] : [];
    },
  },
  declarationLine:
    /^(?:(?:export|default|declare|abstract|async) )*(function|class|interface|enum|type|namespace|const|let|var)\*? ([\p{L}\d_$]+)/u,
};

export const TYPESCRIPT: Syntax = {
  ...JAVASCRIPT,
  grammar: "typescript",
  declarations: {
    ...JAVASCRIPT.declarations,
    function_signature: "function",
    abstract_class_declaration: "class",
    abstract_method_signature: "method",
    method_signature: (node, { owner }) => owner?.kind === "interface" && named(field(node, "name"), "method"),
    public_field_definition: functionIn("name"),
    interface_declaration: "interface",
    type_alias_declaration: "type",
    enum_declaration: "enum",
    internal_module: "module",
    module: (node) => ({ name: unquoted(field(node, "name")), kind: "module" }),
  },
  supertypes: {
    extends_clause: (node) => [field(node, "value")],
    implements_clause: children,
    extends_type_clause: children,
  },
  imports: { ...JAVASCRIPT.imports, import_require_clause: source },
  simplify: (text) => separateSignatures(dropVariance(text)),
};

export const TSX: Syntax = { ...TYPESCRIPT, grammar: "tsx", simplify: dropVariance };

/** The grammar knows no variance annotations, as in `<in out A>`. */
function dropVariance(text: string): string {
  return text.replace(/\b(?:in out|in|out) (?=[A-Z_])(?<=[<,]\s{0,40}(?:in out|in|out) )/g, blank);
}

/** With no semicolon before it, the grammar reads the `<A>` of a call signature as arguments of the type above. */
function separateSignatures(text: string): string {
  return text.replace(/[ \t]<(?=[A-Z\n]|const )(?<=\n[ \t]+<)/g, (start, offset: number) => {
    let before = text.slice(0, offset).trimEnd();
    if (before.endsWith("*/")) before = before.slice(0, before.lastIndexOf("/**")).trimEnd();
    const above = before.slice(before.lastIndexOf("\n") + 1);
    return /(?:[\w\])}]|[^=]>)$/.test(above) && !above.includes("//") ? ";<" : start;
  });
}
