// Every use of a declaration in the project.
import { posix } from "node:path";
import { decline } from "../job.ts";
import { wordPattern } from "../layout.ts";
import type { Context } from "./context.ts";
import type { Import } from "./dialect.ts";
import { bindingIn, type Definition, fileIn } from "./meaning.ts";
import type { Module } from "./module.ts";
import { listedNames } from "./python/dialect.ts";
import type { Node } from "./tree.ts";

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
  const { workspace } = context;
  const { module: home, binding } = definition;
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
      for (const module of possibleImporters(context, word.slice(1))) {
        for (const { name, nameNode, local } of module.imports)
          if (name === "default") note(module, nameNode ?? local ?? module.root);
        for (const node of module.occurrences("default")) note(module, node);
        checkNoHiddenUse(context, module, "default", definition);
      }
      continue;
    }
    for (const module of mentioning(context, definition, word)) {
      for (const node of module.occurrences(word)) note(module, node);
      for (const node of textsFor(context, module, word, definition))
        found.set(node, { module, node, role: "text", expression: node });
      checkNoHiddenUse(context, module, word, definition);
    }
    const component = workspace
      .componentsBeside(home.path)
      .find((path) => wordPattern(word).test(workspace.text(path)));
    if (component && isExported(definition)) decline(`${component} may use ${word}, and cannot be analysed`);
  }
  return [...found.values()];
}

/** The modules whose text may import the file at `path`. With `name`, only those that may take that from it. */
export function possibleImporters({ workspace, module, importers }: Context, path: string, name = ""): Module[] {
  const stem = posix.basename(path).replace(/(\.d)?\.\w+$/, "");
  const folder = posix.dirname(path);
  const isEntry = stem === "index" || stem === "__init__";
  const words = isEntry ? [stem, posix.basename(posix.join(workspace.root.replaceAll("\\", "/"), folder))] : [stem];
  const mayImport = (file: string): boolean =>
    (path === module.path && importers.includes(file)) ||
    (isEntry && (folder === "." || file.startsWith(`${folder}/`))) ||
    words.some((word) => workspace.text(file).includes(word));
  const mayTake = (file: string): boolean =>
    workspace.text(file).includes(name) || /import *\*/.test(workspace.text(file));
  return workspace
    .relativesOf(path)
    .filter((file) => mayImport(file) && mayTake(file))
    .map((file) => workspace.module(file));
}

export function isExported({ module, binding }: Definition): boolean {
  return module.isPython || [...module.exports.values()].some((local) => module.bindingOf(local) === binding);
}

/** The dotted names in a Python module's strings, such as the path of a class that is loaded by name. */
export function dottedStrings(module: Module): Node[] {
  return module.nodes.filter((node) => node.is("string_content") && /^[\w.]+[.:][\w.]+$/.test(node.text));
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

/** A module that is loaded at run time or passed around as a value gives up its members without a trace. */
function checkNoHiddenUse(context: Context, module: Module, word: string, definition: Definition): void {
  const { workspace, resolver } = context;
  const offers = (file: Module | undefined): boolean =>
    file !== undefined && bindingIn(resolver.exported(file, word)) === definition.binding;
  for (const node of module.isPython ? dottedStrings(module) : []) {
    const parts = node.text.split(/[.:]/);
    const at = parts.indexOf(word, 1);
    if (at > 0 && offers(workspace.moduleAt(parts.slice(0, at).join("."), module)))
      decline(`${module.place(node)} names ${word} in a string`);
  }
  const isLoose = (node: Node): boolean => !module.dialect.isName(node) && !resolver.meaningOf(module, node);
  const isQuoted = module.nodes.some((node) => node.is("string_content", "string_fragment") && node.text === word);
  const isDestructured = module.occurrences(word).some((node) => node.is("shorthand_property_identifier_pattern"));
  if (!isQuoted && !isDestructured && !module.occurrences(word).some(isLoose)) return;
  for (const entry of module.imports) {
    const isLoaded = entry.statement.is("call_expression") && offers(workspace.moduleAt(entry.source, module));
    const uses = (entry.local && module.bindingOf(entry.local)?.uses) || [];
    const values = uses
      .filter((use) => !module.dialect.isWrite(use))
      .map((use) => outermostNamespace(context, module, use));
    const passed = values.find((value) => value && offers(fileIn(resolver.meaningOf(module, value))));
    if (isLoaded || passed) decline(`${module.place(passed ?? entry.statement)} may reach ${word} through its module`);
  }
}

/** The chain of members from `node` on, if all of it is a module and nothing is then taken from that by name. */
function outermostNamespace(context: Context, module: Module, node: Node): Node | undefined {
  const property = node.parent?.children[1];
  if (!node.parent || !property || module.dialect.objectOf(property) !== node) return node;
  const meaning = context.resolver.meaningOf(module, property);
  return meaning && "file" in meaning ? outermostNamespace(context, module, node.parent) : undefined;
}

/** The top level of a script that is no module is shared with every other such script. */
function checkNoGlobalUse({ workspace }: Context, { module: home, binding: { name } }: Definition): void {
  for (const path of workspace.relativesOf(home.path)) {
    if (path === home.path || !workspace.text(path).includes(name)) continue;
    const module = workspace.module(path);
    const use = module.occurrences(name).find((node) => module.dialect.isName(node) && !module.bindingOf(node));
    if (use) decline(`${module.place(use)} may use ${name} as a global`);
  }
}
