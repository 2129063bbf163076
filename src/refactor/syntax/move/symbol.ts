import { posix } from "node:path";
import { decline, type JobOf } from "../../job.ts";
import { declaringStatements } from "../shared/analysis/functions.ts";
import { checkCanBeModule } from "../shared/analysis/globals.ts";
import { checkNotPatched } from "../shared/analysis/hidden-uses.ts";
import { hasLoadEffects, isLoadTimeImport, loadTimeNodes } from "../shared/analysis/loading.ts";
import { bindingIn, type Definition, fileIn } from "../shared/analysis/meaning.ts";
import { isExported, type Reference, referencesTo } from "../shared/analysis/references.ts";
import { checkFreeForStar, starImportersOf } from "../shared/analysis/stars.ts";
import { type Context, definitionAt } from "../shared/context.ts";
import { Changes, withComments } from "../shared/editing/changes.ts";
import { leadingImports } from "../shared/editing/import-edits.ts";
import { Linker } from "../shared/editing/linker.ts";
import { isRelative, specifierFor } from "../shared/editing/specifiers.ts";
import { quoteOf, semicolonOf } from "../shared/editing/style.ts";
import type { Binding, Module } from "../shared/parsing/module.ts";
import { isMainGuard } from "../shared/parsing/python.ts";
import { directivesOf, isJsx, TYPE_DECLARATIONS } from "../shared/parsing/script.ts";
import { holds, type Node } from "../shared/parsing/tree.ts";
import { checkLoadOrder } from "./load-order.ts";

export interface Move extends Definition {
  to: Module;
  statements: Node[];
  /** The references outside the statements. */
  references: Reference[];
  isType: boolean;
}

export function moveToFile(context: Context, job: JobOf<"moveToFile">): void {
  const { workspace, changes } = context;
  const move = prepare(context, job);
  const { module: home, binding, to, statements, references, isType } = move;
  const linker = new Linker(context, home);
  const needed = linker.link(statements, { module: to, place: to.root }, (other) => other === binding);

  const users = repointImports(context, linker, move);
  const isUsedAtHome = references.some(({ module, role }) => module === home && role !== "declaration");
  const isPassedOn = mustPassOn(context, move);
  const source = specifierFor(
    workspace,
    home.path,
    to.path,
    home.imports.find((entry) => entry.source.startsWith("."))?.source,
  );
  const entry = { source, name: binding.name, local: binding.name, typeOnly: isType };
  if (isUsedAtHome || (isPassedOn && home.isPython)) linker.imports.add(home, entry);
  const isListed = references.some(
    ({ module, role, node }) => module === home && role === "export" && !node.parent?.get("alias"),
  );
  if (isPassedOn && !home.isPython && !isListed) linker.imports.add(home, { ...entry, reexport: true });
  if (isPassedOn)
    changes.notes.push(
      `${home.path} passes ${binding.name} on, since some code gets it from there without importing it by name.`,
    );
  if (!isType) checkLoadOrder(context, move, needed, isUsedAtHome || isPassedOn ? [home, ...users] : users);

  linker.dropUnused(home, (node) => statements.some((statement) => holds(statement, node)));
  if (home.isPython && !to.text.trim() && hasFutureAnnotations(home))
    changes.insert(to, 0, "from __future__ import annotations\n\n");
  if (!home.isPython && !to.text)
    for (const directive of directivesOf(home.root))
      changes.insert(to, 0, `${quoteOf(home)}${directive}${quoteOf(home)}${semicolonOf(home)}\n\n`);
  linker.imports.write(changes, home);
  const texts = statements.map((statement) => {
    const span = withComments(home, statement);
    const needsExport = !home.isPython && !statement.is("export_statement");
    changes.remove(home, span, true);
    return (
      home.text.slice(span.start, statement.start) +
      (needsExport ? "export " : "") +
      home.text.slice(statement.start, span.end)
    );
  });
  const hasCode =
    to.root.children.length > 0 &&
    (leadingImports(to).length > 0 || to.root.children.some((node) => !node.children[0]?.is("string")));
  const gap = (/[^\r\n]$/.test(to.text) ? "\n" : "") + (hasCode ? (home.isPython ? "\n\n" : "\n") : "");
  const guard = to.root.children.find(isMainGuard);
  if (guard) changes.insert(to, withComments(to, guard).start, `${texts.join("\n")}\n\n\n`);
  else changes.insert(to, to.text.length, `${gap}${texts.join("\n")}\n`);
  linker.keepModule(statements);
}

/** Refuses a move that a language server would make with a change in behaviour, and marks the imports to mend. */
export function vetMove(context: Context, job: JobOf<"moveToFile">): void {
  const move = prepare(context, job);
  const { module: home, binding, to, statements, references } = move;
  if (mustPassOn(context, move))
    decline(`code that gets ${binding.name} from ${home.path} without naming it would lose it`);
  const linker = new Linker({ ...context, changes: new Changes() }, home);
  const needed = linker.link(statements, { module: to, place: to.root }, (other) => other === binding);
  const users = repointImports(context, linker, move);
  if (hasLoadEffects(home) && users.length > 0) decline(`${home.path} does something as it loads`);
  const isUsedAtHome = references.some(({ module }) => module === home);
  if (!move.isType) checkLoadOrder(context, move, needed, isUsedAtHome ? [home, ...users] : users);
  checkServerCan(context, move);
  for (const { module, entry } of references)
    if (entry && linker.imports.isDropped(module, entry)) context.changes.require(module, entry.statement);
}

/** What TypeScript's own move overlooks. No type check shows it in JavaScript, or for an asset. */
function checkServerCan({ workspace }: Context, { module: home, binding, to, statements }: Move): void {
  const names = home.namesIn(...statements).filter((name) => home.bindingOf(name)?.scope === home.root);
  const shorthand = [...names, ...binding.uses].find((name) => name.is("shorthand_property_identifier"));
  if (shorthand) decline(`it would overlook the ${shorthand.text} at ${home.place(shorthand)}`);
  if (home.jsxFactory && statements.some((statement) => statement.walk().some(isJsx)))
    decline("it would not bring the import that JSX needs");
  const destructured = names.find((name) => home.bindingOf(name)?.declarations[0]?.parent?.type.endsWith("pattern"));
  if (destructured) decline(`it would not export ${destructured.text}`);
  const [directive] = to.text ? [] : directivesOf(home.root);
  if (directive) decline(`it would not start ${to.path} with "${directive}"`);
  const changesFolder = posix.dirname(home.path) !== posix.dirname(to.path);
  for (const { source, local, nameNode } of names.flatMap((name) => home.importsOf(home.bindingOf(name) as Binding))) {
    if (changesFolder && isRelative(source) && !workspace.moduleAt(source, home))
      decline(`it would not mend the path ${source}`);
    if (to.text && nameNode && nameNode !== local) decline(`it would not bring the alias ${local?.text}`);
  }
}

function prepare(context: Context, job: JobOf<"moveToFile">): Move {
  const definition = definitionAt(context, job);
  const { module: home, binding } = definition;
  const to = context.workspace.module(job.to);
  const { name } = binding;
  if (to === home) decline(`${name} is in ${home.path} already`);
  if (binding.scope !== home.root) decline(`${name} is not declared at the top level`);
  if (home.isReassigned(binding)) decline(`${name} is assigned more than once, which an import cannot be`);
  const statements = declaringStatements(definition);
  if (statements.some((statement) => statement.parent !== home.root)) decline(`${name} is declared under a condition`);
  if (
    statements.some(
      (statement) =>
        statement.has("default") ||
        statement.walk(home.dialect.isDeferred).some((node) => node.is("ambient_declaration")),
    )
  )
    decline(`${name} is a default export or only declared`);
  for (const module of [home, to]) checkCanBeModule(context, module);
  if (home.isPython && to.text.trim() && hasFutureAnnotations(home) && !hasFutureAnnotations(to))
    decline(`${to.path} evaluates annotations and ${home.path} does not`);
  if (
    !/x$/.test(to.path) &&
    home.isTypeScript &&
    statements.some((statement) => statement.walk().some((node) => node.type.startsWith("jsx_")))
  )
    decline(`${to.path} cannot hold JSX`);

  const taken = to
    .occurrences(name)
    .find(
      (node) =>
        to.dialect.isName(node) &&
        (to.bindingOf(node)?.scope ?? to.root) === to.root &&
        bindingIn(context.resolver.meaningOf(to, node)) !== binding,
    );
  const offered = context.resolver.exported(to, name);
  if (taken || (offered && bindingIn(offered) !== binding)) decline(`${name} is already in use in ${to.path}`);
  for (const path of starImportersOf(context, to))
    checkFreeForStar(context, context.workspace.module(path), name, binding);
  const references = referencesTo(context, definition).filter(
    ({ module, node }) => module !== home || !statements.some((statement) => holds(statement, node)),
  );
  checkNotPatched(context, home, name);
  const isType = binding.declarations.every((node) => node.isIn(...TYPE_DECLARATIONS));
  return { ...definition, to, statements, references, isType };
}

/** Points each import of the name from its home at its new file. Returns the modules that now import that. */
function repointImports(
  { workspace }: Context,
  linker: Linker,
  { module: home, binding, to, references }: Move,
): Module[] {
  const users: Module[] = [];
  for (const [entry, module] of new Map(references.map(({ entry, module }) => [entry, module]))) {
    if (!entry) continue;
    const local = entry.exportedAs ?? entry.local?.text;
    if (module === to) {
      if (local !== binding.name || references.some((other) => other.module === to && other.role === "export"))
        decline(`${to.path} imports or exports ${binding.name} under a name of its own`);
      if (workspace.moduleAt(entry.source, module) !== home)
        decline(`${to.path} imports ${binding.name} by way of another file`);
    } else {
      if (entry.name !== binding.name || workspace.moduleAt(entry.source, module) !== home) continue;
      if (!home.isPython && home.exports.get(binding.name)?.isIn("export_specifier")) continue;
      const source = specifierFor(workspace, module.path, to.path, entry.source);
      linker.imports.add(module, {
        source,
        name: binding.name,
        local,
        typeOnly: entry.typeOnly,
        reexport: entry.exportedAs !== undefined,
        after: entry.statement,
      });
      if (isLoadTimeImport(module, entry)) users.push(module);
    }
    linker.imports.drop(module, entry);
    if (!entry.typeOnly && hasLoadEffects(home) && linker.imports.isGone(module, entry))
      linker.keepLoading(module, entry);
  }
  return users;
}

/** Whether the home must go on offering the name: to a star, as a member of the module, or for what it does on load. */
function mustPassOn(context: Context, move: Move): boolean {
  const { module: home, binding, references, statements } = move;
  const isMember = ({ module, node }: Reference): boolean => {
    const object = module.dialect.objectOf(node);
    return object !== undefined && fileIn(context.resolver.meaningOf(module, object)) === home;
  };
  const isRegistered = loadTimeNodes(home, statements).some(
    (node) => node.is("decorator") && node.parent?.parent === home.root,
  );
  return (
    isRegistered ||
    (isExported({ module: home, binding }) && (references.some(isMember) || starImportersOf(context, home).length > 0))
  );
}

function hasFutureAnnotations({ root }: Module): boolean {
  return root.children.some((node) => node.is("future_import_statement") && node.text.includes("annotations"));
}
