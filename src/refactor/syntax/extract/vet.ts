import { decline, type JobOf } from "../../job.ts";
import type { Context } from "../shared/context.ts";
import { Changes } from "../shared/editing/changes.ts";
import { statementAt } from "../shared/editing/style.ts";
import type { Binding } from "../shared/parsing/module.ts";
import { dependsOnCaller, hasOwnThis, isStrictAt } from "../shared/parsing/script.ts";
import { holds, type Node } from "../shared/parsing/tree.ts";
import { extractPython } from "./python.ts";
import { checkMovable } from "./script.ts";
import { copyingHazard, type Selection, select } from "./selection.ts";

/** Refuses lines that a language server would extract with a change in behaviour. */
export function vetExtraction(context: Context, job: JobOf<"extractFunction">): void {
  if (context.module.isPython) {
    extractPython({ ...context, changes: new Changes() }, job);
    return;
  }
  const selection = select(context, job);
  const { shared, awaits } = selection;
  checkMovable(selection);
  // An async function waits for a promise that it returns, so an assigned variable could come back unwrapped.
  if (awaits && shared.some((binding) => assignmentsTo(selection, binding).length > 0))
    decline("the lines both wait and assign a variable of their function");
  const hazard = copyingHazard(selection) ?? scriptHazard(selection);
  if (hazard) decline(hazard);
}

/** What TypeScript's own extraction overlooks. */
function scriptHazard(selection: Selection): string | undefined {
  const { module, statements, first, shared, ownNodes, awaits } = selection;
  const tied = statements.flatMap((statement) => statement.walk(hasOwnThis).filter(dependsOnCaller));
  if (tied.some((node) => !node.is("this"))) return "the lines use super or arguments";
  const assignments = shared.flatMap((binding) => assignmentsTo(selection, binding));
  const overlooked = assignments.find(
    (name) => !name.isIn("assignment_expression", "augmented_assignment_expression", "update_expression"),
  );
  if (overlooked) return `it would lose what ${module.place(overlooked)} assigns to ${overlooked.text}`;
  const isInOwnValue = ({ uses, declarations: [name] }: Binding): boolean =>
    !!name?.isIn("variable_declarator") &&
    holds(selection, name) &&
    uses.some((use) => use !== name && holds(name.parent ?? name, use));
  const recursive = shared.find(isInOwnValue);
  if (recursive) return `it would read ${recursive.name} before that has its value`;
  if (awaits && !ownNodes.some((node) => node.is("await_expression"))) return "it would not wait for the loop";
  if (assignments.length > 0 && statementAt(module, first, "(") !== "(")
    return "its call could run on from the statement above, which has no semicolon";
  if (module.isTypeScript) return undefined;
  const usesPrivate = statements.some((statement) =>
    statement.walk().some((node) => node.is("private_property_identifier")),
  );
  if (tied.length > 0 || usesPrivate) return "in JavaScript it mistakes lines that use this or a private member";
  return isStrictAt(first) === isStrictAt(module.root) ? undefined : "the lines would leave strict mode";
}

/** Where the lines assign a variable of the function around them. */
function assignmentsTo(selection: Selection, binding: Binding): Node[] {
  const { module } = selection;
  const writes = binding.scope === module.root ? [] : module.writesOf(binding);
  return writes.filter((write) => holds(selection, write) && !binding.declarations.includes(write));
}
