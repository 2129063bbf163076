// What the ways of inlining share: the value of each parameter at a call, and putting one expression in another.
import { type Call, takersOf } from "../shared/analysis/arguments.ts";
import { changesBehindCalls } from "../shared/analysis/effects.ts";
import type { DeclaredFunction } from "../shared/analysis/functions.ts";
import type { Parameter } from "../shared/parsing/dialect.ts";
import type { Module } from "../shared/parsing/module.ts";
import { isDocstring } from "../shared/parsing/python.ts";
import type { Node } from "../shared/parsing/tree.ts";

export interface Inlined {
  /** The parts of the function that go to the call. */
  code: Node[];
  write(): void;
}

export interface Value {
  parameter: Parameter;
  /** The occurrences of the parameter in the body. */
  uses: Node[];
  /** An argument in the caller's module, or a literal default. */
  node: Node;
  isDefault: boolean;
  /** It can stand in for each use, however many there are and whenever they run. */
  isAtom: boolean;
}

const PRIMARY = (
  "identifier this super number integer float true false null none undefined string template_string array list set " +
  "dictionary tuple parenthesized_expression member_expression subscript_expression call_expression attribute " +
  "subscript call list_comprehension set_comprehension dictionary_comprehension generator_expression non_null_expression"
).split(" ");
const OPEN_PLACES = (
  "arguments argument_list array list set tuple parenthesized_expression return_statement expression_statement " +
  "template_substitution jsx_expression"
).split(" ");

/** In the order of evaluation. Nothing, unless each parameter is a plain name with one plain value. */
export function valuesAt({ module: home, node: fn, body }: DeclaredFunction, call: Call): Value[] | undefined {
  const parameters = home.dialect.parametersOf(fn).filter(({ kind }) => kind !== "marker");
  if (parameters.some(({ kind, nameNode }) => kind !== "plain" || !nameNode) || call.args.some(({ spread }) => spread))
    return undefined;
  const takers = [...takersOf(call, parameters)];
  const given = takers.map(([{ value }, parameter]) => ({
    parameter,
    node: value as Node | undefined,
    isDefault: false,
  }));
  const missing = parameters.filter((parameter) => !given.some((value) => value.parameter === parameter));
  const values: Value[] = [];
  for (const { parameter, node, isDefault } of [
    ...given,
    ...missing.map((parameter) => ({ parameter, node: parameter.default, isDefault: true })),
  ]) {
    const binding = parameter?.nameNode && home.bindingOf(parameter.nameNode);
    if (!parameter || !binding || !node || (isDefault && !home.dialect.isLiteral(node))) return undefined;
    // An argument that turns out to be undefined gives way to the default.
    if (!home.isPython && !isDefault && parameter.default && (!home.dialect.isLiteral(node) || node.is("undefined")))
      return undefined;
    const uses = binding.uses.filter((use) => use.start >= body.start);
    const isCaptured = uses.some((use) => home.isCaptured(use, binding));
    const isAtom =
      !home.isReassigned(binding) && (home.dialect.isLiteral(node) || isSteadyName(call.module, node, isCaptured));
    values.push({ parameter, uses, node, isDefault, isAtom });
  }
  return values;
}

export function statementsOf({ body, module }: DeclaredFunction): Node[] {
  return body.is("block", "statement_block")
    ? body.children.filter((node) => !module.isPython || !isDocstring(node))
    : [body];
}

/** Whether the arguments' own types can take the place of the parameters' without a new error. */
export function keepsTypes({ node: fn }: DeclaredFunction, { module, call }: Call, values: Value[]): boolean {
  const result = fn.get("return_type");
  if (fn.get("type_parameters") || (result && !isPrimitive(result.children[0]))) return false;
  // A call widens a literal's type, and two literals that differ may not be compared.
  const variable = call.fills("value", "variable_declarator") ? call.parent?.children[0] : undefined;
  const results = [call, ...((variable && module.bindingOf(variable)?.uses) || [])];
  if (results.some((node) => node.parent?.has("===", "!==", "==", "!=") || node.parent?.isIn("switch_statement")))
    return false;
  return values.every(({ parameter: { type, optional, default: fallback }, node, uses }) => {
    const isCompared = uses.some((use) =>
      use.above(
        (above) =>
          above.has("===", "!==", "==", "!=", "in", "instanceof", "typeof", "??", "as") || above.is("switch_statement"),
      ),
    );
    const isTested = uses.some(
      (use) => use.field === "condition" || use.parent?.has("!", "&&", "||") || use.parent?.field === "condition",
    );
    const isLiteral = !node.is("identifier", "member_expression", "call_expression", "binary_expression");
    if (isCompared || (isLiteral && isTested) || (optional && !fallback)) return false;
    return (
      isPrimitive(type) ||
      (!type && fallback !== undefined) ||
      (!isLiteral && /^(?!any|unknown)[\w.]+(\[\])*$/.test(type?.text ?? ""))
    );
  });
}

/**
 * `text`, which is the expression `value`, as it must be written in the place of `place`. An argument `isRewritten`
 * if it held a call that has been inlined, and so may have become any kind of expression.
 */
export function fitted(text: string, value: Node, place: Node, isRewritten = false): string {
  const isLoose = value.is("sequence_expression", "expression_list", "named_expression", "yield", "yield_expression");
  const startsStatement =
    /^(\{|function\b|class\b|async\b)/.test(text) &&
    !value.is("dictionary", "set", "dictionary_comprehension", "set_comprehension");
  const isLeftmost = place
    .pathTo(undefined)
    .some(
      (node) =>
        node.start === place.start &&
        (node.is("expression_statement") ||
          node.fills("body", "arrow_function") ||
          node.fills("value", "export_statement")),
    );
  const isOpen =
    place.isIn(...OPEN_PLACES) ||
    place.fills("value", "variable_declarator", "keyword_argument", "pair") ||
    place.fills("right", "assignment", "assignment_expression") ||
    place.fills("body", "arrow_function");
  const isTight = ["object", "function", "constructor"].includes(place.field) || place.fills("value", "subscript");
  const isConstructed = place
    .pathTo(undefined)
    .some((node) => node.start === place.start && node.field === "constructor");
  const isPrimary =
    !isRewritten &&
    value.is(...PRIMARY) &&
    !(isTight && (value.is("number", "integer") || text.includes("?.") || (isConstructed && !value.is("identifier"))));
  // Python's line breaks need brackets around them, which the old place may have given.
  const breaksLine = /[\r\n]/.test(text) && !value.is(...PRIMARY) && place.pathTo(undefined).at(-1)?.type === "module";
  const isBareTuple =
    value.is("expression_list") && (place.isIn("return_statement") || place.fills("right", "assignment"));
  const needsBrackets =
    (isLoose && !isBareTuple) || breaksLine || (startsStatement && isLeftmost) || (!isOpen && !isPrimary);
  return needsBrackets ? `(${text})` : text;
}

function isSteadyName(module: Module, node: Node, isCaptured: boolean): boolean {
  if (!node.is("identifier") || (!module.isPython && node.text === "arguments")) return false;
  const binding = module.bindingOf(node);
  const changesLater =
    binding && (module.isReassigned(binding) || binding.declarations.some(({ start }) => start > node.start));
  return !changesBehindCalls(module, node) && !(isCaptured && changesLater);
}

function isPrimitive(type: Node | undefined): boolean {
  return type !== undefined && /^(string|number|boolean|bigint|void)$/.test(type.text);
}
