// Whether a moved symbol, and all that it needs, would still be ready when it is first used.
import { decline } from "../../job.ts";
import {
  checkNewlyLoaded,
  hasLoadEffects,
  loadEffectsOf,
  loadedWith,
  loadTimeNodes,
  MEMBERS,
  runsCode,
  withPackages,
} from "../shared/analysis/loading.ts";
import { bindingIn } from "../shared/analysis/meaning.ts";
import type { Context } from "../shared/context.ts";
import type { Import } from "../shared/parsing/dialect.ts";
import type { Binding, Module } from "../shared/parsing/module.ts";
import { FUNCTION_DECLARATIONS } from "../shared/parsing/script.ts";
import type { Node } from "../shared/parsing/tree.ts";

import type { Move } from "./symbol.ts";

/** A circle of imports is harmless only if nothing in it is used while it loads. */
export function checkLoadOrder(context: Context, move: Move, needed: string[], users: Module[]): void {
  const { workspace, resolver } = context;
  const { module: home, binding, to, statements, references } = move;
  const early = loadTimeNodes(home, statements);
  const isOwn = (node: Node): boolean => {
    const other = home.dialect.isName(node) ? home.bindingOf(node) : undefined;
    return other?.scope === home.root && other !== binding && home.importsOf(other).length === 0;
  };
  if (early.some(runsCode) && early.some(isOwn))
    decline(`${binding.name} runs code of ${home.path} as it loads, and would do so at another time`);
  if (early.some(runsCode) && users.length === 0 && !references.some(({ module }) => module === to))
    decline(`${binding.name} runs code as it loads, and nothing would load it`);
  const effects = loadEffectsOf(home);
  const setup = effects.find(({ end }) => end <= (statements[0]?.start ?? 0));
  if (setup && early.some((node) => runsCode(node) || node.is(...MEMBERS)))
    decline(`${binding.name} would be worked out without what ${home.place(setup)} does first`);
  const changing = early.filter(isOwn).find((node) => {
    const other = home.bindingOf(node) as Binding;
    return (
      home.isReassigned(other) ||
      (effects.length > 0 && other.declarations.some((name) => name.isIn("variable_declarator", "assignment")))
    );
  });
  if (changing) decline(`${binding.name} reads ${changing.text} as it loads, and would do so at another time`);
  const isHoisted = binding.declarations.every((node) => node.isIn(...FUNCTION_DECLARATIONS));
  if (
    (!isHoisted &&
      references.some(({ module, role, node }) => module === to && role === "use" && to.runnerOf(node) === to.root)) ||
    (!isHoisted &&
      references.some(({ module }) => module === to) &&
      loadTimeNodes(to).some(runsCode) &&
      callsOwnCode(to))
  )
    decline(`${to.path} may use ${binding.name} as it loads, before it would be defined`);

  const dropped = new Set(references.filter(({ module }) => module === to).map(({ entry }) => entry));
  const skips = (entry: Import): boolean => dropped.has(entry) && !hasLoadEffects(home);
  if (needed.length > 0 && loadedWith(workspace, needed, skips).has(to.path) && !isHarmless([home, to]))
    decline(`${to.path} would import itself in a circle`);
  for (const user of users) {
    const loaded = loadedWith(workspace, [...withPackages(workspace, to.path, user.path), ...needed], skips);
    // A circle that the user was part of by way of the home is no new one.
    const isOld =
      user !== home &&
      !loadedWith(workspace, [to.path], skips).has(user.path) &&
      loadedWith(workspace, [home.path]).has(user.path) &&
      !needed.includes(home.path);
    if (loaded.has(user.path) && !isOld && !isHarmless([user, to]))
      decline(`${user.path} and ${to.path} would import each other`);
  }

  if (to.root.children.length > 0) checkNewlyLoaded(context, to, needed);
  const gained = withPackages(workspace, to.path, home.path).filter((path) => workspace.exists(path));
  for (const user of users) checkNewlyLoaded(context, user, gained);

  function isHarmless(modules: Module[]): boolean {
    const usesImportEarly = (module: Module): boolean =>
      loadTimeNodes(module).some((node) => {
        if (!module.dialect.isName(node) || module.dialect.isWrite(node) || node.isIn("export_specifier")) return false;
        const meaning = resolver.meaningOf(module, node);
        const origin = meaning && ("binding" in meaning ? meaning.module : meaning.file);
        const loaded = origin && origin !== module ? loadedWith(workspace, [origin.path]) : undefined;
        return [home, ...modules].some(({ path }) => loaded?.has(path)) || bindingIn(meaning) === binding;
      });
    return !home.isPython && isHoisted && !modules.some((module) => usesImportEarly(module) || callsOwnCode(module));
  }
}

function callsOwnCode(module: Module): boolean {
  const early = loadTimeNodes(module)
    .filter(runsCode)
    .flatMap((call) => module.namesIn(call));
  return early.some((name) => {
    const binding = module.bindingOf(name);
    return binding?.scope === module.root && module.importsOf(binding).length === 0;
  });
}
