import { decline, type JobOf } from "../../job.ts";
import { applyEdits, indentAt, indentUnitOf } from "../../layout.ts";
import type { Context } from "../shared/context.ts";
import { reindented, withComments } from "../shared/editing/changes.ts";
import { semicolonOf, statementAt } from "../shared/editing/style.ts";
import type { Binding } from "../shared/parsing/module.ts";
import { dependsOnCaller, hasOwnThis, isStrictAt } from "../shared/parsing/script.ts";
import { holds } from "../shared/parsing/tree.ts";
import { parameterType, returnType, typeHazard, usesLocalTypes } from "./script-types.ts";
import { copyingHazard, isGuarded, type Selection, select } from "./selection.ts";

/**
 * Makes a function at the top level if the variables can be passed to it. Otherwise it makes a closure in the place of
 * the lines, which shares them.
 */
export function extractScript(context: Context, job: JobOf<"extractFunction">): void {
  const { module, changes, guardsTypes } = context;
  const selection = select(context, job);
  const { first, statements, owner, returns, awaits, written } = selection;
  const declared = declaredIn(selection);
  checkMovable(selection);
  const hazard = guardsTypes && (typeHazard(selection) ?? outputHazard(selection, declared));
  if (hazard) decline(`${hazard}, and no type check is at hand`);

  const outer = selection.shared.filter((binding) => binding.scope !== module.root && !declared.includes(binding));
  const leaves = owner !== module.root && (returns || statements.some(module.dialect.alwaysLeaves));
  const parameters = parametersFor(selection, outer);
  const assigned =
    parameters && !leaves
      ? outer.filter((binding) => module.writesOf(binding).some((write) => holds(selection, write)))
      : [];
  const isTopLevel = parameters !== undefined && (assigned.length === 0 || declared.length === 0);
  const outputs = isTopLevel ? [...declared, ...assigned] : declared;

  const end = semicolonOf(module);
  const unit = indentUnitOf(module.text, module.dialect.indent);
  const indent = indentAt(module.text, first.start);
  const base = isTopLevel ? "" : indent;
  const names = outputs.map(({ name }) => name).join(", ");
  const result = outputs.length > 1 ? `{ ${names} }` : names;
  const lines = [
    applyEdits(module.text, reindented(module, written, indent, base + unit), written),
    ...(result ? [`return ${result}${end}`] : []),
  ];
  const body = `{\n${lines.map((line) => base + unit + line).join("\n")}\n${base}}`;
  const never = leaves && module.isTypeScript && (awaits ? "Promise<never>" : "never");
  const resultType = returns ? returnType(selection) : never;
  const type = resultType ? `: ${resultType}` : "";
  const async = awaits ? "async " : "";
  const call = `${awaits ? "await " : ""}${job.name}(${isTopLevel ? outer.map(({ name }) => name).join(", ") : ""})`;
  const keyword = declared.some((binding) => module.isReassigned(binding)) ? "let" : "const";
  const annotation = declared.length === 1 ? (declared[0]?.declarations[0]?.parent?.get("type")?.text ?? "") : "";
  const assignment = outputs.length > 1 ? `(${result} = ${call})` : `${result} = ${call}`;
  const use = leaves
    ? `return ${call}`
    : declared.length > 0
      ? `${keyword} ${result}${annotation} = ${call}`
      : result
        ? assignment
        : call;
  if (isTopLevel) {
    changes.replace(module, written, statementAt(module, first, use) + end);
    const after = Math.max(withComments(module, module.statementOf(statements.at(-1) ?? first)).end, written.end);
    changes.insert(module, after, `\n\n${async}function ${job.name}(${parameters})${type} ${body}`);
  } else
    changes.replace(module, written, `const ${job.name} = ${async}()${type} => ${body}${end}\n${indent}${use}${end}`);
}

function declaredIn(selection: Selection): Binding[] {
  return selection.shared.filter(({ declarations }) => declarations.some((name) => holds(selection, name)));
}

export function checkMovable(selection: Selection): void {
  const declared = declaredIn(selection);
  const { module, statements, ownNodes, returns, awaits, start } = selection;
  for (const node of ownNodes) {
    const isSuperCall = node.is("super") && node.isIn("call_expression");
    if (isSuperCall || node.is("import_statement", "export_statement", "ambient_declaration") || node.has("using"))
      decline(`${module.place(node)} works only where it stands`);
    if (node.is("variable_declaration") || (node.is("for_in_statement") && node.has("var"))) {
      const isKept = module
        .namesIn(node)
        .some(
          (name) =>
            selection.shared.includes(module.bindingOf(name) as Binding) && module.dialect.scopeDeclaredBy(name),
        );
      if (
        isKept ||
        selection.first
          .pathTo(selection.owner)
          .slice(1)
          .some((above) => above.get("body") && /^(for|while|do)/.test(above.type))
      )
        decline(`the var at ${module.place(node)} outlives the lines`);
    }
  }
  if (statements[0]?.children[0]?.is("string")) decline("the lines start with a directive");
  if (returns && awaits && isGuarded(selection))
    decline("awaiting the result would hand its errors to the try around the lines");
  for (const binding of declared) {
    const { name, declarations, uses } = binding;
    const isVariable = declarations.every((node) =>
      node
        .above((above) => above.isIn("statement_block", "program", "switch_case", "switch_default"))
        ?.is("lexical_declaration"),
    );
    if (!isVariable || returns || uses.some((use) => use.start < start))
      decline(`${name} is declared in the lines and used outside them`);
    const isCapturedInside = uses.some((use) => holds(selection, use) && module.isCaptured(use, binding));
    if (module.isReassigned(binding) && isCapturedInside)
      decline(`${name} is assigned again and shared with a closure`);
    const isCaptured = uses.some(
      (use) =>
        module.isCaptured(use, binding) &&
        use.above((node) => node.is("function_declaration") && holds(binding.scope, node) && node !== binding.scope),
    );
    if (
      isCaptured &&
      selection.ownNodes.some(
        (node) =>
          node.is("call_expression", "new_expression") &&
          node.start > (declarations[0]?.end ?? 0) &&
          !holds(declarations[0]?.parent ?? node, node),
      )
    )
      decline(`a function outside the lines may read ${name} while they run`);
  }
  // An async function waits for a promise that it returns, so one variable would come back unwrapped.
  if (awaits && declared.length === 1 && !declared[0]?.declarations[0]?.parent?.get("value")?.is("await_expression"))
    decline(`${declared[0]?.name} may be a promise, which an async function cannot hand back`);
}

/** The parameter list of a function at the top level, if the lines can be one. */
function parametersFor(selection: Selection, outer: Binding[]): string | undefined {
  const { module, statements, owner, returns, awaits } = selection;

  const usesPrivate = statements.some((statement) =>
    statement.walk().some((node) => node.is("private_property_identifier")),
  );
  if (
    usesPrivate ||
    statements.some((statement) => statement.walk(hasOwnThis).some(dependsOnCaller)) ||
    copyingHazard(selection)
  )
    return undefined;
  const isWritten = (binding: Binding): boolean => module.writesOf(binding).some((write) => holds(selection, write));
  if (outer.some(isWritten) && (awaits || isGuarded(selection))) return undefined;
  if (!module.isTypeScript)
    return isStrictAt(selection.first) === isStrictAt(module.root)
      ? outer.map(({ name }) => name).join(", ")
      : undefined;
  // Only a class may touch its private members, whichever variable holds the instance.
  const className = selection.first.above((node) => node.type.endsWith("class_declaration"))?.get("name")?.text;
  const types = outer.map((binding) => parameterType(selection, binding));
  const touchesClass =
    className &&
    [...types, ...module.namesIn(...statements).map(({ text }) => text)].some((text) => text?.includes(className));
  if (touchesClass || types.includes(undefined) || (returns && usesLocalTypes(module, owner.get("return_type"))))
    return undefined;
  return outer.map(({ name }, index) => `${name}: ${types[index]}`).join(", ");
}

/** A value that goes through a `return` can lose a literal's type, or the one that its declaration gave it. */
function outputHazard({ module }: Selection, declared: Binding[]): string | undefined {
  const changed = declared.find((binding) => {
    const declarator = binding.declarations[0]?.above((node) => node.is("variable_declarator"));
    const value = declarator?.get("value");
    if (!value || (module.isReassigned(binding) && !value.is("number", "string"))) return true;
    if (declarator?.get("type")) return declared.length > 1;
    return value.is("string", "ternary_expression", "array", "null", "undefined") || /^Symbol\b/.test(value.text);
  });
  return changed && `${changed.name} could come back with another type`;
}
