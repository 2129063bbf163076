// Every use of a declaration in the project.
import { decline } from "../../../job.ts";
import { wordPattern } from "../../../layout.ts";
import type { Context } from "../context.ts";
import type { Import } from "../parsing/dialect.ts";
import type { Module } from "../parsing/module.ts";
import { listedNames } from "../parsing/python.ts";
import type { Node } from "../parsing/tree.ts";
import { checkNoGlobalUse } from "./globals.ts";
import { checkNoComponentUse, checkNoHiddenUse, checkPlainInModule } from "./hidden-uses.ts";
import { possibleImporters } from "./importers.ts";
import { bindingIn, type Definition } from "./meaning.ts";

export interface Reference {
  module: Module;
  /** The name itself. */
  node: Node;
  /** `text` is a Python string that stands for the name: in `__all__`, or as an annotation. */
  role: "declaration" | "use" | "import" | "export" | "text";
  /** The name with the module in front of it, if it has one. */
  expression: Node;
  entry?: Import;
}

/** Refuses if there may be a use that syntax does not show. */
export function referencesTo(context: Context, definition: Definition): Reference[] {
  const { module: home, binding } = definition;
  checkPlainInModule(definition);
  if (binding.scope !== home.root) return binding.uses.map((node) => referenceAt(home, node, definition));
  if (!home.isPython && !/\b(import|export|require|exports)\b/.test(home.text)) checkNoGlobalUse(context, definition);

  const found = new Map<Node, Reference>();
  const searches = new Set([binding.name]);
  const note = (module: Module, node: Node): void => {
    if (bindingIn(context.resolver.meaningOf(module, node)) !== binding) return;
    const reference = referenceAt(module, node, definition);
    found.set(node, reference);
    const exportedAs = [...module.exports].flatMap(([name, local]) => (local === node ? [name] : []));
    for (const alias of [reference.entry?.local?.text, reference.entry?.exportedAs, ...exportedAs]) {
      // A default export has no name of its own, so its importers are sought by the name of the file.
      if (alias) searches.add(alias === "default" ? `/${module.path}` : alias);
    }
  };
  // A set's iteration takes in the aliases that are found on the way.
  for (const word of searches) {
    if (word.startsWith("/")) {
      const importers = possibleImporters(context, word.slice(1));
      for (const module of importers) {
        for (const { name, nameNode, local } of module.imports)
          if (name === "default") note(module, nameNode ?? local ?? module.root);
        for (const node of module.occurrences("default")) note(module, node);
      }
      checkNoHiddenUse(context, importers, "default", definition);
      continue;
    }
    const modules = mentioning(context, definition, word);
    for (const module of modules) {
      for (const node of module.occurrences(word)) note(module, node);
      for (const node of textsFor(context, module, word, definition))
        found.set(node, { module, node, role: "text", expression: node });
    }
    checkNoHiddenUse(context, modules, word, definition);
    if (isExported(definition)) checkNoComponentUse(context, home, word);
  }
  return [...found.values()];
}

export function isExported({ module, binding }: Definition): boolean {
  return module.isPython || [...module.exports.values()].some((local) => module.bindingOf(local) === binding);
}

function mentioning({ workspace }: Context, definition: Definition, word: string): Module[] {
  const paths = isExported(definition) ? workspace.relativesOf(definition.module.path) : [definition.module.path];
  const mentions = (text: string): boolean => text.includes(word) && wordPattern(word).test(text);
  return paths.filter((path) => mentions(workspace.text(path))).map((path) => workspace.module(path));
}

function referenceAt(module: Module, node: Node, definition: Definition): Reference {
  const entry = module.imports.find(({ nameNode, local }) => nameNode === node || local === node);
  const own = module.dialect.isName(node) ? module.bindingOf(node) : undefined;
  if (own && own !== definition.binding && module.importsOf(own).length < own.declarations.length)
    decline(`${module.place(node)} both imports and assigns ${node.text}`);
  const isExport = node.isIn("export_specifier") || node.fills("value", "export_statement");
  const role = entry
    ? "import"
    : definition.binding.declarations.includes(node)
      ? "declaration"
      : isExport
        ? "export"
        : "use";
  return { module, node, role, entry, expression: (module.dialect.objectOf(node) && node.parent) || node };
}

function textsFor({ resolver }: Context, module: Module, word: string, { binding }: Definition): Node[] {
  if (!module.isPython || bindingIn(resolver.exported(module, word)) !== binding) return [];
  const isAnnotation = (node: Node): boolean =>
    node.is("string_content") &&
    node.above((above) => above.is("type")) !== undefined &&
    !/Literal\[/.test(node.above((above) => above.field.endsWith("type"))?.text ?? "");
  const texts = [...(listedNames(module.root) ?? []), ...module.nodes.filter(isAnnotation)];
  return texts.filter((node) => wordPattern(word).test(node.text));
}
