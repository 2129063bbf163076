import type { Parameter as Wanted } from "../../../protocol/refactor-methods.ts";
import { decline, type JobOf } from "../../job.ts";
import { checkNoOtherKeyword, renameLocal } from "../rename/rename.ts";
import { callsAmong } from "../shared/analysis/arguments.ts";
import { isInert } from "../shared/analysis/effects.ts";
import { type DeclaredFunction, functionOf } from "../shared/analysis/functions.ts";
import { methodAt } from "../shared/analysis/methods.ts";
import { referencesTo } from "../shared/analysis/references.ts";
import { type Context, checkNewName, checkNoReflection, definitionAt } from "../shared/context.ts";
import type { Parameter } from "../shared/parsing/dialect.ts";
import { hasOwnThis } from "../shared/parsing/script.ts";
import type { Node } from "../shared/parsing/tree.ts";
import { checkVisible, rewriteCall, type Slot } from "./calls.ts";

export function changeSignature(context: Context, job: JobOf<"changeSignature">): void {
  const method = methodAt(context, job);
  const fn = method?.fn ?? functionOf(definitionAt(context, job));
  const { module, node, binding } = fn;
  const old = module.dialect
    .parametersOf(node)
    .map((parameter, index): Parameter => (fn.takesSelf && index === 0 ? { ...parameter, kind: "marker" } : parameter));
  const slots = slotsFor(
    fn,
    old,
    job.parameters.filter(({ name }) => !fn.takesSelf || name !== old[0]?.name),
  );
  const named = old.filter(({ kind }) => kind !== "marker");
  const keepsPlaces = slots.length === named.length && slots.every((slot, index) => slot.old === named[index]);
  const renamed = slots.filter(({ old, name }) => old && old.name !== name);
  checkNoReflection(module, node);
  for (const [index, { default: value }] of slots.entries()) {
    const earlier = module.isPython ? [] : slots.slice(0, index).map(({ name }) => name);
    if (value !== undefined) checkVisible(context, module, node.parent ?? node, value, earlier);
  }
  if (!keepsPlaces) checkDeclaration(context, fn, named, slots);

  const references = method?.references ?? referencesTo(context, fn);
  const calls = callsAmong(references);
  const isCall = (reference: unknown): boolean => calls.some((call) => call.reference === reference);
  const value = references.find((reference) => reference.role === "use" && !isCall(reference));
  if (value && !keepsPlaces)
    decline(`${value.module.place(value.node)} uses ${binding.name} as a value, so not all of its calls are known`);
  if (value && module.isPython) {
    const labels = new Set(calls.flatMap(({ args }) => args.flatMap(({ node }) => node.children.slice(0, 1))));
    for (const { old } of renamed) checkNoOtherKeyword(context, module, old?.name ?? "", labels);
  }

  for (const { old, name } of renamed) {
    const variable = old?.nameNode && module.bindingOf(old.nameNode);
    if (variable) renameLocal(context, module, variable, name);
  }
  for (const call of calls) rewriteCall(context, call, old, slots);
  if (!keepsPlaces || slots.some(({ old, type, default: value }) => old && (type ?? value)))
    writeParameters(context, fn, old, slots);
  for (const overload of fn.overloads) writeOverload(context, fn, overload, named, slots);
}

function slotsFor({ module, binding }: DeclaredFunction, old: Parameter[], wanted: Wanted[]): Slot[] {
  const named = old.filter(({ kind }) => kind !== "marker");
  const slots: Slot[] = [];
  for (const parameter of wanted) {
    const { name, from, value } = parameter;
    const source = named.find((candidate) => candidate.name === (from ?? name));
    const list = named.map((candidate) => candidate.name).join(", ");
    if (from && !source) decline(`${binding.name} has no parameter ${from}. It has: ${list}`);
    if (slots.some((slot) => slot.name === name || (source && slot.old === source)))
      decline(`${from ?? name} is listed twice`);
    if (source?.name !== name) checkNewName(module, name);
    if (source && source.name !== name && !source.nameNode)
      decline(`${source.name} is destructured and has no name to change`);
    if (!source && (value ?? parameter.default) === undefined)
      decline(`the new parameter ${name} needs a value or a default. The present ones are: ${list}`);
    if (source && value !== undefined) decline(`${name} is not new, so it takes no value`);
    if (source && parameter.default !== undefined && source.optional)
      decline(`${name} is optional already, and another default would change what calls do`);
    if (!source && module.isTypeScript && (parameter.type ?? parameter.default) === undefined)
      decline(`the new parameter ${name} needs a type`);
    const previous = slots.at(-1);
    slots.push({
      ...parameter,
      type: module.isTypeScript || module.isPython ? parameter.type : undefined,
      old: source,
      kind: source?.kind ?? "plain",
      optional: parameter.default !== undefined || (source?.optional ?? false),
      keywordOnly: source ? source.keywordOnly : previous?.kind === "rest" || previous?.keywordOnly,
      positionalOnly: source?.positionalOnly,
    });
  }
  checkOrder(slots, module.isPython, module.isPython || module.isTypeScript);
  return slots;
}

function checkOrder(slots: Slot[], isPython: boolean, requiredFirst: boolean): void {
  const rank = ({ kind, keywordOnly, positionalOnly }: Slot): number =>
    kind === "keywordRest" ? 4 : kind === "rest" ? 2 : keywordOnly && isPython ? 3 : positionalOnly ? 0 : 1;
  for (const [index, slot] of slots.entries()) {
    const earlier = slots.slice(0, index);
    const blocker = earlier.find(
      (other) => rank(other) > rank(slot) || (requiredFirst && rank(slot) < 2 && other.optional && !slot.optional),
    );
    if (blocker) decline(`${slot.name} cannot come after ${blocker.name}`);
  }
}

function checkDeclaration(
  context: Context,
  { module, node, binding, declarator }: DeclaredFunction,
  old: Parameter[],
  slots: Slot[],
): void {
  if (declarator?.get("type")) decline(`${binding.name} has a declared type, which would no longer fit`);
  const insides = node.children.flatMap((child) => child.walk(hasOwnThis));
  if (!module.isPython && insides.some((part) => part.text === "arguments"))
    decline(`${binding.name} reads its arguments by position`);
  for (const parameter of old) {
    const names = parameter.nameNode
      ? [parameter.nameNode]
      : module.namesIn(parameter.node).filter(module.dialect.isWrite);
    const uses = names.flatMap((name) => module.bindingOf(name)?.uses.filter((use) => use !== name) ?? []);
    const slot = slots.findIndex((slot) => slot.old === parameter);
    if (slot < 0 && uses[0]) decline(`${parameter.name} is used at ${module.place(uses[0])}`);
    const keepsEarlier = old
      .slice(0, old.indexOf(parameter))
      .every((other) => slots.slice(0, Math.max(slot, 0)).some((slot) => slot.old === other));
    const dependsOnOrder =
      parameter.default &&
      (!isInert(module, parameter.default) ||
        module.namesIn(parameter.default).some((name) => module.bindingOf(name)?.scope === node));
    if (dependsOnOrder && (slot < 0 || (!module.isPython && !keepsEarlier)))
      decline(`the default of ${parameter.name} runs code or reads another parameter`);
    if (
      slot < 0 &&
      parameter.type &&
      context.guardsTypes &&
      module.namesIn(parameter.type).some((name) => isLastUse(module, name, parameter.node))
    )
      decline(`the type of ${parameter.name} is needed to infer a type parameter, or is all that uses an import`);
  }
  for (const { name, old: source } of slots) {
    const clash = source ? undefined : module.namesIn(node).find((other) => other.text === name);
    if (clash) decline(`${name} is already in use at ${module.place(clash)}`);
  }
}

function isLastUse(module: DeclaredFunction["module"], name: Node, parameter: Node): boolean {
  const binding = module.bindingOf(name);
  const others = binding?.uses.filter(
    (use) => !binding.declarations.includes(use) && use.above((node) => node === parameter) === undefined,
  );
  return binding !== undefined && (binding.declarations[0]?.isIn("type_parameter") || others?.length === 0);
}

function writeParameters(
  { changes }: Context,
  { module, node }: DeclaredFunction,
  old: Parameter[],
  slots: Slot[],
): void {
  const texts = slots.map((slot) => {
    const { old: source } = slot;
    if (source?.type && slot.type) changes.replace(module, source.type, slot.type);
    else if (source && slot.type)
      changes.insert(
        module,
        (source.node.get("pattern") ?? source.nameNode ?? source.node).end + (source.node.has("?") ? 1 : 0),
        `: ${slot.type}`,
      );
    const start = source ? changes.take(module, source.node) : slot.name + (slot.type ? `: ${slot.type}` : "");
    const equals = module.isPython && !(slot.type ?? source?.type) ? "=" : " = ";
    return slot.default === undefined ? start : start + equals + slot.default;
  });
  const keywordOnly = slots.findIndex((slot) => slot.keywordOnly && slot.kind === "plain");
  if (module.isPython && keywordOnly >= 0 && !slots.some(({ kind }) => kind === "rest"))
    texts.splice(keywordOnly, 0, "*");
  const slash = slots.findLastIndex((slot) => slot.positionalOnly);
  if (slash >= 0) texts.splice(slash + 1, 0, "/");
  if (old[0]?.kind === "marker" && old[0].node.text !== "*") texts.unshift(old[0].node.text);
  const list = node.get("parameters") ?? (node.get("parameter") as Node);
  changes.setList(
    module,
    list,
    old.map((parameter) => parameter.node),
    texts,
  );
}

/** An overload's parameters stand for the implementation's by their positions. */
function writeOverload(
  { changes }: Context,
  { module }: DeclaredFunction,
  overload: Node,
  old: Parameter[],
  slots: Slot[],
): void {
  const all = module.dialect.parametersOf(overload);
  const own = all.filter(({ kind }) => kind !== "marker");
  const counterpart = ({ old: source }: Slot): Parameter | undefined => source && own[old.indexOf(source)];
  for (const slot of slots) {
    const name = counterpart(slot)?.nameNode;
    const isRenamed =
      name && name.text === slot.old?.name && name.text !== slot.name && !own.some((other) => other.name === slot.name);
    for (const use of (isRenamed && module.bindingOf(name)?.uses) || []) changes.replace(module, use, slot.name);
  }
  if (slots.length === old.length && slots.every((slot, index) => slot.old === old[index])) return;
  const needed = slots.findLastIndex(
    (slot) => counterpart(slot) ?? ((!slot.old && !slot.optional) || slot.value !== undefined),
  );
  const firstGap = slots.findIndex((slot) => slot.old && !counterpart(slot));
  if ([...own, ...old].some(({ kind }) => kind === "rest") || (firstGap >= 0 && firstGap < needed))
    decline(`the overload at ${module.place(overload)} cannot take these parameters`);
  const texts = slots.slice(0, firstGap < 0 ? undefined : firstGap).map((slot) => {
    const source = counterpart(slot);
    if (source) return changes.take(module, source.node);
    return `${slot.name}${slot.optional ? "?" : ""}: ${slot.type ?? decline(`${slot.name} needs a type for the overloads`)}`;
  });
  const isOptional = (text: string): boolean => /^[\w$]+\?/.test(text);
  if (texts.some((text, index) => !isOptional(text) && texts.slice(0, index).some(isOptional)))
    decline(`the overload at ${module.place(overload)} would have a required parameter after an optional one`);
  const markers = all.filter(({ kind }) => kind === "marker").map(({ node }) => node.text);
  changes.setList(
    module,
    overload.get("parameters") as Node,
    all.map(({ node }) => node),
    [...markers, ...texts],
  );
}
