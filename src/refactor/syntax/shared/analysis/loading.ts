// What happens while modules load, which a new or a lost import can change.

import { posix } from "node:path";
import { remembered } from "../../../../platform/collections.ts";
import { foldersAbove } from "../../../../source/relations/project.ts";
import { decline } from "../../../job.ts";
import type { Context } from "../context.ts";
import type { Import } from "../parsing/dialect.ts";
import type { Module } from "../parsing/module.ts";
import { isMainGuard } from "../parsing/python.ts";
import type { Node } from "../parsing/tree.ts";
import type { Workspace } from "../parsing/workspace.ts";

export const MEMBERS = ["attribute", "subscript", "member_expression", "subscript_expression"];
const loadEffects = new WeakMap<Module, Node[]>();

/** What runs when the module loads. */
export function loadTimeNodes(module: Module, statements: Node[] = module.root.children): Node[] {
  const isErased = (node: Node): boolean =>
    !module.isPython &&
    node.is(
      "type_annotation",
      "interface_declaration",
      "type_alias_declaration",
      "implements_clause",
      "type_arguments",
      "type_parameters",
    );
  return statements.flatMap((statement) =>
    statement.walk((node) => module.dialect.isDeferred(node) || isErased(node) || isMainGuard(node)),
  );
}

export function runsCode(node: Node): boolean {
  return node.is("call", "call_expression", "new_expression", "decorator", "await_expression");
}

/** The statements whose only point can be their effect, such as a call or `import "./polyfill"`. */
export function loadEffectsOf(module: Module): Node[] {
  return remembered(loadEffects, module, () =>
    loadTimeNodes(module).filter((node) => {
      if (node.is("import_statement")) return node.children[0]?.field === "source";
      if (!node.isIn("expression_statement") || node.above((above) => above.is("class_definition"))) return false;
      return runsCode(node) || (node.get("left")?.is(...MEMBERS) ?? false);
    }),
  );
}

export function hasLoadEffects(module: Module): boolean {
  return loadEffectsOf(module).length > 0;
}

export function isLoadTimeImport(module: Module, { statement, typeOnly }: Import): boolean {
  const isGuarded = statement.above(
    (node) => node.is("if_statement") && /TYPE_CHECKING$/.test(node.get("condition")?.text ?? ""),
  );
  return !typeOnly && !isGuarded && module.runnerOf(statement) === module.root && !statement.text.startsWith("import(");
}

/** The files that an import loads directly: in Python, the packages above the module too. */
export function filesLoadedBy(workspace: Workspace, module: Module, entry: Import): string[] {
  const member = module.isPython && entry.name && entry.name !== "*" ? `:${entry.name}` : "";
  return workspace
    .resolve(entry.source + member, module.path)
    .slice(0, 1)
    .flatMap((path) => withPackages(workspace, path, module.path));
}

/** A file, and the packages that load before it but are not already loading when `from` runs. */
export function withPackages(workspace: Workspace, path: string, from: string): string[] {
  if (!path.endsWith(".py")) return [path];
  const folders = foldersAbove(path).filter((folder) => !foldersAbove(from).includes(folder));
  return [path, ...folders.map((folder) => posix.join(folder, "__init__.py")).filter((file) => workspace.exists(file))];
}

/** `paths`, and every file that loads with them. */
export function loadedWith(workspace: Workspace, paths: string[], skips?: (entry: Import) => boolean): Set<string> {
  const loaded = new Set(paths);
  for (const path of loaded) {
    if (!/\.(py|[cm]?[jt]sx?)$/.test(path) || !workspace.exists(path)) continue;
    const module = workspace.module(path);
    const entries = module.imports.filter((entry) => isLoadTimeImport(module, entry) && !skips?.(entry));
    for (const file of entries.flatMap((entry) => filesLoadedBy(workspace, module, entry))) loaded.add(file);
  }
  return loaded;
}

/** Refuses to have `module` load more files than it did, if that would run the project's code at another time. */
export function checkNewlyLoaded({ workspace, resolver }: Context, module: Module, paths: string[]): void {
  const runsProjectCode = (other: Module): boolean =>
    loadTimeNodes(other)
      .filter(runsCode)
      .some((call) => {
        const meaning = call.children[0] && resolver.meaningOf(other, call.children[0]);
        return meaning !== undefined && "binding" in meaning && meaning.module.importsOf(meaning.binding).length === 0;
      });
  const before = paths.length > 0 ? loadedWith(workspace, [module.path]) : new Set();
  const added = [...loadedWith(workspace, paths)].filter(
    (path) => !before.has(path) && /\.(py|[cm]?[jt]sx?)$/.test(path),
  );
  const busy = added
    .map((path) => workspace.module(path))
    .find((other) => hasLoadEffects(other) || (other.isPython && runsProjectCode(other)));
  if (busy) decline(`${module.path} would start to load ${busy.path}, which runs code as it loads`);
}

/** The first thing in `nodes` that means something else in another file. */
export function tiedToFile(module: Module, nodes: Node[]): Node | undefined {
  const words = module.isPython
    ? /^(__(file|name|package|spec|doc)__|globals)$/
    : /^(__(dir|file)name|require|module|exports)$/;
  const isOwnPlace = (node: Node): boolean =>
    node.is("meta_property")
      ? node.text.startsWith("import")
      : module.dialect.isName(node) && words.test(node.text) && !module.bindingOf(node);
  const all = nodes.flatMap((node) => node.walk());
  const relative = module.imports.find(({ source, statement }) => source.startsWith(".") && all.includes(statement));
  return relative?.statement ?? all.find((node) => node.is("global_statement") || isOwnPlace(node));
}
