import { decline } from "../../job.ts";
import { isIdentifier } from "../../layout.ts";
import type { Definition, Resolver } from "./analysis/meaning.ts";
import type { Changes } from "./editing/changes.ts";
import type { Module } from "./parsing/module.ts";
import type { Node } from "./parsing/tree.ts";
import type { Workspace } from "./parsing/workspace.ts";

/** What every refactoring works with. */
export interface Context {
  workspace: Workspace;
  resolver: Resolver;
  changes: Changes;
  /** The file that the job names. */
  module: Module;
  /** The files that the index knows to import it. */
  importers: readonly string[];
  /** No type check will follow, so an edit must be one that cannot change any type. */
  guardsTypes: boolean;
}

/** The declaration behind the name at `at`, in whichever file that is. */
export function definitionAt(
  { module, resolver }: Context,
  { at, symbol }: { at: number; symbol: string },
): Definition {
  const meaning = resolver.meaningOf(module, module.nameAt(at, symbol));
  const isMember = !meaning || ("binding" in meaning && meaning.binding.scope.is("class_definition"));
  if (isMember) decline(`${symbol} is a member or a global, and finding its uses needs types`);
  if (!("binding" in meaning)) decline(`${symbol} is a module`);
  if (meaning.module.importsOf(meaning.binding).length > 0)
    decline(`${symbol} comes from an import that cannot be followed`);
  return meaning;
}

export function checkNewName({ dialect, isPython }: Module, name: string): void {
  if (!isIdentifier(name) || dialect.reserved.has(name) || name.startsWith("#") || (isPython && name.includes("$")))
    decline(`${name} is not a valid name`);
}

export function checkNoReflection(module: Module, ...nodes: Node[]): void {
  const found = nodes.flatMap((node) => node.walk()).find(module.dialect.isReflection);
  if (found) decline(`${module.place(found)} can reach variables by their names`);
}
