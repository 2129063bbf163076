// Without a type checker, an edit to TypeScript is kept to what cannot change a type.
import type { Binding, Module } from "../shared/parsing/module.ts";
import { isFunctionLiteral } from "../shared/parsing/script.ts";
import { holds, type Node } from "../shared/parsing/tree.ts";
import type { Selection } from "./selection.ts";

/** A variable's type, where its declaration spells it or a literal gives it. */
function writtenType({ declarations: [name] }: Binding): string | undefined {
  const holder = name?.parent;
  if (!holder?.is("variable_declarator", "required_parameter")) return undefined;
  const value = holder.get("value");
  const isWidened = !holder.parent?.has("const");
  const literal = value?.is("true", "false") ? "boolean" : value?.is("number", "string") ? value.type : undefined;
  const widened = isWidened && !/^\d+n$/.test(value?.text ?? "") ? literal : undefined;
  return holder.get("type")?.children[0]?.text ?? widened;
}

/** The type to give a parameter that stands for the variable, if it has that type wherever the lines use it. */
export function parameterType(selection: Selection, binding: Binding): string | undefined {
  const { module, start } = selection;
  const type = writtenType(binding);
  if (!type || isPlain(binding)) return type;
  const annotation = binding.declarations[0]?.parent?.get("type");
  const isAssigned = binding.declarations[0]?.isIn("variable_declarator") || module.isReassigned(binding);
  const isNarrowed =
    (isAssigned && !type.endsWith("[]")) || binding.uses.some((use) => use.start < start && isTested(use));
  return isNarrowed || usesLocalTypes(module, annotation) ? undefined : type;
}

/** Why the compiler could know less once the lines are a function of their own, if it could. */
export function typeHazard(selection: Selection): string | undefined {
  const { module, owner, statements, ownNodes, shared } = selection;
  const isInside = (node: Node): boolean => holds(selection, node);
  if (
    owner.get("name")?.text === "constructor" &&
    ownNodes.some((node) => isAssignedPath(node) && node.get("object")?.is("this"))
  )
    return "a constructor must assign its properties itself";
  const throws = ownNodes.some(
    (node) => node.is("throw_statement") || (node.isIn("expression_statement") && isAssertion(node)),
  );
  for (const binding of shared) {
    const [declaration] = binding.declarations;
    if (
      throws &&
      binding.uses.some((use) => isInside(use) && isTested(use)) &&
      binding.uses.some((use) => use.start >= selection.end) &&
      !isPlain(binding)
    )
      return `the lines narrow the type of ${binding.name}`;
    if (!declaration || isInside(declaration)) continue;
    const isUnset = declaration.isIn("variable_declarator") && !declaration.parent?.get("value");
    const isGrowing = !declaration.parent?.get("type") && declaration.parent?.get("value")?.text === "[]";
    const isLoose =
      module.isReassigned(binding) ||
      declaration.parent?.isIn("variable_declaration") ||
      declaration.parent?.parent?.has("let") ||
      declaration.isIn("catch_clause");
    if (isUnset || isGrowing || (isLoose && !isPlain(binding)))
      return `the type of ${binding.name} depends on what was assigned to it`;
  }
  const paths = (owner === module.root ? module.nodes : owner.walk()).filter((node) =>
    node.is("member_expression", "subscript_expression"),
  );
  const inside = new Set(paths.filter(isInside).map(pathText));
  const after = new Set(paths.filter(({ start }) => start >= selection.end).map(pathText));
  const narrowed = paths.find((path) => {
    if (path.fills("function", "call_expression") || !(isTested(path) || isAssignedPath(path))) return false;
    return isInside(path)
      ? after.has(pathText(path)) && (throws || isAssignedPath(path))
      : path.end <= selection.start && inside.has(pathText(path));
  });
  if (narrowed) return `the type of ${narrowed.text} is narrowed across the edge of the lines`;
  const values = ownNodes.filter((node) => node.is("return_statement")).flatMap((node) => node.children);
  if (!returnType(selection) && owner.get("return_type") && values.length > 0)
    return "the function's return type cannot be written on a helper";
  if (!owner.get("return_type") && isFunctionLiteral(owner) && values.some(takesContext))
    return "what the lines return gets its type from the place of their function";
  if (selection.returns && !statements.some(module.dialect.alwaysLeaves) && owner.get("name")?.text === "constructor")
    return "a constructor cannot return a helper's result";
  return undefined;
}

/** What a helper must declare so that its `return`s are typed as they were. */
export function returnType({ module, owner, awaits }: Selection): string | undefined {
  const annotation = owner.get("return_type");
  if (!annotation?.is("type_annotation") || owner.has("*") || owner.has("async") !== awaits) return undefined;
  return module.isTypeScript ? annotation.children[0]?.text : undefined;
}

/** Whether its type can depend on where it stands. */
function takesContext(node: Node): boolean {
  return (
    !node.is(
      "identifier",
      "member_expression",
      "binary_expression",
      "this",
      "as_expression",
      "unary_expression",
      "await_expression",
    ) || node.walk().some(isFunctionLiteral)
  );
}

/** Whether the variable's type is one that nothing narrows. */
function isPlain(binding: Binding): boolean {
  return /^(string|number|boolean|bigint)(\[\])*$/.test(writtenType(binding) ?? "");
}

/** Whether it is part of a condition, or of a call that may assert something about it. */
function isTested(node: Node): boolean {
  for (const part of node.pathTo(undefined)) {
    const isCondition = part.field === "condition" || part.fills("value", "switch_statement");
    const isGuard =
      part.fills("left", "binary_expression") &&
      part.parent?.has("&&", "||", "??", "===", "!==", "==", "!=", "instanceof");
    if (isCondition || isGuard || isAssertion(part)) return true;
    if (part.type.endsWith("statement") || isFunctionLiteral(part)) return false;
  }
  return false;
}

function isAssertion(node: Node): boolean {
  return (
    node.is("call_expression") &&
    /assert|invariant|ensure|check|valid|expect|exit|fail|panic/i.test(node.get("function")?.text ?? "")
  );
}

function isAssignedPath(node: Node): boolean {
  return (
    node.is("member_expression", "subscript_expression") &&
    node.fills("left", "assignment_expression", "augmented_assignment_expression")
  );
}

function pathText(node: Node): string {
  return node.text.replace(/[\s?!]/g, "");
}

export function usesLocalTypes(module: Module, type: Node | undefined): boolean {
  const isLocal = (name: Node): boolean => (module.bindingOf(name)?.scope ?? module.root) !== module.root;
  return type !== undefined && (module.namesIn(type).some(isLocal) || /\bthis\b/.test(type.text));
}
