import { decline, type JobOf } from "../../job.ts";
import { applyEdits, indentAt, indentUnitOf, lineStartAt, startsLine } from "../../layout.ts";
import { assigns, isAssignedBefore, isRead, isUnbinding } from "../shared/analysis/python-flow.ts";
import type { Context } from "../shared/context.ts";
import { reindented, withComments } from "../shared/editing/changes.ts";
import { type Binding, isLoop } from "../shared/parsing/module.ts";
import { isDocstring, readsStack } from "../shared/parsing/python.ts";
import { holds, type Node } from "../shared/parsing/tree.ts";
import { copyingHazard, type Selection, select } from "./selection.ts";

/** Makes a function at the top level, which takes the variables that the lines read and returns those they assign. */
export function extractPython(context: Context, job: JobOf<"extractFunction">): void {
  const { module, changes } = context;
  const selection = select(context, job);
  const { first, statements, returns, awaits, written: span } = selection;
  checkMovable(selection);
  const hazard = copyingHazard(selection);
  if (hazard) decline(hazard);

  const isWritten = (binding: Binding): boolean => module.writesOf(binding).some((write) => holds(selection, write));
  const locals = selection.shared.filter(({ scope }) => scope !== module.root);
  const leaves = returns || statements.some(module.dialect.alwaysLeaves);
  const outputs = locals.filter((binding) => isWritten(binding) && isReadLater(selection, binding, leaves));
  if (leaves && outputs[0]) decline(`${outputs[0].name} is read after the lines have left the function`);
  const inputs = locals.filter((binding) => isInput(selection, binding, outputs.includes(binding)));
  for (const binding of inputs) checkHasValue(selection, binding);
  for (const binding of ownLocals(selection).filter((binding) => !locals.includes(binding))) {
    if (first.pathTo(selection.owner).slice(1).some(isLoop) && isInput(selection, binding, false))
      decline(`${binding.name} keeps its value from one round of the loop to the next`);
  }
  const globals = new Set(
    module
      .namesIn(...statements)
      .flatMap((name) => module.bindingOf(name) ?? [])
      .filter((binding) => binding.scope === module.root && isWritten(binding)),
  );

  const unit = indentUnitOf(module.text, module.dialect.indent);
  const names = (bindings: Iterable<Binding>): string => [...bindings].map(({ name }) => name).join(", ");
  const body = [
    ...(globals.size > 0 ? [`global ${names(globals)}`] : []),
    applyEdits(module.text, reindented(module, span, indentAt(module.text, first.start), unit), span),
    ...(outputs.length > 0 ? [`return ${names(outputs)}`] : []),
  ];
  const signature = `${job.name}(${names(inputs)})`;
  const definition = `${awaits ? "async " : ""}def ${signature}:\n${body.map((line) => unit + line).join("\n")}\n\n\n`;
  const top = module.statementOf(first);
  changes.insert(
    module,
    lineStartAt(module.text, top === first ? span.start : withComments(module, top).start),
    definition,
  );
  const receiver = returns ? "return " : outputs.length > 0 ? `${names(outputs)} = ` : "";
  changes.replace(module, span, `${receiver}${awaits ? "await " : ""}${signature}`);
}

function checkMovable({ module, statements, first, owner, ownNodes, returns }: Selection): void {
  const isAsyncGenerator = owner.has("async") && owner.walk().some((node) => node.is("yield"));
  if (returns && isAsyncGenerator) decline("an async generator cannot return a call's result");
  const around = first
    .pathTo(undefined)
    .slice(1)
    .find((node) => node.is("class_definition", "function_definition"));
  if (around?.is("class_definition")) decline("the lines are part of a class body");
  if (isDocstring(first)) decline("the lines start with a docstring");
  if (!startsLine(module.text, first.start)) decline("the lines start in the middle of a statement");
  const isInClass = first.above((node) => node.is("class_definition")) !== undefined;
  for (const node of statements.flatMap((statement) => statement.walk())) {
    const isMangled = isInClass && node.is("identifier") && /^__(?!.*__$)|^__class__$/.test(node.text);
    if (isMangled || (node.is("call") && /^super\(\s*\)$/.test(node.text)))
      decline(`${module.place(node)} works only inside its class`);
    if (node.is("nonlocal_statement", "wildcard_import", "future_import_statement") || readsStack(node))
      decline(`${module.place(node)} works only in its own scope`);
  }
  for (const node of ownNodes) {
    const isAnnotated = owner === module.root && node.fills("type", "assignment");
    if (node.is("global_statement") || isAnnotated) decline(`${module.place(node)} works only in its own scope`);
  }
  if (first.pathTo(undefined).some((node) => node.get("type_parameters"))) decline("the lines may use type parameters");
}

function ownLocals({ module, statements, owner }: Selection): Binding[] {
  const bindings = new Set(module.namesIn(...statements).flatMap((name) => module.bindingOf(name) ?? []));
  return [...bindings].filter(({ scope }) => scope === owner && owner !== module.root);
}

function isInput(selection: Selection, binding: Binding, isOutput: boolean): boolean {
  const { module, statements, start } = selection;
  const reads = binding.uses.filter(
    (use) => holds(selection, use) && isRead(module, use) && !(isUnbinding(use) && use.isIn("as_pattern_target")),
  );
  if (reads.some((read) => !isAssignedBefore(module, read, binding, start))) return true;
  return isOutput && !statements.some((statement) => assigns(module, statement, binding));
}

function isReadLater(selection: Selection, binding: Binding, leaves: boolean): boolean {
  const { module, first, owner, end } = selection;
  const around = first.pathTo(owner).slice(1);
  if (leaves)
    return around.some(
      (node) => node.is("try_statement") && binding.uses.some((use) => use.start >= end && holds(node, use)),
    );
  const loop = around.findLast(isLoop);
  return binding.uses.some((use) => {
    if (!isRead(module, use)) return false;
    if (use.start >= end) return module.isCaptured(use, binding) || !isAssignedBefore(module, use, binding, end);
    if (!loop || !holds(loop, use)) return false;
    const repeating = around.find((node) => isLoop(node) && holds(node, use)) ?? loop;
    return !isAssignedBefore(module, use, binding, repeating.start);
  });
}

/** Passing a variable that has no value raises, where the lines themselves might never have read it. */
function checkHasValue(selection: Selection, binding: Binding): void {
  const { module, first } = selection;
  const handler = (use: Node): boolean => holds(use.above((node) => node.is("except_clause")) ?? use, selection);
  const mayBeDeleted = binding.uses.some((use) => isUnbinding(use) && !(use.isIn("as_pattern_target") && handler(use)));
  if (mayBeDeleted || !isAssignedBefore(module, first, binding, 0))
    decline(`${binding.name} may have no value when the lines start`);
}
