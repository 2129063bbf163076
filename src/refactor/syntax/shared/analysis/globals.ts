import { decline } from "../../../job.ts";
import type { Context } from "../context.ts";
import type { Module } from "../parsing/module.ts";
import type { Definition } from "./meaning.ts";

/** Refuses a script that would work differently with an `import` or an `export` in it. */
export function checkCanBeModule(context: Context, module: Module): void {
  const { path, root } = module;
  if (module.isPython || root.children.some((node) => node.is("import_statement", "export_statement"))) return;
  const isDeclared = module.isTypeScript || path.endsWith(".mjs") || isInModulePackage(context, path);
  if (/\.(cjs|d\.ts)$/.test(path) || (root.children.length > 0 && !isDeclared)) decline(`${path} is not an ES module`);
  for (const name of module.namesIn(root)) {
    const binding = module.bindingOf(name);
    if (binding?.scope === root && binding.declarations[0] === name) checkNoGlobalUse(context, { module, binding });
  }
}

export function isInModulePackage({ workspace }: Context, path: string): boolean {
  return /"type"\s*:\s*"module"/.test(workspace.textAbove(path, "package.json"));
}

/** The top level of a script that is no module is shared with every other such script. */
export function checkNoGlobalUse({ workspace }: Context, { module: home, binding: { name } }: Definition): void {
  for (const path of workspace.relativesOf(home.path)) {
    if (path === home.path || !workspace.text(path).includes(name)) continue;
    const module = workspace.module(path);
    const use = module.occurrences(name).find((node) => module.dialect.isName(node) && !module.bindingOf(node));
    if (use) decline(`${module.place(use)} may use ${name} as a global`);
  }
}
