import { decline, type JobOf } from "../../job.ts";
import { wordPattern } from "../../layout.ts";
import { checkPlainInModule } from "../shared/analysis/hidden-uses.ts";
import { takesFrom } from "../shared/analysis/importers.ts";
import type { Definition } from "../shared/analysis/meaning.ts";
import { methodAt } from "../shared/analysis/methods.ts";
import { type Reference, referencesTo } from "../shared/analysis/references.ts";
import { checkFreeForStar, starUsersOf } from "../shared/analysis/stars.ts";
import { type Context, checkNewName, checkNoReflection, definitionAt } from "../shared/context.ts";
import { respelt } from "../shared/editing/style.ts";
import type { Binding, Module } from "../shared/parsing/module.ts";
import { listedNames } from "../shared/parsing/python.ts";
import { isStrictAt } from "../shared/parsing/script.ts";
import { holds, type Node } from "../shared/parsing/tree.ts";

export function rename(context: Context, job: JobOf<"rename">): void {
  const method = methodAt(context, job);
  if (method) {
    renameMethod(context, [...method.fn.binding.declarations, ...method.references.map(({ node }) => node)], job);
    return;
  }
  const alias = aliasAt(context.module, context.module.nameAt(job.at, job.symbol));
  if (alias) {
    if (
      context.module.isPython &&
      alias.scope === context.module.root &&
      takesFrom(context, context.module, alias.name)
    )
      decline(`another module may import ${alias.name} from ${context.module.path}`);
    renameLocal(context, context.module, alias, job.name);
    return;
  }
  const definition = definitionAt(context, job);
  const { module, binding } = definition;
  if (binding.name !== job.symbol) decline(`${job.symbol} is another name for ${binding.name} in ${module.path}`);
  if (binding.scope !== module.root) {
    renameLocal(context, module, binding, job.name);
    if (module.isPython) renameKeywords(context, definition, job.name);
    return;
  }
  checkRenamable(definition, job.name);
  const all = referencesTo(context, definition);
  const back = all.find(({ node }) => node.text !== binding.name && node.parent?.get("alias")?.text === binding.name);
  if (back) decline(`${back.module.place(back.node)} gives it its name back through an alias`);
  const references = all.filter(({ node, role }) =>
    role === "text" ? wordPattern(binding.name).test(node.text) : node.text === binding.name,
  );
  for (const reference of references) renameReference(context, reference, binding.name, job.name);
  checkStars(context, definition, job.name);
}

/** The import behind a name, if its module chose that name itself. */
export function aliasAt(module: Module, name: Node): Binding | undefined {
  const binding = module.bindingOf(name);
  const [entry] = binding ? module.importsOf(binding) : [];
  const isChosen = entry && entry.local !== entry.nameNode && (!module.isPython || entry.item.get("alias"));
  return isChosen ? binding : undefined;
}

/** What stands in the way within the variable's own module, whichever backend finds the uses. */
export function checkRenamable(definition: Definition, name: string): void {
  const { module, binding } = definition;
  checkNewName(module, name);
  checkPlainInModule(definition);
  if (binding.scope !== module.root) checkNoReflection(module, binding.scope);
  const isWrapped = !module.isPython && binding.scope === module.root && !isStrictAt(module.root);
  if (isWrapped && /^(require|module|exports|__(dir|file)name)$/.test(name)) decline(`CommonJS has a ${name} already`);
  if (binding.declarations[0] === module.jsxFactory) decline(`JSX may call ${binding.name} without naming it`);
  if (!module.isPython || !/\P{ASCII}/u.test(module.text + name)) return;
  const isVariant = (word: string, { text }: Node): boolean =>
    text !== word && text.normalize("NFKC") === word.normalize("NFKC");
  const variant = module.nodes.find(
    (node) => node.is("identifier") && (isVariant(binding.name, node) || isVariant(name, node)),
  );
  if (variant) decline(`Python takes ${variant.text} at ${module.place(variant)} for the same name`);
}

/** A private method, all of whose uses are in its class. */
function renameMethod({ workspace, module, changes }: Context, nodes: Node[], { symbol, name }: JobOf<"rename">): void {
  checkNewName(module, name.replace(/^#/, ""));
  checkSameKind(symbol, name);
  const clash = workspace.relativesOf(module.path).find((path) => wordPattern(name).test(workspace.text(path)));
  if (clash) decline(`${name} is already in use in ${clash}, maybe by a related class`);
  for (const node of nodes) changes.replace(module, node, name);
}

export function checkSameKind(symbol: string, name: string): void {
  if (name.startsWith("#") !== symbol.startsWith("#"))
    decline("a name with # and one without are different kinds of member");
}

/** Renames a variable that no other module can name. */
export function renameLocal(context: Context, module: Module, binding: Binding, name: string): void {
  checkRenamable({ module, binding }, name);
  if (
    binding.declarations.some(
      (node) => node.parent?.children.some((part) => part.is("accessibility_modifier")) || node.parent?.has("readonly"),
    )
  )
    decline(`${binding.name} is a property too, and finding its uses needs types`);
  if (
    module
      .importsOf(binding)
      .some(({ local, nameNode, item }) => module.isPython && (local === nameNode || !item.get("alias")))
  )
    decline(`${binding.name} is bound by an import`);
  for (const node of binding.uses) {
    checkFree(context, module, node, name);
    const isExported = node.isIn("export_specifier") && !node.parent?.get("alias");
    context.changes.replace(module, node, isExported ? `${name} as ${node.text}` : respelt(module, node, name));
  }
}

function renameReference(context: Context, { module, node, role, entry }: Reference, old: string, name: string): void {
  const { changes, resolver } = context;
  if (role === "text") {
    changes.replace(
      module,
      node,
      node.text.replace(wordPattern(old), () => name),
    );
    return;
  }
  const own = module.bindingOf(node);
  // The local name of a default or aliased import is its module's own choice.
  const isAlias = own !== undefined && module.importsOf(own).some((entry) => entry.name !== old);
  const alias = node.isIn("export_specifier") ? node.parent?.get("alias") : undefined;
  const isPassedOn = module.isPython ? own?.scope === module.root : node.isIn("export_specifier") && !alias;
  if (isAlias && isPassedOn) decline(`${module.place(node)} passes on another name that is spelt ${old}`);
  if (isAlias) return;
  if (alias?.text === old) changes.replace(module, alias, name);
  if (module.dialect.isName(node)) checkFree(context, module, node, name);
  const passesOn = entry?.exportedAs === old || module.exports.get(old) === node;
  if (passesOn && resolver.exported(module, name)) decline(`${module.path} exports ${name} already`);
  if (module.isPython && role === "declaration" && module.text.includes("globals()"))
    decline(`${module.path} can reach its globals by their names`);
  changes.replace(module, node, respelt(module, node, name));
}

/** The new name must neither be hidden at this use, nor hide anything that the variable's scope uses. */
function checkFree({ resolver }: Context, module: Module, node: Node, name: string): void {
  const scope = module.bindingOf(node)?.scope ?? module.root;
  const hider = module.lookUp(name, node);
  const isInside = (other: Binding | undefined): boolean => other?.scope.pathTo(undefined).includes(scope) ?? false;
  const hidden = module
    .occurrences(name)
    .find(
      (other) =>
        module.dialect.isName(other) &&
        holds(scope, other) &&
        (module.bindingOf(other)?.scope === scope || !isInside(module.bindingOf(other))),
    );
  const clash = hidden ?? (isInside(hider) ? hider?.declarations[0] : undefined);
  if (clash) decline(`${name} is already in use at ${module.place(clash)}`);
  if (scope === module.root && resolver.starredName(module, name))
    decline(`${module.path} imports ${name} with a star`);
  if (module.isPython && name.startsWith("__")) decline("a class would mangle a name that starts with two underscores");
}

/** A star passes the new name on to modules that never spelt the old one, and leaves out a private one. */
export function checkStars(context: Context, definition: Definition, name: string): void {
  for (const module of starUsersOf(context, definition)) {
    checkFreeForStar(context, module, name);
    if (module.isPython && name.startsWith("_") && !listedNames(definition.module.root))
      decline(`the star import in ${module.path} would leave out a name that starts with an underscore`);
  }
}

/** Callers may pass a Python parameter by its name. */
function renameKeywords(context: Context, { module, binding }: Definition, name: string): void {
  const { scope: fn } = binding;
  const parameter = module.dialect.parametersOf(fn).find((parameter) => parameter.name === binding.name);
  if (parameter?.kind !== "plain" || parameter.positionalOnly) return;
  const fnName = fn.get("name");
  const owner = fnName && module.bindingOf(fnName);
  const references =
    owner && !owner.scope.is("class_definition") ? referencesTo(context, { module, binding: owner }) : undefined;
  const calls = references
    ?.filter(({ role }) => role === "use")
    .map(({ module, expression }) => ({ module, call: module.dialect.callOf(expression) }));
  const renamed = new Set<Node>();
  for (const { module, call } of calls ?? []) {
    for (const { node, keyword } of call?.args ?? []) {
      if (node.is("dictionary_splat")) decline(`${module.place(node)} passes keywords from a dictionary`);
      if (keyword === name) decline(`${module.place(node)} passes ${name} already`);
      const [label] = node.children;
      if (keyword === binding.name && label) {
        context.changes.replace(module, label, name);
        renamed.add(label);
      }
    }
  }
  if (calls?.every(({ call }) => call) && !fn.isIn("decorated_definition")) return;
  checkNoOtherKeyword(context, module, binding.name, renamed);
}

/** Where not every call is known, any use of the keyword in the project may be one. */
export function checkNoOtherKeyword(
  { workspace }: Context,
  home: Module,
  keyword: string,
  known: ReadonlySet<Node>,
): void {
  for (const path of workspace.relativesOf(home.path).filter((path) => workspace.text(path).includes(keyword))) {
    const module = workspace.module(path);
    const other = module
      .occurrences(keyword)
      .find((node) => node.fills("name", "keyword_argument") && !known.has(node));
    const quoted = module.nodes.find((node) => node.is("string_content") && node.text === keyword);
    const use = other ?? quoted;
    if (use) decline(`${module.place(use)} may pass ${keyword} to it by name`);
  }
}
