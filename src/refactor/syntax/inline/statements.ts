// Inlines a function that one expression cannot stand for.

import { decline, type Span, type TextEdit } from "../../job.ts";
import { applyEdits, indentAt, indentUnitOf, startsLine } from "../../layout.ts";
import type { Call } from "../shared/analysis/arguments.ts";
import type { DeclaredFunction } from "../shared/analysis/functions.ts";
import { isUnbinding } from "../shared/analysis/python-flow.ts";
import { starImportersOf } from "../shared/analysis/stars.ts";
import type { Context } from "../shared/context.ts";
import { reindented, withComments } from "../shared/editing/changes.ts";
import { respelt, semicolonOf, statementAt } from "../shared/editing/style.ts";
import { type Binding, isLoop, type Module } from "../shared/parsing/module.ts";
import { holds, type Node, spanOf } from "../shared/parsing/tree.ts";
import { canSubstitute, isMangledAt, placeOf } from "./expression.ts";
import { fitted, type Inlined, keepsTypes, statementsOf, type Value, valuesAt } from "./values.ts";

/** Puts the body before the statement whose whole value is the call. `taken` holds the names given out in its module. */
export function asStatements(
  context: Context,
  fn: DeclaredFunction,
  call: Call,
  taken: Set<string>,
): Inlined | undefined {
  const { changes, guardsTypes } = context;
  const { module: home } = fn;
  const { module } = call;
  const place = placeOf(fn, call);
  const statement = place && statementAround(module, place);
  const values = valuesAt(fn, call);
  const body = statementsOf(fn);
  if (
    !place ||
    !statement ||
    !values ||
    body.length === 0 ||
    fn.node.has("*") ||
    (guardsTypes && !keepsTypes(fn, call, values))
  )
    return undefined;
  const own = body.flatMap((part) => part.walk(home.dialect.isDeferred));
  const last = body.at(-1) as Node;
  const result = last === fn.body ? last : last.is("return_statement") ? last.children[0] : undefined;
  const returnsEarly = own.some((node) => node.is("return_statement") && node !== last);
  if (returnsEarly && !statement.is("return_statement")) return undefined;
  const bindings = new Set(home.namesIn(...body).flatMap((name) => home.bindingOf(name) ?? []));
  const locals = [...bindings].filter(({ scope }) => scope === fn.node);
  if (!canSplice(fn, call, statement, own, locals)) return undefined;

  const inPlace = values.filter((value) => value.isAtom && canSubstitute(fn, call, value));
  const isSubstituted = ({ declarations }: Binding): boolean =>
    inPlace.some(({ parameter }) => parameter.nameNode === declarations[0]);
  const bound = values.filter((value) => !inPlace.includes(value));
  const variables = [
    ...new Set([
      ...bound.flatMap(({ parameter }) => home.bindingOf(parameter.nameNode as Node) ?? []),
      ...locals.filter((binding) => !isSubstituted(binding)),
    ]),
  ];
  const names = new Map(variables.map((binding) => [binding, freshName(binding.name, fn, call, taken)]));
  const isFixed = ({ declarations }: Binding): boolean =>
    declarations.some((name) =>
      name.isIn("dotted_name", "function_definition", "class_definition", "function_declaration", "class_declaration"),
    );
  if (variables.some((binding) => names.get(binding) !== binding.name && isFixed(binding))) return undefined;

  // At the top level of a Python module the variables become globals, which a star import would carry off.
  const addsGlobals = module.isPython && variables.length > 0 && module.runnerOf(statement) === module.root;
  if (addsGlobals && starImportersOf(context, module).length > 0) return undefined;

  const types = home.isTypeScript ? bound.flatMap(({ parameter }) => parameter.type ?? []) : [];
  return {
    code: [...body, ...types],
    write() {
      const end = semicolonOf(module);
      const indent = indentAt(module.text, statement.start);
      const argumentText = (value: Value): string =>
        value.isDefault ? value.node.text : changes.take(module, value.node);
      const edits: TextEdit[] = [
        ...inPlace.flatMap(({ node, uses }) =>
          uses.map((use) => ({
            start: use.start,
            end: use.end,
            text: respelt(home, use, fitted(node.text, node, use)),
          })),
        ),
        ...[...names].flatMap(([{ uses }, name]) =>
          uses.map((use) => ({ start: use.start, end: use.end, text: respelt(home, use, name) })),
        ),
        ...reindented(home, fn.body, indentAt(home.text, (body[0] as Node).start), indent),
      ];
      const render = (span: Span): string =>
        applyEdits(
          home.text,
          edits.filter((edit) => holds(span, edit)),
          span,
        );
      const lines = bound.map((value) => {
        const binding = home.bindingOf(value.parameter.nameNode as Node) as Binding;
        const text = argumentText(value);
        const wrapped =
          value.node.is("named_expression") || (home.isPython && /[\r\n]/.test(text)) ? `(${text})` : text;
        if (home.isPython) return `${names.get(binding)} = ${wrapped}`;
        const type = home.isTypeScript && value.parameter.type ? `: ${value.parameter.type.text}` : "";
        return `${home.isReassigned(binding) ? "let" : "const"} ${names.get(binding)}${type} = ${wrapped}${end}`;
      });
      const plain = returnsEarly || !(result ?? last.is("return_statement")) ? body : body.slice(0, -1);
      if (plain.length > 0) lines.push(render(withinBody(fn, plain)));
      const nothing = home.isPython ? "None" : "undefined";
      changes.take(module, place);
      const around = (text: string): string =>
        applyEdits(module.text, [{ start: place.start, end: place.end, text }], statement);
      const isUnused = place.parent === statement && statement.is("expression_statement");
      const isIdle = result === undefined || home.dialect.isName(result) || home.dialect.isLiteral(result);
      if (returnsEarly) lines.push(...(body.some(home.dialect.alwaysLeaves) ? [] : [around(nothing)]));
      else if (!(isUnused && isIdle))
        lines.push(statementAt(module, statement, around(result ? fitted(render(result), result, place) : nothing)));
      const text = lines.join(`\n${indent}`) || (home.isPython ? "pass" : ";");
      changes.replace(module, statement, statementAt(module, statement, text));
    },
  };
}

/** The last resort in a script: the function is written out where it is called, which always does the same. */
export function asFunctionLiteral(
  { changes }: Context,
  fn: DeclaredFunction,
  { module, call, reference }: Call,
): Inlined {
  const { module: home, node, binding } = fn;
  if (home.isPython)
    decline(
      `the call at ${module.place(call)} cannot take the body of ${binding.name} without a change in what runs, or when`,
    );
  const callee = reference.expression;
  const name = node.get("name");
  return {
    code: node.children.filter((child) => child !== name),
    write() {
      const edits = reindented(home, node, indentAt(home.text, node.start), indentAt(module.text, callee.start));
      const text = `(${applyEdits(home.text, name ? [...edits, { start: name.start, end: name.end, text: "" }] : edits, node)})`;
      const statement = callee.above((above) => above.is("expression_statement") && above.start === callee.start);
      changes.replace(module, callee, statement ? statementAt(module, statement, text) : text);
    },
  };
}

/** The statement in which the call is the first and only thing to be evaluated before the statement acts. */
function statementAround(module: Module, place: Node): Node | undefined {
  const { parent } = place;
  const isPlainTarget = parent?.get("left")?.is("identifier") || module.isPython;
  const holder =
    place.fills("right", "assignment", "assignment_expression") && isPlainTarget
      ? parent?.parent
      : place.fills("value", "variable_declarator") && parent?.parent?.children.length === 1
        ? parent.parent
        : parent;
  const isStatement =
    holder?.is("expression_statement", "return_statement", "lexical_declaration") && holder.children.length === 1;
  return isStatement &&
    holder?.isIn("block", "module", "statement_block", "program") &&
    startsLine(module.text, holder.start)
    ? holder
    : undefined;
}

function canSplice(
  { module: home, node: fn, body }: DeclaredFunction,
  { module }: Call,
  statement: Node,
  own: Node[],
  locals: Binding[],
): boolean {
  if (!home.isPython) {
    const isTied = (node: Node): boolean =>
      node.is("variable_declaration", "labeled_statement") ||
      node.has("var", "using") ||
      (node.is("string") && node.isIn("expression_statement"));
    const lacksSemicolons = body.is("statement_block") && semicolonOf(home) !== semicolonOf(module);
    return (
      !own.some(isTied) &&
      !lacksSemicolons &&
      !fn.get("type_parameters") &&
      !(semicolonOf(home) === "" && body.children.some((node) => /^[([`+\-/<]/.test(node.text)))
    );
  }
  const runner = module.runnerOf(statement);
  const scope = module.dialect.scopesAround(statement)[0];
  // Python has one variable for all the rounds of a loop, where each call had its own.
  const repeats = statement.pathTo(runner).some(isLoop);
  const isKept = (binding: Binding): boolean =>
    binding.uses.some(
      (use) => (isUnbinding(use) && !use.isIn("as_pattern_target")) || (repeats && home.isCaptured(use, binding)),
    );
  const sameUnit = indentUnitOf(home.text, "    ").includes("\t") === indentUnitOf(module.text, "    ").includes("\t");
  const isReflected = runner.walk().some(module.dialect.isReflection);
  const isAnnotated = runner === module.root && own.some((node) => node.fills("type", "assignment"));
  return (
    !scope?.is("class_definition") &&
    !locals.some(isKept) &&
    sameUnit &&
    !isReflected &&
    !isAnnotated &&
    !isMangledAt(body, statement) &&
    startsLine(home.text, body.children[0]?.start ?? 0)
  );
}

function freshName(
  name: string,
  { module: home, node: fn }: DeclaredFunction,
  { module, call }: Call,
  taken: Set<string>,
): string {
  const isInUse = (candidate: string): boolean => {
    const rivals = module
      .occurrences(candidate)
      .filter((node) => module.dialect.isName(node) && !(module === home && holds(fn, node)));
    const isFreeInBody = home
      .occurrences(candidate)
      .some(
        (node) =>
          holds(fn, node) &&
          home.dialect.isName(node) &&
          (candidate !== name || !holds(fn, home.bindingOf(node)?.scope ?? home.root)),
      );
    const runner = module.runnerOf(call);
    return taken.has(`${runner.start} ${candidate}`) || isFreeInBody || rivals.some((node) => holds(runner, node));
  };
  let fresh = name;
  for (let count = 2; isInUse(fresh); count++) fresh = `${name}${count}`;
  taken.add(`${module.runnerOf(call).start} ${fresh}`);
  return fresh;
}

function withinBody({ module: home, body }: DeclaredFunction, statements: Node[]): Span {
  const span = withComments(home, spanOf(statements));
  return { start: Math.max(span.start, body.start), end: Math.min(span.end, body.end) };
}
