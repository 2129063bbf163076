// Inlines a function that returns one expression, by putting the arguments into that.

import { applyEdits, indentAt } from "../../layout.ts";
import type { Call } from "../shared/analysis/arguments.ts";
import { isInert } from "../shared/analysis/effects.ts";
import type { DeclaredFunction } from "../shared/analysis/functions.ts";
import type { Context } from "../shared/context.ts";
import { reindented } from "../shared/editing/changes.ts";
import { respelt, statementAt } from "../shared/editing/style.ts";
import type { Module } from "../shared/parsing/module.ts";
import { becomesHtmlTag } from "../shared/parsing/script.ts";
import { holds, type Node } from "../shared/parsing/tree.ts";
import { fitted, type Inlined, keepsTypes, statementsOf, type Value, valuesAt } from "./values.ts";

export function asExpression(context: Context, fn: DeclaredFunction, call: Call): Inlined | undefined {
  const { changes, guardsTypes } = context;
  const { module: home } = fn;
  const { module } = call;
  const [only, second] = statementsOf(fn);
  const result = only === fn.body ? only : only?.is("return_statement") ? only.children[0] : undefined;
  const values = valuesAt(fn, call);
  const place = placeOf(fn, call);
  if (!result || second || !values || !place || fn.node.has("*") || !fitsPlace(home, result, call, place))
    return undefined;
  if ((guardsTypes && !keepsTypes(fn, call, values)) || !values.every((value) => canSubstitute(fn, call, value)))
    return undefined;
  if (result.walk().some((node) => node.is("named_expression")) || !keepsOrder(context, fn, call, result, values))
    return undefined;
  return {
    code: [result],
    write() {
      const edits = values.flatMap(({ node, uses, isDefault }) => {
        const text = isDefault ? node.text : changes.take(module, node);
        return uses.map((use) => ({
          start: use.start,
          end: use.end,
          text: respelt(home, use, fitted(text, node, use, text !== node.text)),
        }));
      });
      const indents = reindented(home, result, indentAt(home.text, result.start), indentAt(module.text, place.start));
      const stand = values.find(({ uses }) => uses.includes(result))?.node ?? result;
      const written = applyEdits(home.text, [...edits, ...indents], result);
      const text = fitted(written, stand, place, stand !== result && written !== stand.text);
      const statement = place.above((node) => node.is("expression_statement") && node.start === place.start);
      changes.take(module, place);
      changes.replace(module, place, statement ? statementAt(module, statement, text) : text);
    },
  };
}

/** What the inlined code replaces: the call, or for a Python coroutine the `await` around it. */
export function placeOf({ node: fn, module: home }: DeclaredFunction, { call }: Call): Node | undefined {
  if (call.children.some((node) => node.is("optional_chain")) || call.has("?.")) return undefined;
  if (!fn.has("async")) return call;
  return home.isPython && call.isIn("await") ? call.parent : undefined;
}

/** Whether an argument can be written where its parameter is used. */
export function canSubstitute(
  { module: home, node: fn }: DeclaredFunction,
  { module }: Call,
  { node, uses, parameter }: Value,
): boolean {
  const names = module.namesIn(node).map(({ text }) => text);
  const binding = parameter.nameNode && home.bindingOf(parameter.nameNode);
  if (binding && home.isReassigned(binding)) return false;
  return uses.every((use) => {
    const isHidden = names.some((name) => {
      const scope = home.lookUp(name, use)?.scope;
      return scope !== undefined && scope !== fn && holds(fn, scope);
    });
    const isInText = use.above((above) => above.is("interpolation")) !== undefined;
    const fitsText = !/["'\\:!#\n{]/.test(node.text) && !use.above((above) => above.is("interpolation"))?.has("=");
    const gainsThis =
      !home.isPython && isCallee(use) && !node.is("identifier", "arrow_function", "function_expression");
    const isIdentity = home.isPython && use.parent?.has("is", "is not") && node.is("string", "integer", "float");
    const needsName =
      !node.is("identifier") && (use.isIn("type_query", "dotted_name", "type_predicate") || use.field === "name");
    return (
      !isHidden && !becomesHtmlTag(use, node.text) && (!isInText || fitsText) && !gainsThis && !isIdentity && !needsName
    );
  });
}

/** A member that is called gets its object as `this`, in brackets too. */
function isCallee(node: Node): boolean {
  return (
    node.field === "function" ||
    (node.isIn("parenthesized_expression", "non_null_expression", "as_expression") && isCallee(node.parent as Node))
  );
}

function fitsPlace(home: Module, result: Node, { module }: Call, place: Node): boolean {
  if (!home.isPython)
    return !(
      (isCallee(place) || place.parent?.has("delete", "typeof")) &&
      !result.is("arrow_function", "call_expression")
    );
  const isInText = place.above((node) => node.is("interpolation")) !== undefined;
  const isInClassBody = module.dialect.scopesAround(place)[0]?.is("class_definition");
  const hasScope = result.walk().some((node) => node.is("lambda", "for_in_clause"));
  const isDocstring = place.isIn("expression_statement") && result.is("string");
  return (
    !(isInText && /["'\\:!#\n{]/.test(result.text)) &&
    !(isInClassBody && hasScope) &&
    !isDocstring &&
    !isMangledAt(result, place)
  );
}

/** A class renames the names in it that start with two underscores. */
export function isMangledAt(code: Node, place: Node): boolean {
  return (
    place.above((node) => node.is("class_definition")) !== undefined &&
    code.walk().some((node) => node.is("identifier") && /^__(?!.*__$)/.test(node.text))
  );
}

/** Each argument that is not an atom must still be evaluated once, in its turn, and before the body does anything. */
function keepsOrder(
  { resolver }: Context,
  { module: home, node: fn }: DeclaredFunction,
  { module }: Call,
  result: Node,
  values: Value[],
): boolean {
  const pending = values.filter(({ isAtom, uses, node }) => !isAtom && (uses.length > 0 || !isInert(module, node)));
  const [last] = pending.at(-1)?.uses ?? [];
  if (!last) return pending.length === 0;
  const starts = pending.map(({ uses }) => uses[0]?.start ?? 0);
  if (pending.some(({ uses }) => uses.length !== 1) || starts.some((start, index) => start < (starts[index - 1] ?? 0)))
    return false;
  const isUnconditional = (use: Node): boolean =>
    use.pathTo(result.parent).every((node) => {
      const { parent } = node;
      if (node === result || !parent) return true;
      const isFirst = node === parent.children[0];
      if (parent.is("conditional_expression")) return node === parent.children[1] && pending.length === 1;
      // Python evaluates `*rest` before the keywords in front of it.
      if (
        node.is("keyword_argument") &&
        parent.children.some((other) => other.is("list_splat") && other.start > node.start)
      )
        return false;
      const isBranch =
        parent.is("ternary_expression", "boolean_operator") ||
        parent.has("&&", "||", "??", "?.") ||
        (parent.is("comparison_operator") && parent.children.length > 2) ||
        parent.children.some(
          (child) => child.is("optional_chain") || (child.end <= node.start && child.text.includes("?.")),
        );
      return (
        !home.dialect.isDeferred(parent) &&
        !parent.type.includes("comprehension") &&
        !parent.is("class", "class_body") &&
        (isFirst || !isBranch)
      );
    });
  const isFixedCallee = (node: Node): boolean => {
    const [name] = home.namesIn(node);
    const binding = name && home.bindingOf(name);
    const isModule = !binding || home.importsOf(binding).some((entry) => entry.name === undefined);
    return (
      /^[\w.]+$/.test(node.text) && isModule && node.pathTo(result.parent).some((above) => above.field === "function")
    );
  };
  const isQuiet = (node: Node): boolean => {
    if (home.dialect.isName(node)) {
      const binding = home.bindingOf(node);
      if (!binding || binding.scope === fn) return true;
      // A script's import follows the variable that it names.
      const origin = home.isPython ? { module: home, binding } : resolver.followed(home, binding);
      return !("binding" in origin && origin.module.isReassigned(origin.binding));
    }
    return (
      node.children.length === 0 ||
      home.dialect.isLiteral(node) ||
      node.is("parenthesized_expression", "keyword_argument", "pair", "type_arguments") ||
      isFixedCallee(node)
    );
  };
  const before = result.walk((node) => node.is("type_arguments")).filter((node) => node.end <= last.start);
  return pending.every(({ uses }) => uses.every(isUnconditional)) && before.every(isQuiet);
}
