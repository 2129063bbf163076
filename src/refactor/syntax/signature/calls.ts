// Makes a call fit a function's new parameters.
import type { Parameter as Wanted } from "../../../protocol/refactor-methods.ts";
import { decline } from "../../job.ts";
import { type Call, takersOf } from "../shared/analysis/arguments.ts";
import { commute, isInert } from "../shared/analysis/effects.ts";
import type { Context } from "../shared/context.ts";
import type { Argument, Parameter } from "../shared/parsing/dialect.ts";
import type { Module } from "../shared/parsing/module.ts";
import type { Node } from "../shared/parsing/tree.ts";

/** A parameter of the new list. */
export interface Slot extends Wanted, Pick<Parameter, "kind" | "optional" | "keywordOnly" | "positionalOnly"> {
  old?: Parameter;
}

/** An argument of the new call: one of the old call's, or a new parameter's value. */
interface Item {
  slot?: Slot;
  argument?: Argument;
  byKeyword?: boolean;
}

const PYTHON_BUILTINS =
  /^(abs|bool|bytes|dict|float|frozenset|int|len|list|max|min|object|print|range|set|str|tuple|type)$/;

export function rewriteCall(context: Context, site: Call, old: Parameter[], slots: Slot[]): void {
  const { module, args, call, list } = site;
  const takers = takersOf(site, old);
  const slotOf = (argument: Argument): Slot | undefined =>
    slots.find((slot) => slot.old && slot.old === takers.get(argument));
  const where = `the call at ${module.place(call)}`;
  const isDropped = (argument: Argument): boolean =>
    !slotOf(argument) && (takers.get(argument) !== undefined || !hasSpread);
  const hasSpread = args.some(({ spread }) => spread);
  for (const argument of args) {
    if (isDropped(argument) && !isInert(module, argument.value))
      decline(`${where} would no longer evaluate ${argument.value.text}`);
    if (
      takers.get(argument)?.kind === "keywordRest" &&
      slots.some(({ name, kind }) => name === argument.keyword && kind === "plain")
    )
      decline(`${where} passes ${argument.keyword} already`);
  }
  const added = slots.filter(({ value }) => value !== undefined);
  for (const { value } of added) checkVisible(context, module, call, value ?? "");

  const kept = args
    .filter((argument) => !isDropped(argument))
    .map((argument) => ({ argument, slot: slotOf(argument), byKeyword: argument.keyword !== undefined }));
  const items = hasSpread
    ? aroundSpread(site, old, slots, kept)
    : arranged(site, slots, [...kept, ...added.map((slot) => ({ slot }))]);
  const isSame = ({ argument, slot, byKeyword }: Item, index: number): boolean =>
    argument !== undefined &&
    argument === args[index] &&
    (byKeyword ? slot?.kind !== "plain" || slot.name === argument.keyword : !argument.keyword);
  if (items.length === args.length && items.every(isSame)) return;
  const texts = items.map(({ argument, slot, byKeyword }) => {
    if (argument && slot?.kind !== "plain") return context.changes.take(module, argument.node);
    const value = argument ? context.changes.take(module, argument.value) : (slot?.value ?? "undefined");
    return byKeyword ? `${slot?.name}=${argument?.value.is("named_expression") ? `(${value})` : value}` : value;
  });
  for (const { node } of args) context.changes.take(module, node);
  context.changes.setList(
    module,
    list,
    args.map(({ node }) => node),
    texts,
  );
}

/** Puts the arguments in the order of the new parameters. Python names those for which that would not do. */
function arranged({ module, call }: Call, slots: Slot[], items: Item[]): Item[] {
  const result: Item[] = [];
  for (const slot of slots) {
    const own = items.filter((item) => item.slot === slot);
    const isByName = module.isPython && (slot.keywordOnly || own.some(({ byKeyword }) => byKeyword));
    if (module.isPython && slot.kind !== "rest" && (isByName || own.length === 0)) break;
    const placed = own.length > 0 || slot.kind === "rest" ? own : [{ slot }];
    const overtaken = items.filter((item) => !result.includes(item) && !own.includes(item));
    const clash = own.find(({ argument }) =>
      overtaken.some(
        (other) =>
          argument &&
          other.argument &&
          other.argument.node.start < argument.node.start &&
          !commute(module, other.argument.value, argument.value),
      ),
    );
    if (clash && module.isPython) break;
    if (clash)
      decline(`the call at ${module.place(call)} would evaluate ${clash.argument?.value.text} earlier than it does`);
    result.push(...placed);
  }
  const left = items.filter((item) => !result.includes(item));
  const stuck = left.find(({ slot }) => slot?.kind === "rest" || slot?.positionalOnly);
  if (stuck) decline(`the call at ${module.place(call)} cannot pass ${stuck.slot?.name} in its new place`);
  while (result.length > 0 && !items.includes(result.at(-1) as Item)) result.pop();
  return [...result, ...left.map((item) => ({ ...item, byKeyword: true }))];
}

/** What a spread holds is not known, so only the parameters before it may change. */
function aroundSpread(site: Call, old: Parameter[], slots: Slot[], items: Item[]): Item[] {
  const { module, args, call } = site;
  const known = args.findIndex(({ spread, keyword }) => spread || keyword);
  const open = old.filter(({ kind }) => kind !== "marker").slice(known);
  const tail = slots.slice(slots.length - open.length);
  const head = slots.slice(0, slots.length - open.length);
  const hasKeywords = args.some(({ node }) => node.is("dictionary_splat"));
  const isKept = (slot: Slot, index: number): boolean =>
    slot.old === open[index] && (!hasKeywords || slot.name === slot.old?.name);
  const fills = head.every((slot) => slot.value !== undefined || items.some((item) => item.slot === slot));
  const hasRest = open.length > 0 || head.length === known;
  if (
    tail.length < open.length ||
    !tail.every(isKept) ||
    !fills ||
    !hasRest ||
    old.some(({ kind }, index) => kind !== "plain" && kind !== "marker" && index < known)
  )
    decline(`the call at ${module.place(call)} spreads its arguments`);
  const before = items.filter(({ slot }) => slot && head.includes(slot));
  const ordered = arranged(site, head, [
    ...before,
    ...head.filter(({ value }) => value !== undefined).map((slot) => ({ slot })),
  ]);
  if (ordered.some(({ byKeyword }) => byKeyword)) decline(`the call at ${module.place(call)} spreads its arguments`);
  return [...ordered, ...items.filter((item) => !before.includes(item))];
}

/** Refuses a `value` that is not one expression whose names exist at `place`, or are among the `given` ones. */
export function checkVisible(
  { workspace, resolver }: Context,
  module: Module,
  place: Node,
  value: string,
  given: string[] = [],
): void {
  const parsed = workspace.parse(module.path, `_(0, ${value})`);
  const [callee] = parsed?.occurrences("_") ?? [];
  if (!parsed || !callee || parsed.root.children.length > 1 || parsed.dialect.callOf(callee)?.args.length !== 2)
    decline(`${value} is not one expression`);
  for (const name of parsed.namesIn(parsed.root).filter((name) => name !== callee && !parsed.bindingOf(name))) {
    const isBuiltIn = module.isPython ? PYTHON_BUILTINS.test(name.text) : name.text in globalThis;
    if (
      !isBuiltIn &&
      !given.includes(name.text) &&
      !module.lookUp(name.text, place) &&
      !resolver.starredName(module, name.text)
    )
      decline(`${name.text} is not defined at ${module.place(place)}`);
  }
}
