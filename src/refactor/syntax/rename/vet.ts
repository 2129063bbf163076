import { decline, type JobOf } from "../../job.ts";
import { BUILT_IN_METHODS, checkNoComponentUse } from "../shared/analysis/hidden-uses.ts";
import { isExported } from "../shared/analysis/references.ts";
import { type Context, checkNewName } from "../shared/context.ts";
import { respelt } from "../shared/editing/style.ts";
import type { Module } from "../shared/parsing/module.ts";
import { holds, type Node } from "../shared/parsing/tree.ts";
import { aliasAt, checkRenamable, checkSameKind, checkStars, rename } from "./rename.ts";

/** Refuses a rename that a language server would make with a change in behaviour, and marks the uses that it must find. */
export function vetRename(context: Context, job: JobOf<"rename">): void {
  const { module: here, resolver, changes } = context;
  const node = here.occurrences(job.symbol).find((name) => holds(name, { start: job.at, end: job.at }));
  const alias = node && aliasAt(here, node);
  const meaning = alias ? { module: here, binding: alias } : node && resolver.meaningOf(here, node);
  if (!node || !meaning || !("binding" in meaning) || meaning.binding.scope.is("class_definition")) {
    checkSameKind(job.symbol, job.name);
    if (here.isPython) vetPythonMember(context, job);
    else checkNoComponentUse(context, here, job.symbol);
    return;
  }
  // Python's servers look for no clash, and in no string.
  if (here.isPython) {
    rename(context, job);
    return;
  }
  const { module, binding } = meaning;
  checkRenamable(meaning, job.name);
  if (!alias && isExported(meaning)) {
    checkNoComponentUse(context, module, job.symbol);
    checkStars(context, meaning, job.name);
  }
  const uses = binding.uses.filter((use) => use.is("type_identifier") === node.is("type_identifier"));
  for (const use of uses) changes.replace(module, use, respelt(module, use, job.name));
}

/** A server skips `x.name` where it does not know the type of `x`. With one such member in the project, each is a use. */
function vetPythonMember({ workspace, module: home, changes }: Context, { symbol, name }: JobOf<"rename">): void {
  checkNewName(home, name);
  const modules = workspace
    .relativesOf(home.path)
    .filter((path) => workspace.text(path).includes(symbol))
    .map((path) => workspace.module(path));
  const owners = new Set<Node>();
  for (const module of modules) {
    const classes = classesDeclaring(module, symbol);
    const clash = classesDeclaring(module, name).find((owner) => classes.includes(owner));
    if (clash) decline(`${name} is already in use in the class at ${module.place(clash)}`);
    for (const owner of classes) owners.add(owner);
  }
  if (owners.size !== 1 || BUILT_IN_METHODS.has(symbol)) return;
  for (const module of modules)
    for (const use of module.occurrences(symbol)) if (module.dialect.objectOf(use)) changes.require(module, use);
}

function classesDeclaring(module: Module, member: string): Node[] {
  const declares = (node: Node): boolean =>
    module.bindingOf(node)?.scope.is("class_definition") ||
    (module.dialect.objectOf(node)?.text === "self" && !!node.parent?.fills("left", "assignment"));
  return module
    .occurrences(member)
    .filter(declares)
    .flatMap((node) => node.above((above) => above.is("class_definition")) ?? []);
}
