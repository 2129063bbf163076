// Python's `from x import *` and a script's `export * from`, which carry names that they do not spell.

import { decline } from "../../../job.ts";
import type { Context } from "../context.ts";
import type { Binding, Module } from "../parsing/module.ts";
import { bindingIn, type Definition } from "./meaning.ts";
import { isExported } from "./references.ts";

/** Read from the text, so that a file which turns out not to matter need not be one that the parser can read. */
const STARS = {
  python: /\bfrom[\s\\]*([\p{ID_Continue}.]+?)[\s\\]*import[\s\\]*\*/gu,
  script: /\bexport\s*(?:type\s*)?\*\s*(?:as\s+\S+\s+)?from\s*["']([^"']+)/g,
};

/**
 * The files that get the names of `home` through a star, directly or by way of others. With `word`, also by way of a
 * file that spells it, and so may pass it on.
 */
export function starImportersOf({ workspace }: Context, home: Module, word?: string): string[] {
  const paths = workspace.relativesOf(home.path);
  const stars = paths.flatMap((path) =>
    Array.from(workspace.text(path).matchAll(STARS[home.dialect.name]), ([, source = ""]) => ({
      path,
      target: workspace.resolve(source, path)[0],
    })),
  );
  const sources = new Set([home.path, ...paths.filter((path) => word && workspace.text(path).includes(word))]);
  const importers = new Set<string>();
  // A set's iteration takes in what is added on the way.
  for (const source of sources) {
    for (const { path } of stars.filter(({ path, target }) => target === source && path !== home.path)) {
      sources.add(path);
      importers.add(path);
    }
  }
  return [...importers];
}

/** The modules in which a star gives the definition's name that meaning. */
export function starUsersOf(context: Context, definition: Definition): Module[] {
  const { module: home, binding } = definition;
  if (binding.scope !== home.root || !isExported(definition)) return [];
  return starImportersOf(context, home, binding.name)
    .map((path) => context.workspace.module(path))
    .filter((module) => bindingIn(context.resolver.exported(module, binding.name)) === binding);
}

/** Refuses to have a star bring `name` to a module where that means anything but `binding`. */
export function checkFreeForStar({ resolver }: Context, module: Module, name: string, binding?: Binding): void {
  const offered = resolver.exported(module, name);
  const isBuiltIn = (): boolean =>
    module.isPython && module.occurrences(name).some((node) => module.dialect.isName(node) && !module.bindingOf(node));
  if (offered ? !binding || bindingIn(offered) !== binding : isBuiltIn())
    decline(`${name} is already in use in ${module.path}, which imports with a star`);
}
