import { decline } from "../../../job.ts";
import type { Argument, Parameter } from "../parsing/dialect.ts";
import type { Module } from "../parsing/module.ts";
import type { Node } from "../parsing/tree.ts";
import type { Reference } from "./references.ts";

export interface Call {
  module: Module;
  reference: Reference;
  call: Node;
  list: Node;
  args: Argument[];
}

/** The calls among `references`, inner ones before those that hold them. */
export function callsAmong(references: Reference[]): Call[] {
  const calls = references.flatMap((reference) => {
    const found = reference.role === "use" ? reference.module.dialect.callOf(reference.expression) : undefined;
    return found ? [{ ...found, module: reference.module, reference }] : [];
  });
  return calls.sort((a, b) => a.call.end - b.call.end);
}

/** The parameter that takes each argument. Nothing takes an extra one, or one that is spread. */
export function takersOf({ module, args, call }: Call, parameters: Parameter[]): Map<Argument, Parameter | undefined> {
  const positional = parameters.filter(({ kind, keywordOnly }) => kind === "plain" && !keywordOnly);
  const restOf = (wanted: Parameter["kind"]): Parameter | undefined => parameters.find(({ kind }) => kind === wanted);
  const takers = new Map<Argument, Parameter | undefined>();
  for (const [index, argument] of args.entries()) {
    const { keyword, spread } = argument;
    const named = parameters.find(
      ({ name, kind, positionalOnly }) => name === keyword && kind === "plain" && !positionalOnly,
    );
    const isBehindSpread = args.slice(0, index).some((earlier) => earlier.spread);
    const taker = keyword
      ? (named ?? restOf("keywordRest"))
      : spread || isBehindSpread
        ? undefined
        : (positional[index] ?? restOf("rest"));
    const isTwice = taker?.kind === "plain" && [...takers.values()].includes(taker);
    if (module.isPython && (isTwice || (!taker && !spread && !isBehindSpread)))
      decline(`the call at ${module.place(call)} does not fit the parameters`);
    takers.set(argument, taker);
  }
  return takers;
}
