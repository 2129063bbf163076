import { decline, type JobOf } from "../../job.ts";
import type { Context } from "../shared/context.ts";
import type { Binding } from "../shared/parsing/module.ts";
import { dependsOnCaller, hasOwnThis } from "../shared/parsing/script.ts";
import { holds } from "../shared/parsing/tree.ts";
import { checkMovable } from "./script.ts";
import { copyingHazard, select } from "./selection.ts";

/** Refuses lines that a language server would extract with a change in behaviour. */
export function vetExtraction(context: Context, job: JobOf<"extractFunction">): void {
  const selection = select(context, job);
  const isTied = selection.statements.some((statement) =>
    statement.walk(hasOwnThis).some((node) => dependsOnCaller(node) && !node.is("this")),
  );
  if (!context.module.isPython) checkMovable(selection);
  const { module, shared, awaits } = selection;
  // An async function waits for a promise that it returns, so an assigned variable could come back unwrapped.
  const isAssigned = (binding: Binding): boolean =>
    binding.scope !== module.root &&
    module.writesOf(binding).some((write) => holds(selection, write) && !binding.declarations.includes(write));
  if (awaits && shared.some(isAssigned)) decline("the lines both wait and assign a variable of their function");
  const hazard = copyingHazard(selection) ?? (isTied ? "the lines use super or arguments" : undefined);
  if (hazard) decline(hazard);
}
