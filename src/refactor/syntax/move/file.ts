import { posix } from "node:path";
import { foldersAbove } from "../../../source/relations/project.ts";
import { decline, type JobOf } from "../../job.ts";
import { literalPattern } from "../../layout.ts";
import { isInModulePackage } from "../shared/analysis/globals.ts";
import { dottedStrings, possibleImporters } from "../shared/analysis/importers.ts";
import { checkNewlyLoaded, loadedWith, withPackages } from "../shared/analysis/loading.ts";
import { fileIn } from "../shared/analysis/meaning.ts";
import type { Context } from "../shared/context.ts";
import { ImportEdits } from "../shared/editing/import-edits.ts";
import { isRelative, relativePath, specifierFor } from "../shared/editing/specifiers.ts";
import type { Import } from "../shared/parsing/dialect.ts";
import type { Module } from "../shared/parsing/module.ts";
import type { Node } from "../shared/parsing/tree.ts";

export function moveFile(context: Context, job: JobOf<"moveFile">): void {
  const { workspace, module: home, changes } = context;
  checkMovable(context, job);
  for (const entry of new Map(home.imports.map((entry) => [entry.sourceNode, entry])).values()) {
    const [path] = workspace.resolve(entry.source, home.path);
    const isSelf = path === home.path;
    if (isSelf && home.isPython) decline(`${home.path} imports itself`);
    const staysRight = isRelative(entry.source)
      ? posix.dirname(job.to) === posix.dirname(home.path)
      : workspace.resolve(entry.source, job.to)[0] === path;
    if (staysRight && !isSelf) continue;
    if (home.isPython) {
      if (!path || (entry.name === undefined && !entry.item.get("alias")))
        decline(`${entry.source} cannot be imported from ${job.to}`);
      changes.replace(home, entry.sourceNode, specifierFor(workspace, job.to, path, entry.source));
    } else if (isSelf || !isRelative(entry.source))
      setSource(context, home, entry, specifierFor(workspace, job.to, isSelf || !path ? job.to : path, entry.source));
    else setSource(context, home, entry, relativePath(job.to, `${home.path}/../${entry.source}`));
  }
  const importers = possibleImporters(context, home.path).filter((module) => module !== home);
  for (const module of importers) (home.isPython ? mendPython : mendScript)(context, module, job.to);
  for (const module of [home, ...importers]) mendReferencePaths(context, module, job.to);
  changes.move(home, job.to);
}

/** Refuses a move after which a path that is not an import would lead elsewhere. */
function checkMovable(context: Context, { to }: JobOf<"moveFile">): void {
  const { workspace, module: home } = context;
  const kindOf = (path: string): string => posix.extname(path).replace(/x$/, "");
  if (kindOf(to) !== kindOf(home.path)) decline(`${to} is another kind of file than ${home.path}`);
  if ([home.path, to].some((path) => posix.basename(path) === "__init__.py"))
    decline("moving an __init__.py changes a package");
  const changesFolder = posix.dirname(to) !== posix.dirname(home.path);
  const ownPlace =
    /\b(__file__|__package__|__dirname|__filename|import\.meta\.(url|dirname|filename|glob|resolve))\b|\b(import|require)\(\s*(`\.[^`]*\$\{|["']\.[^"']*["']\s*\+)/.exec(
      home.text,
    );
  if (changesFolder && ownPlace)
    decline(`${home.place({ start: ownPlace.index, end: 0 })} finds files by the place of its own`);
  const stem = posix.parse(home.path).name;
  const component = workspace.componentsBeside(home.path).find((path) => workspace.text(path).includes(`/${stem}`));
  if (component) decline(`${component} may import it, and cannot be analysed`);
  const stemOf = (path: string): string => path.replace(/\.\w+$/, "");
  const rival = workspace
    .relativesOf(to)
    .find(
      (path) =>
        path !== home.path && [stemOf(to), `${stemOf(to)}/index`, `${stemOf(to)}/__init__`].includes(stemOf(path)),
    );
  if (rival) decline(`imports could not tell ${to} from ${rival}`);
  const twin = workspace
    .relativesOf(to)
    .find((path) => [`${stemOf(home.path)}.d.ts`, `${stemOf(home.path)}.pyi`].includes(path) && path !== home.path);
  if (twin) decline(`${twin} describes it and would stay behind`);
  if (home.isPython) checkHidesNoLibrary(context, to);
  else checkManifests(context, to);
}

function checkManifests(context: Context, to: string): void {
  const { workspace, module: home } = context;
  if (to.endsWith(".js") && isInModulePackage(context, to) !== isInModulePackage(context, home.path))
    decline(`the package of ${to} has another "type"`);
  for (const folder of foldersAbove(home.path)) {
    const manifest = posix.join(folder, "package.json");
    const named = new RegExp(`[" ](\\./)?${literalPattern(posix.relative(`/${folder}`, `/${home.path}`))}[" ]`);
    if (named.test(workspace.text(manifest))) decline(`${manifest} names it; put the new path there first`);
  }
}

/** A file such as `json.py` takes the imports that were meant for the library of that name. */
function checkHidesNoLibrary({ workspace }: Context, to: string): void {
  const stem = posix.parse(to).name;
  const imported = new RegExp(`^\\s*(import|from) +${literalPattern(stem)}\\b`, "m");
  const moved = workspace.including(to);
  const misled = workspace
    .relativesOf(to)
    .find((path) => imported.test(workspace.text(path)) && moved.resolve(stem, path)[0] === to);
  if (misled) decline(`${to} would hide the ${stem} that ${misled} imports`);
}

function mendScript(context: Context, module: Module, to: string): void {
  const { workspace, module: home } = context;
  const named = module.nodes.find(
    (node) =>
      node.is("string_fragment") &&
      node.text.endsWith(posix.basename(home.path)) &&
      posix.join(posix.dirname(module.path), node.text) === home.path &&
      !module.imports.some(({ sourceNode }) => sourceNode === node.parent),
  );
  if (named) decline(`${module.place(named)} names it in a string; put the new path there first`);
  for (const entry of new Map(module.imports.map((entry) => [entry.sourceNode, entry])).values()) {
    if (workspace.resolve(entry.source, module.path)[0] !== home.path) continue;
    const [specifier = "", query = ""] = entry.source.split(/(?=\?)/);
    setSource(context, module, entry, specifierFor(workspace, module.path, to, specifier) + query);
  }
}

/** TypeScript's `/// <reference path="…" />` names a file as an import does. */
function mendReferencePaths({ changes, module: home }: Context, module: Module, to: string): void {
  for (const comment of module.comments) {
    const [, lead = "", written] = /^(\/\/\/\s*<reference\s+path\s*=\s*["'])([^"']+)/.exec(comment.text) ?? [];
    const target = written && posix.join(posix.dirname(module.path), written);
    if (!written || !target || (module !== home && target !== home.path)) continue;
    const start = comment.start + lead.length;
    const path = relativePath(module === home ? to : module.path, target === home.path ? to : target);
    changes.replace(module, { start, end: start + written.length }, path);
  }
}

function setSource({ changes }: Context, module: Module, { sourceNode }: Import, source: string): void {
  changes.replace(module, { start: sourceNode.start + 1, end: sourceNode.end - 1 }, source.replace(/["'`\\]/g, "\\$&"));
}

function mendPython(context: Context, module: Module, to: string): void {
  const { workspace, resolver, changes, module: home } = context;
  const stem = posix.parse(home.path).name;
  const isHome = (specifier: string): boolean => workspace.resolve(specifier, module.path)[0] === home.path;
  const isLoadedByName = (node: Node): boolean =>
    node.is("string_content") &&
    /(import_module|__import__)$/.test(node.above((above) => above.is("call"))?.get("function")?.text ?? "") &&
    isHome(node.text);
  const named =
    module.nodes.find(isLoadedByName) ??
    dottedStrings(module).find(({ text }) =>
      text.split(/[.:]/).some((part, at, parts) => part === stem && isHome(parts.slice(0, at + 1).join("."))),
    );
  if (named) decline(`${module.place(named)} names the module in a string`);

  const imports = new ImportEdits();
  const chains = module
    .occurrences(stem)
    .filter(
      (node) =>
        !node.above((above) => above.type.startsWith("import_")) && fileIn(resolver.meaningOf(module, node)) === home,
    );
  let plain: string | undefined;
  let isImported = false;
  for (const entry of new Map(
    module.imports.map((entry) => [isHome(entry.source) ? entry.sourceNode : entry.item, entry]),
  ).values()) {
    const isSubmodule =
      entry.name === stem && !isHome(entry.source) && fileIn(resolver.imported(module, entry)) === home;
    if (!isSubmodule && !isHome(entry.source)) continue;
    isImported = true;
    const source = specifierFor(workspace, module.path, to, entry.name === undefined ? undefined : entry.source);
    if (isSubmodule) {
      const [, parent = "", last = ""] = /^(\.*(?:.*(?=\.))?)\.?(\w+)$/.exec(source) ?? [];
      const local = entry.local?.text;
      imports.drop(module, entry);
      imports.add(
        module,
        parent
          ? { source: parent, name: last, local, after: entry.statement }
          : { source: last, local, after: entry.statement },
      );
    } else if (entry.name !== undefined || entry.item.get("alias")) {
      changes.replace(module, entry.sourceNode, source);
    } else {
      if (isRelative(source)) decline(`${module.path} has no absolute name for ${to}`);
      checkPlainImport(module, entry, source, chains.length);
      changes.replace(module, entry.sourceNode, source);
      plain = source;
    }
  }
  for (const node of chains) {
    const isMember = module.dialect.objectOf(node) !== undefined;
    const binding = isMember ? undefined : module.bindingOf(node);
    if (binding && module.importsOf(binding).every((entry) => entry.name !== undefined || entry.item.get("alias")))
      continue;
    if (!plain) decline(`${module.place(node)} reaches the module through its package`);
    changes.replace(module, (isMember && node.parent) || node, plain);
  }
  if (
    module.path.endsWith("__init__.py") &&
    module.text.match(new RegExp(`["']${stem}["']`)) &&
    posix.dirname(module.path) === posix.dirname(home.path) &&
    !module.topLevel(stem)
  )
    decline(`${module.path} names the module in a string`);
  const newPackages = withPackages(workspace, to, module.path)
    .slice(1)
    .filter((path) => !withPackages(workspace, home.path, module.path).includes(path));
  const loaded = isImported ? loadedWith(workspace, newPackages) : new Set<string>();
  if (loaded.has(module.path) || loaded.has(home.path))
    decline(`${module.path} and the package of ${to} would import each other`);
  if (isImported) checkNewlyLoaded(context, module, newPackages);
  imports.write(changes, module);
}

/** `import a.b` binds `a`. The new first part must be free, and the old one must serve nothing else. */
function checkPlainImport(module: Module, { local }: Import, source: string, chainCount: number): void {
  const [top = ""] = source.split(".");
  const binding = local && module.bindingOf(local);
  if (!binding || top === binding.name) return;
  const isTaken = module.occurrences(top).some(module.dialect.isName);
  if (isTaken || (binding.declarations.length === 1 && binding.uses.length - 1 !== chainCount))
    decline(`${module.path} cannot trade the name ${binding.name} for ${top}`);
}
