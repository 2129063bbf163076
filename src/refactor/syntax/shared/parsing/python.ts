import type { Dialect, Import, Parameter } from "./dialect.ts";
import type { Node } from "./tree.ts";

const COMPREHENSIONS = ["list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression"];
const PATTERNS =
  "pattern_list tuple_pattern list_pattern list_splat_pattern dictionary_splat_pattern tuple list list_splat parenthesized_expression expression_list".split(
    " ",
  );
export const IMPORT_STATEMENTS = ["import_statement", "import_from_statement", "future_import_statement"];
const RESERVED =
  "False None True and as assert async await break class continue def del elif else except finally for from global " +
  "if import in is lambda nonlocal not or pass raise return try while with yield";

export const PYTHON: Dialect = {
  name: "python",
  indent: "    ",
  reserved: new Set(RESERVED.split(" ")),
  isName,
  scopeDeclaredBy,
  scopesAround(node) {
    const scopes = scopesAround(node);
    const global = scopes.findIndex((scope) => keywordsOf(scope).get(node.text) === "global_statement");
    return global < 0 ? scopes : [...scopes.slice(0, global), ...scopes.slice(-1)];
  },
  // A class body reads the outer name until it has assigned its own.
  canMean(use, declaration) {
    if (!scopeDeclaredBy(declaration)?.is("class_definition")) return true;
    const statement = declaration.above((node) => node.is("expression_statement", "function_definition"));
    return (
      use.start >=
      (statement && statement.start > (declaration.above(isClass)?.start ?? 0) ? statement : declaration).end
    );
  },
  isWrite: (name) => scopeDeclaredBy(name) !== undefined,
  isDeferred: (node) => node.is("lambda", "generator_expression") || node.fills("body", "function_definition"),
  isReflection: (node) =>
    node.fills("function", "call") &&
    (/^(locals|eval|exec)$/.test(node.text) || /^(vars|dir)\(\s*\)$/.test(node.parent?.text ?? "")),
  isLiteral: (node) =>
    node.is("integer", "float", "true", "false", "none") ||
    (node.is("string") && !node.children.some((part) => part.is("interpolation"))) ||
    (node.is("unary_operator") && (node.children[0]?.is("integer", "float") ?? false)),
  objectOf(node) {
    if (node.fills("attribute", "attribute")) return node.parent?.get("object");
    const isInPattern = node.isIn("dotted_name") && !node.above((above) => above.is(...IMPORT_STATEMENTS));
    return isInPattern ? node.parent?.children[node.parent.children.indexOf(node) - 1] : undefined;
  },
  propertyOf: (node) => (node.is("attribute") ? node.get("attribute") : undefined),
  importsIn: (nodes) => nodes.flatMap(importsOf),
  parametersOf(fn) {
    const nodes = fn.get("parameters")?.children ?? [];
    const star = nodes.findIndex((node) => node.text.startsWith("*"));
    const slash = nodes.findIndex((node) => node.is("positional_separator"));
    return nodes.map((node, index) => ({
      ...parameterOf(node),
      keywordOnly: star >= 0 && index > star,
      positionalOnly: index < slash,
    }));
  },
  callOf(callee) {
    const list = callee.fills("function", "call") ? callee.parent?.get("arguments") : undefined;
    if (!list || !callee.parent) return undefined;
    const args = (list.is("argument_list") ? list.children : [list]).map((node) => ({
      node,
      value: (node.is("keyword_argument") && node.get("value")) || node,
      keyword: node.is("keyword_argument") ? node.get("name")?.text : undefined,
      spread: node.is("list_splat", "dictionary_splat"),
    }));
    return { call: callee.parent, list, args };
  },
  alwaysLeaves: (node) => onEveryPath(node, () => false),
};

/** Whether each way through `node` ends in a return or a raise, or passes a simple statement that `test` accepts. */
export function onEveryPath(node: Node, test: (statement: Node) => boolean): boolean {
  const passes = (part: Node | undefined): boolean => part !== undefined && onEveryPath(part, test);
  const parts = (...types: string[]): Node[] => node.children.filter((child) => child.is(...types));
  if (node.is("return_statement", "raise_statement")) return true;
  if (node.is("block")) return node.children.some(passes);
  if (node.is("elif_clause", "else_clause", "except_clause", "finally_clause")) return parts("block").some(passes);
  if (node.is("if_statement"))
    return parts("else_clause").length > 0 && parts("block", "elif_clause", "else_clause").every(passes);
  if (node.is("try_statement")) {
    const withoutError = parts("block", "else_clause").some(passes);
    return parts("finally_clause").some(passes) || (withoutError && parts("except_clause").every(passes));
  }
  return !node.is("for_statement", "while_statement", "match_statement") && test(node);
}

export function isDocstring(statement: Node): boolean {
  const isFirst = statement === statement.parent?.children[0];
  return isFirst && statement.is("expression_statement") && (statement.children[0]?.is("string") ?? false);
}

export function isMainGuard(node: Node): boolean {
  return node.is("if_statement") && /^__name__ *== *["']__main__["']$/.test(node.get("condition")?.text ?? "");
}

/** Whether it counts the frames of the call stack, which a function more or less would shift. */
export function readsStack(node: Node): boolean {
  return node.is("identifier") && /^(_getframe|currentframe|stacklevel)$/.test(node.text);
}

/** The strings in a module's `__all__`, if it has one. */
export function listedNames(root: Node): Node[] | undefined {
  const lists = root.children.filter((statement) => /^__all__\b/.test(statement.text));
  return lists.length > 0
    ? lists.flatMap((list) => list.walk().filter((node) => node.is("string_content")))
    : undefined;
}

function isClass(node: Node): boolean {
  return node.is("class_definition");
}

function isName(node: Node): boolean {
  const { parent } = node;
  if (!node.is("identifier") || !parent) return false;
  if (node.fills("attribute", "attribute") || node.fills("name", "keyword_argument")) return false;
  if (parent.is("keyword_pattern")) return false;
  if (!parent.is("dotted_name")) return true;
  const isModule =
    parent.field === "module_name" || parent.isIn("relative_import", "aliased_import", "future_import_statement");
  return node === parent.children[0] && !isModule;
}

function scopesAround(node: Node): Node[] {
  const scopes: Node[] = [];
  let isFirstIterable = false;
  for (const part of node.pathTo(undefined)) {
    const { parent } = part;
    if (!parent) scopes.push(part);
    else if (part.fills("body", "function_definition", "lambda")) scopes.push(parent);
    else if (part.fills("body", "class_definition") && scopes.length === 0) scopes.push(parent);
    else if (parent.is(...COMPREHENSIONS) && !isFirstIterable) scopes.push(parent);
    isFirstIterable = part.fills("right", "for_in_clause") && parent === parent?.parent?.children[1];
  }
  return scopes;
}

function scopeDeclaredBy(name: Node): Node | undefined {
  let node = name;
  while (node.parent?.is(...PATTERNS)) node = node.parent;
  const isParameter =
    node.isIn("parameters", "lambda_parameters") ||
    (node.isIn("typed_parameter") && node.field !== "type") ||
    node.fills("name", "default_parameter", "typed_default_parameter");
  if (isParameter) return node.above((above) => above.is("function_definition", "lambda"));
  if (node.fills("left", "for_in_clause")) return node.parent?.parent;
  const isCapture = node.isIn("dotted_name")
    ? node.parent?.children.length === 1 && node.parent.isIn("case_pattern", "keyword_pattern", "union_pattern")
    : node.isIn("splat_pattern") || (node.isIn("as_pattern") && node !== node.parent?.children[0]);
  const declares =
    isCapture ||
    node.fills("left", "assignment", "augmented_assignment", "for_statement") ||
    node.fills("name", "function_definition", "class_definition", "named_expression") ||
    node.isIn("as_pattern_target", "delete_statement", "aliased_import") ||
    (node.parent?.isIn(...IMPORT_STATEMENTS) ?? false);
  if (!declares) return undefined;
  const own = scopesAround(node).find((scope) => !scope.is(...COMPREHENSIONS));
  return own && scopeAfterKeywords(name, own);
}

/** Follows `global` and `nonlocal`. */
function scopeAfterKeywords(name: Node, scope: Node): Node | undefined {
  const keyword = keywordsOf(scope).get(name.text);
  if (!keyword) return scope;
  const outer = scopesAround(scope).filter((around) => !around.is("class_definition"));
  if (keyword === "global_statement") return outer.at(-1);
  const declares = (around: Node): boolean =>
    around
      .walk((node) => node === scope)
      .some(
        (node) =>
          node.text === name.text &&
          isName(node) &&
          !keywordsOf(scopesAround(node)[0] ?? around).has(name.text) &&
          scopeDeclaredBy(node) === around,
      );
  return outer.find(declares);
}

const keywords = new WeakMap<Node, Map<string, string>>();

function keywordsOf(scope: Node): Map<string, string> {
  let found = keywords.get(scope);
  if (!found) {
    const nodes =
      scope.get("body")?.walk((node) => node.is("function_definition", "class_definition", "expression_statement")) ??
      [];
    const names = nodes.filter((node) => node.isIn("global_statement", "nonlocal_statement"));
    found = new Map(names.map((node) => [node.text, node.parent?.type ?? ""]));
    keywords.set(scope, found);
  }
  return found;
}

function importsOf(statement: Node): Import[] {
  if (!statement.is("import_statement", "import_from_statement")) return [];
  const from = statement.get("module_name");
  return statement.children
    .filter((item) => item !== from)
    .map((item): Import => {
      const taken = item.get("name") ?? item;
      const sourceNode = from ?? taken;
      const common = { statement, item, sourceNode, source: sourceNode.text.replace(/\s/g, "") };
      const local = item.get("alias") ?? taken.children[0];
      return from ? { ...common, name: taken.text, nameNode: taken.children[0], local } : { ...common, local };
    });
}

function parameterOf(node: Node): Parameter {
  const nameNode = node.walk().find((part) => part.is("identifier"));
  const stars = /^\**/.exec(node.text)?.[0].length;
  return {
    node,
    name: nameNode?.text ?? node.text,
    nameNode,
    type: node.get("type"),
    default: node.get("value"),
    optional: node.get("value") !== undefined,
    kind: !nameNode ? "marker" : stars === 2 ? "keywordRest" : stars === 1 ? "rest" : "plain",
  };
}
