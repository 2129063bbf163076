// Python's `from x import *` and a script's `export * from`, which carry names that they do not spell.
import { decline } from "../../../job.ts";
import type { Context } from "../context.ts";
import type { Binding, Module } from "../parsing/module.ts";
import { bindingIn } from "./meaning.ts";

/** The other modules in the language of `home` that may have a star. */
export function modulesWithStars({ workspace }: Context, home: Module): Module[] {
  const star = home.isPython ? /import *\*/ : /export *\*(?! *as)/;
  const paths = workspace
    .relativesOf(home.path)
    .filter((path) => path !== home.path && star.test(workspace.text(path)));
  return paths.map((path) => workspace.module(path));
}

/** The modules that get the names of `home` through a star, directly or by way of others. */
export function starImportersOf(context: Context, home: Module): Module[] {
  const candidates = modulesWithStars(context, home);
  const found = new Set([home]);
  for (const target of found) {
    for (const module of candidates) {
      const stars = module.imports.filter(({ name }) => name === "*");
      if (stars.some(({ source }) => context.workspace.resolve(source, module.path)[0] === target.path))
        found.add(module);
    }
  }
  return [...found].slice(1);
}

/** Refuses to have a star bring `name` to a module where that means anything but `binding`. */
export function checkFreeForStar({ resolver }: Context, module: Module, name: string, binding?: Binding): void {
  const offered = resolver.exported(module, name);
  const isBuiltIn = (): boolean =>
    module.isPython && module.occurrences(name).some((node) => module.dialect.isName(node) && !module.bindingOf(node));
  if (offered ? !binding || bindingIn(offered) !== binding : isBuiltIn())
    decline(`${name} is already in use in ${module.path}, which imports with a star`);
}
