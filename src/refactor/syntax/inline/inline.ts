import { decline, type JobOf } from "../../job.ts";
import { type Call, callsAmong } from "../shared/analysis/arguments.ts";
import { type DeclaredFunction, declaringStatements, functionOf } from "../shared/analysis/functions.ts";
import { checkNotPatched } from "../shared/analysis/hidden-uses.ts";
import { loadedWith } from "../shared/analysis/loading.ts";
import { type Reference, referencesTo } from "../shared/analysis/references.ts";
import { starUsersOf } from "../shared/analysis/stars.ts";
import { type Context, checkNoReflection, definitionAt } from "../shared/context.ts";
import { withComments } from "../shared/editing/changes.ts";
import { Linker } from "../shared/editing/linker.ts";
import type { Module } from "../shared/parsing/module.ts";
import { readsStack } from "../shared/parsing/python.ts";
import { dependsOnCaller, hasOwnThis, isStrictAt } from "../shared/parsing/script.ts";
import { holds, type Node } from "../shared/parsing/tree.ts";
import { asExpression } from "./expression.ts";
import { asFunctionLiteral, asStatements } from "./statements.ts";
import type { Inlined } from "./values.ts";

/** Replaces every call by the plainest form that does the same, and removes the function if nothing else needs it. */
export function inlineFunction(context: Context, job: JobOf<"inlineFunction">): void {
  const { changes } = context;
  const fn = functionOf(definitionAt(context, job));
  const { module: home, binding } = fn;
  const statements = declaringStatements(fn);
  checkInlinable(context, fn);
  const references = referencesTo(context, fn).filter(({ role }) => role !== "declaration");
  if (references.some(({ module, node }) => module === home && holds(fn.node, node)))
    decline(`${binding.name} calls or names itself`);
  const calls = callsAmong(references);
  if (calls.length === 0) decline(`nothing in the project calls ${binding.name}`);
  checkNotPatched(context, home, binding.name);
  for (const call of calls) checkPlace(fn, call);

  const linker = new Linker(context, home);
  const names = new Map<Module, Set<string>>();
  const keptAtHome: Node[] = [];
  for (const call of calls) {
    const { module } = call;
    const taken = names.get(module) ?? new Set<string>();
    names.set(module, taken);
    const inlined: Inlined =
      asExpression(context, fn, call) ?? asStatements(context, fn, call, taken) ?? asFunctionLiteral(context, fn, call);
    const needed = linker.link(
      inlined.code,
      { module, place: call.call, after: importOf(call) },
      (name) => name.scope === fn.node,
    );
    if (module === home) keptAtHome.push(...inlined.code);
    else if (needed.length > 0 && loadedWith(context.workspace, needed).has(module.path))
      checkCircle(context, fn, call, needed);
    inlined.write();
  }

  const reason = reasonToKeep(context, fn, references, calls);
  if (reason) changes.notes.push(`${binding.name} itself stays, because ${reason}.`);
  const isInlined = (module: Module, node: Node): boolean =>
    calls.some((call) => call.module === module && holds(call.reference.expression, node));
  const isRemoved = (node: Node): boolean =>
    !reason && statements.some((statement) => holds(statement, node)) && !keptAtHome.some((code) => holds(code, node));
  for (const module of new Set([home, ...calls.map((call) => call.module)]))
    linker.dropUnused(module, (node) => isInlined(module, node) || (module === home && isRemoved(node)));
  if (!reason) {
    for (const { module, entry } of references) if (entry) linker.imports.drop(module, entry);
    for (const statement of statements) {
      const isOnlyOne = home.isPython && statement.isIn("block") && statement.parent?.children.length === 1;
      if (isOnlyOne) changes.replace(home, statement, "pass");
      else changes.remove(home, withComments(home, statement), true);
    }
  }
  linker.imports.write(changes, home);
  if (!reason) linker.keepModule(statements);
}

function checkInlinable(
  { guardsTypes }: Context,
  { module, binding, node, body, overloads, declarator }: DeclaredFunction,
): void {
  checkNoReflection(module, node);
  const own = [...(node.get("parameters")?.walk() ?? []), ...body.walk(hasOwnThis)];
  if (!module.isPython && own.some(dependsOnCaller)) decline(`${binding.name} uses this or arguments`);
  if (module.isPython) {
    const special = body
      .walk()
      .find((part) => part.is("yield", "global_statement", "nonlocal_statement") || readsStack(part));
    if (special) decline(`${module.place(special)} depends on being in a function of its own`);
  }
  const asserts = node.get("return_type")?.is("asserts_annotation") || node.get("return_type")?.text.endsWith("never");
  if (guardsTypes && (overloads.length > 0 || declarator?.get("type") || asserts))
    decline(`the calls of ${binding.name} get their types from its declaration, and no type check is at hand`);
}

function checkPlace({ module: home, body }: DeclaredFunction, { module, call }: Call): void {
  if (call.above((node) => node.is("interpolation"))?.has("="))
    decline(`${module.place(call)} prints the text of the call`);
  if (home.isPython || home.isTypeScript || isStrictAt(body) || !isStrictAt(call)) return;
  // A write to a property or an undeclared name can fail, and only strict mode throws then.
  const mayFail = (node: Node): boolean =>
    (node.is("assignment_expression", "augmented_assignment_expression", "update_expression") || node.has("delete")) &&
    !home.bindingOf(node.children[0] ?? node);
  const write = body.walk().find(mayFail);
  if (write) decline(`${home.place(write)} would run in strict mode at ${module.place(call)}`);
}

/** The import that brings the function to a call. What its body needs is imported right there. */
function importOf({ module, reference }: Call): Node | undefined {
  const [name] = module.namesIn(reference.expression);
  const binding = name && module.bindingOf(name);
  return binding && module.importsOf(binding)[0]?.statement;
}

/** In a circle, a name can be imported before it is defined. A script minds only if it reads the name that early. */
function checkCircle({ workspace }: Context, { module: home }: DeclaredFunction, call: Call, needed: string[]): void {
  const { module } = call;
  const statement = importOf(call);
  const isLate = module.isPython
    ? statement && module.runnerOf(statement) !== module.root
    : module.runnerOf(call.call) !== module.root;
  const wasCircle = loadedWith(workspace, [home.path]).has(module.path);
  if (!isLate || !wasCircle) decline(`${module.path} and ${needed[0]} would import each other`);
}

function reasonToKeep(
  context: Context,
  { module: home, binding }: DeclaredFunction,
  references: Reference[],
  calls: Call[],
): string | undefined {
  const isCalled = (reference: Reference): boolean => calls.some((call) => call.reference === reference);
  const isOffered = ({ module, entry }: Reference): boolean =>
    entry?.exportedAs !== undefined || module.path.endsWith("__init__.py");
  const other = references.find((reference) =>
    reference.role === "import" ? isOffered(reference) : !isCalled(reference),
  );
  if (other) return `${other.module.place(other.node)} ${other.role === "use" ? "uses it as a value" : "exports it"}`;
  if (home.exports.get("default") && home.bindingOf(home.exports.get("default") as Node) === binding)
    return "it is the default export";
  const [star] = starUsersOf(context, { module: home, binding });
  return star && `${star.path} exports it`;
}
