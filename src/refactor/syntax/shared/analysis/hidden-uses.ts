// Uses of a declaration that no chain of imports leads to.

import { decline } from "../../../job.ts";
import { wordPattern } from "../../../layout.ts";
import type { Context } from "../context.ts";
import type { Module } from "../parsing/module.ts";
import { isStrictAt } from "../parsing/script.ts";
import { holds, type Node } from "../parsing/tree.ts";
import { dottedStrings, possibleImporters } from "./importers.ts";
import { bindingIn, type Definition, fileIn } from "./meaning.ts";

/** The methods of Python's own types, which say nothing about a module's function of the same name. */
export const BUILT_IN_METHODS = new Set(
  (
    "add append clear close copy count decode encode extend find flush format get group index insert items join keys " +
    "lower match open pop read remove replace reverse search sort split strip sub title update upper values write"
  ).split(" "),
);

/** Python can replace a module's variable from outside, which code that has left the module would not notice. */
export function checkNotPatched({ workspace, resolver }: Context, home: Module, name: string): void {
  if (!home.isPython) return;
  const mayPatch = new RegExp(`\\.${name}( *[-+*/|&]?=(?!=)|["'])|, *["']${name}["'] *,`);
  for (const path of workspace.relativesOf(home.path)) {
    if (!workspace.text(path).includes(name) || !mayPatch.test(workspace.text(path))) continue;
    const module = workspace.module(path);
    const isHome = (node: Node | undefined): boolean => !!node && fileIn(resolver.meaningOf(module, node)) === home;
    const isAssigned = (node: Node): boolean =>
      !!node.parent?.fills("left", "assignment", "augmented_assignment") && isHome(module.dialect.objectOf(node));
    const isNamed = ({ text }: Node): boolean =>
      text.endsWith(`.${name}`) && workspace.moduleAt(text.slice(0, -name.length - 1), module) === home;
    const patch =
      module.occurrences(name).find(isAssigned) ??
      dottedStrings(module).find(isNamed) ??
      ownersByString(module, name).find(isHome);
    if (patch) decline(`${module.place(patch)} may replace ${name} in ${home.path}`);
  }
}

/** Components, such as Vue's, can use what scripts offer, but no backend can edit them. */
export function checkNoComponentUse({ workspace }: Context, home: Module, word: string): void {
  const component = workspace.componentsBeside(home.path).find((path) => wordPattern(word).test(workspace.text(path)));
  if (component) decline(`${component} may use ${word}, and cannot be analysed`);
}

/** Refuses a variable that its own module can reach, or mean something else by, in ways that scopes do not show. */
export function checkPlainInModule({ module, binding }: Definition): void {
  const {
    name,
    scope,
    uses,
    declarations: [first],
  } = binding;
  const isQuoted = (node: Node): boolean =>
    node.is("string_content", "string_fragment") && wordPattern(name).test(node.text);
  const evaluated = scope === module.root ? module.nodes.find(module.dialect.isReflection) : undefined;
  if (evaluated && module.nodes.some(isQuoted))
    decline(`${module.place(evaluated)} can reach variables by their names`);
  if (!first) return;
  if (module.isPython && scope === module.root) {
    const assignment = first.above((node) => node.is("assignment")) ?? first;
    const isEarly = (use: Node): boolean =>
      use !== first &&
      use.start < assignment.end &&
      module.runnerOf(use) === scope &&
      !use.above((node) => node.is("type"));
    const early = module.runnerOf(first) === scope ? uses.find(isEarly) : undefined;
    if (early)
      decline(`${module.place(early)} means a built-in or imported ${name}, as it runs before this one is set`);
  }
  const isReadByClass = (node: Node): boolean =>
    node.fills("left", "augmented_assignment") &&
    module.bindingOf(node)?.declarations[0] === node &&
    !!module.bindingOf(node)?.scope.is("class_definition");
  const augmented = module.occurrences(name).find(isReadByClass);
  if (augmented) decline(`${module.place(augmented)} reads one ${name} and assigns another`);
  if (first.isIn("function_declaration") && scope.is("statement_block", "switch_body") && !isStrictAt(first)) {
    const outside = module.occurrences(name).find((node) => module.dialect.isName(node) && !holds(scope, node));
    if (outside) decline(`${module.place(outside)} may call ${name} from outside its block`);
  }
}

/** The `x` of each call like `getattr(x, "name")`. */
function ownersByString(module: Module, name: string): Node[] {
  return module.nodes.flatMap((node) => {
    const list = node.is("string_content") && node.text === name ? node.parent?.parent : undefined;
    const [owner, second] = list?.is("argument_list") ? list.children : [];
    const isAccess = /(attr|\.object)$/.test(list?.parent?.get("function")?.text ?? "");
    return owner && isAccess && second === node.parent ? [owner] : [];
  });
}

/**
 * A module that is loaded at run time or passed around as a value gives up its members without a trace. `modules` are
 * those that spell `word`.
 */
export function checkNoHiddenUse(context: Context, modules: Module[], word: string, definition: Definition): void {
  const { workspace, resolver } = context;
  const offers = (file: Module | undefined): boolean =>
    file !== undefined && bindingIn(resolver.exported(file, word)) === definition.binding;
  if (!modules.some(offers) && !offers(definition.module)) return;
  if (definition.module.isPython) checkPython(context, modules, word, offers);
  const spellsLoosely = (module: Module): boolean =>
    module.nodes.some((node) => node.is("string_content", "string_fragment") && node.text === word) ||
    module
      .occurrences(word)
      .some(
        (node) => node.type.endsWith("pattern") || (!module.dialect.isName(node) && !resolver.meaningOf(module, node)),
      );
  const loose = modules.filter(spellsLoosely);
  const importers =
    loose.length > 0 && !definition.module.isPython ? possibleImporters(context, definition.module.path) : [];
  for (const module of new Set([...loose, ...importers])) {
    const isComputedLoad = (node: Node): boolean =>
      node.fills("function", "call_expression") &&
      /^(import|require)$/.test(node.text) &&
      !module.imports.some(({ statement }) => statement === node.parent);
    const computed = loose.includes(module) ? module.nodes.find(isComputedLoad) : undefined;
    const loaded = module.imports.find(
      ({ statement, source }) =>
        statement.is("call_expression") &&
        offers(workspace.moduleAt(source, module)) &&
        (loose.includes(module) ||
          !/^\w+ *\{/.test(statement.above((node) => node.is("lexical_declaration"))?.text ?? "")),
    );
    const passed = module.imports
      .flatMap(({ local }) => (local && module.bindingOf(local)?.uses) || [])
      .filter((use) => !module.dialect.isWrite(use))
      .map((use) => outermostNamespace(context, module, use))
      .find((value) => value && offers(fileIn(resolver.meaningOf(module, value))));
    const found = computed ?? loaded?.statement ?? passed;
    if (found) decline(`${module.place(found)} may reach ${word} through its module`);
  }
}

/** Python names modules in strings, and keeps them in variables: `x.word` may be one's member if it is no class's. */
function checkPython(
  { workspace, resolver }: Context,
  modules: Module[],
  word: string,
  offers: (file: Module | undefined) => boolean,
): void {
  const definesMember = (module: Module): boolean =>
    module
      .occurrences(word)
      .some(
        (node) =>
          module.bindingOf(node)?.scope.is("class_definition") ||
          (node.field === "attribute" && node.parent?.fills("left", "assignment")),
      );
  const isMember = BUILT_IN_METHODS.has(word) || modules.some(definesMember);
  for (const module of modules) {
    for (const node of dottedStrings(module)) {
      const parts = node.text.split(/[.:]/);
      const at = parts.indexOf(word, 1);
      if (at > 0 && offers(workspace.moduleAt(parts.slice(0, at).join("."), module)))
        decline(`${module.place(node)} names ${word} in a string`);
    }
    const owner = ownersByString(module, word).find(({ text }) => /mod(ule)?s?\b/.test(text));
    if (owner) decline(`${module.place(owner)} may reach ${word} through its module`);
    for (const node of module.occurrences(word)) {
      const object = module.dialect.objectOf(node);
      const [first] = object ? module.namesIn(object) : [];
      const binding = first && module.bindingOf(first);
      const isImported = binding && module.importsOf(binding).length > 0 && /^[\w.]+$/.test(object?.text ?? "");
      const mayBeModule =
        object && !isImported && !resolver.meaningOf(module, node) && (!isMember || /mod(ule)?s?\b/.test(object.text));
      if (mayBeModule) decline(`${module.place(node)} may reach ${word} through its module`);
    }
  }
}

/** The chain of members from `node` on, if all of it is a module and nothing is then taken from that by name. */
function outermostNamespace(context: Context, module: Module, node: Node): Node | undefined {
  const property = node.parent?.children[1];
  if (!node.parent || !property || module.dialect.objectOf(property) !== node) return node;
  const meaning = context.resolver.meaningOf(module, property);
  return meaning && "file" in meaning ? outermostNamespace(context, module, node.parent) : undefined;
}
