// TypeScript and JavaScript.
import type { Dialect, Import, Parameter } from "./dialect.ts";
import type { Node } from "./tree.ts";

const FUNCTION_LITERALS = ["arrow_function", "function_expression", "generator_function"];
export const FUNCTION_DECLARATIONS = ["function_declaration", "generator_function_declaration", "function_signature"];
const FUNCTIONS = [...FUNCTION_LITERALS, ...FUNCTION_DECLARATIONS, "method_definition"];
export const TYPE_DECLARATIONS = ["interface_declaration", "type_alias_declaration"];
const BOTH_MEANINGS = [
  "class_declaration",
  "abstract_class_declaration",
  "enum_declaration",
  "internal_module",
  "module",
];
const IMPORTS = ["import_clause", "namespace_import", "import_specifier", "import_require_clause"];
const FIELDS = ["public_field_definition", "field_definition"];
const RESERVED =
  "arguments await break case catch class const continue debugger default delete do else enum eval export extends " +
  "false finally for function if implements import in instanceof interface let new null package private protected " +
  "public return static super switch this throw true try typeof undefined var void while with yield";

export const SCRIPT: Dialect = {
  name: "script",
  indent: "  ",
  reserved: new Set(RESERVED.split(" ")),
  isName,
  scopeDeclaredBy,
  scopesAround: (node) => node.pathTo(undefined),
  canMean(use, declaration) {
    if (isOutOfSight(use, declaration)) return false;
    if (use.isIn("export_specifier", "export_statement") || declaration.isIn(...BOTH_MEANINGS, ...IMPORTS, "class"))
      return true;
    return use.is("type_identifier") === declaration.is("type_identifier");
  },
  isWrite(name) {
    const target = patternAround(name);
    const isAssigned = target.fills(
      "left",
      "assignment_expression",
      "augmented_assignment_expression",
      "for_in_statement",
    );
    return isAssigned || target.isIn("update_expression") || scopeDeclaredBy(name) !== undefined;
  },
  isDeferred: (node) => node.is(...FUNCTIONS) || (node.is(...FIELDS) && !node.has("static")),
  isReflection: (node) =>
    node.is("with_statement") || (node.fills("function", "call_expression") && node.text === "eval"),
  isLiteral: (node) =>
    node.is("number", "string", "true", "false", "null", "undefined") ||
    (node.is("unary_expression") && node.has("-") && node.children[0]?.type === "number"),
  objectOf(node) {
    const isProperty = node.fills("property", "member_expression", "nested_identifier");
    return isProperty || node.fills("name", "nested_type_identifier") ? node.parent?.children[0] : undefined;
  },
  propertyOf: (node) => (node.is("member_expression", "nested_identifier") ? node.get("property") : undefined),
  importsIn: (nodes) => nodes.flatMap(importsOf),
  parametersOf(fn) {
    const only = fn.get("parameter");
    return (only ? [only] : (fn.get("parameters")?.children ?? [])).map(parameterOf);
  },
  callOf(callee) {
    const list = callee.fills("function", "call_expression") ? callee.parent?.get("arguments") : undefined;
    if (!list?.is("arguments") || !callee.parent) return undefined;
    const args = list.children.map((node) => ({ node, value: node, spread: node.is("spread_element") }));
    return { call: callee.parent, list, args };
  },
  alwaysLeaves,
};

export function isFunctionLiteral(node: Node): boolean {
  return node.is(...FUNCTION_LITERALS);
}

/** Whether `this`, `super` and `arguments` mean something else inside it. */
export function hasOwnThis(node: Node): boolean {
  return node.is(...FUNCTIONS, "class_body") && !node.is("arrow_function");
}

export function dependsOnCaller(node: Node): boolean {
  if (node.is("meta_property")) return node.text.startsWith("new");
  return node.is("this", "super", "this_type") || (node.is("identifier") && node.text === "arguments");
}

/** The `"use …"` strings at the start of a file or a function's body. */
export function directivesOf(block: Node): string[] {
  const texts = block.children.map(({ children: [first] }) => (first?.is("string") ? first.text.slice(1, -1) : ""));
  return texts.slice(0, texts.includes("") ? texts.indexOf("") : undefined).filter((text) => text.startsWith("use "));
}

/** Whether the syntax shows that this code runs in strict mode. */
export function isStrictAt(node: Node): boolean {
  return node.pathTo(undefined).some((part) => {
    if (part.is("program") && part.children.some((child) => child.is("import_statement", "export_statement")))
      return true;
    const takesDirectives = part.is("program") || part.fills("body", ...FUNCTIONS);
    return part.is("class_body") || (takesDirectives && directivesOf(part).includes("use strict"));
  });
}

export function isJsx(node: Node): boolean {
  return node.is("jsx_element", "jsx_self_closing_element");
}

/** Whether `text` in the place of the name would make an HTML tag of a component. */
export function becomesHtmlTag(name: Node, text: string): boolean {
  return name.field === "name" && (name.parent?.type.startsWith("jsx_") ?? false) && /^[a-z][^.]*$/.test(text);
}

/** The local name behind each export of a module's own. */
export function exportsIn(root: Node): Map<string, Node> {
  const exports = new Map<string, Node>();
  for (const statement of root.children.filter((node) => node.is("export_statement") && !node.get("source"))) {
    const value = statement.get("value");
    if (value?.is("identifier")) exports.set("default", value);
    const declared = statement.get("declaration")?.walk((node) => node.is("statement_block", "class_body")) ?? [];
    for (const name of declared.filter((node) => isName(node) && scopeDeclaredBy(node) === root))
      exports.set(statement.has("default") ? "default" : name.text, name);
    for (const specifier of statement.children.find((node) => node.is("export_clause"))?.children ?? []) {
      const [name, alias = name] = specifier.children;
      if (name && alias) exports.set(alias.text, name);
    }
  }
  return exports;
}

function isName(node: Node): boolean {
  if (node.is("shorthand_property_identifier", "shorthand_property_identifier_pattern")) return true;
  if (!node.is("identifier", "type_identifier") || !node.parent) return false;
  const { parent } = node;
  if (parent.is("import_specifier")) return node === parent.children.at(-1);
  if (parent.is("export_specifier")) return node.field === "name" && !parent.parent?.parent?.get("source");
  if (node.field === "name" && parent.type.startsWith("jsx_")) return !/^[a-z]/.test(node.text);
  const isLabel = node.fills("name", "nested_type_identifier", "required_parameter", "optional_parameter");
  return !isLabel && !parent.is("namespace_export");
}

/** A function is one scope here, but its defaults cannot see its body, and its computed name sees neither. */
function isOutOfSight(use: Node, declaration: Node): boolean {
  const scope = scopeDeclaredBy(declaration);
  const body = scope?.is(...FUNCTIONS) ? scope.get("body") : undefined;
  if (!scope || !body || use.start >= body.start) return false;
  return declaration.start >= body.start || (use.pathTo(scope).at(-1)?.is("computed_property_name") ?? false);
}

/** The whole destructuring pattern in which a name stands, or the name. */
function patternAround(node: Node): Node {
  const isPart =
    node.isIn("array_pattern", "object_pattern", "rest_pattern", "parenthesized_expression", "non_null_expression") ||
    node.fills("value", "pair_pattern") ||
    node.fills("left", "assignment_pattern", "object_assignment_pattern") ||
    (node.isIn("as_expression") && node === node.parent?.children[0]);
  return isPart && node.parent ? patternAround(node.parent) : node;
}

function scopeDeclaredBy(name: Node): Node | undefined {
  const node = patternAround(name);
  const { parent } = node;
  if (!parent) return undefined;
  if (node.fills("name", "variable_declarator"))
    return parent.isIn("variable_declaration") ? varScopeOf(parent) : blockScopeOf(parent);
  if (node.fills("left", "for_in_statement")) {
    if (parent.has("var")) return varScopeOf(parent);
    return parent.has("const", "let", "using") ? parent : undefined;
  }
  if (node.fills("pattern", "required_parameter", "optional_parameter")) return parent.parent?.parent;
  if (parent.is("formal_parameters")) return parent.parent;
  if (node.fills("parameter", "arrow_function", "catch_clause")) return parent;
  if (node.fills("name", ...FUNCTION_LITERALS, "class", "index_signature")) return parent;
  if (node.fills("name", ...FUNCTION_DECLARATIONS, ...TYPE_DECLARATIONS, ...BOTH_MEANINGS)) return blockScopeOf(parent);
  if (node.fills("name", "type_parameter")) return parent.parent?.parent;
  if (node.fills("name", "mapped_type_clause")) return parent.parent;
  if (node !== parent.children[0] && !parent.is(...IMPORTS)) return undefined;
  if (parent.is("infer_type")) return parent.above((above) => above.is("conditional_type"));
  return parent.is(...IMPORTS, "import_alias") ? blockScopeOf(parent) : undefined;
}

function blockScopeOf(node: Node): Node | undefined {
  const block = node.above((above) => above.is("statement_block", "program", "for_statement", "switch_body"));
  return block?.fills("body", ...FUNCTIONS) ? block.parent : block;
}

function varScopeOf(node: Node): Node | undefined {
  return node.above(
    (above) =>
      above.is(...FUNCTIONS, "program") || above.fills("body", "internal_module", "module", "class_static_block"),
  );
}

function importsOf(statement: Node): Import[] {
  const callee = statement.is("call_expression") ? statement.get("function")?.text : undefined;
  const isCall = callee !== undefined && /^(import|require(\.resolve)?|(jest|vi)\.\w*([mM]ock|Actual))$/.test(callee);
  if (!isCall && !statement.is("import_statement", "export_statement")) return [];
  const sourceNode = isCall
    ? statement.get("arguments")?.children[0]
    : (statement.get("source") ?? statement.children.find((node) => node.is("import_require_clause"))?.get("source"));
  if (!sourceNode?.is("string", "template_string") || sourceNode.text.includes("${")) return [];
  const common = { statement, sourceNode, source: sourceNode.text.slice(1, -1), typeOnly: statement.has("type") };
  const entries = statement.walk().flatMap((item): Import[] => {
    const [first, last = first] = item.children;
    if (item.is("import_specifier", "export_specifier")) {
      const taken = {
        ...common,
        item,
        name: first?.text,
        nameNode: first,
        typeOnly: common.typeOnly || item.has("type"),
      };
      return [item.is("import_specifier") ? { ...taken, local: last } : { ...taken, exportedAs: last?.text }];
    }
    if (item.is("namespace_import", "import_require_clause")) return [{ ...common, item, local: first }];
    if (item.is("namespace_export")) return [{ ...common, item, exportedAs: first?.text }];
    return item.is("identifier") && item.isIn("import_clause")
      ? [{ ...common, item, name: "default", local: item }]
      : [];
  });
  return entries.length > 0 ? entries : [{ ...common, item: statement, name: statement.has("*") ? "*" : undefined }];
}

function parameterOf(node: Node, index: number): Parameter {
  const pattern = node.get("pattern") ?? node.get("left") ?? node;
  const target = pattern.is("rest_pattern") ? pattern.children[0] : pattern;
  const nameNode = target?.is("identifier") ? target : undefined;
  const value = node.get("value") ?? node.get("right");
  return {
    node,
    name: nameNode?.text ?? `#${index + 1}`,
    nameNode,
    type: node.get("type")?.children[0],
    default: value,
    optional: value !== undefined || node.is("optional_parameter"),
    kind: pattern.is("this") ? "marker" : pattern.is("rest_pattern") ? "rest" : "plain",
  };
}

function alwaysLeaves(node: Node): boolean {
  if (node.is("statement_block", "else_clause")) return node.children.some(alwaysLeaves);
  if (node.is("if_statement")) return node.children.length === 3 && node.children.slice(1).every(alwaysLeaves);
  if (node.is("try_statement"))
    return [node, node.get("handler")].every((part) => part?.all("body").every(alwaysLeaves) ?? true);
  return node.is("return_statement", "throw_statement");
}
