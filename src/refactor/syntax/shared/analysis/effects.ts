// What evaluating an expression can do.
import type { Module } from "../parsing/module.ts";
import type { Node } from "../parsing/tree.ts";

const CONTAINERS = "parenthesized_expression array object pair list tuple as_expression non_null_expression".split(" ");

/** Whether evaluating it runs no other code, so that leaving it out changes nothing. A property may be a getter. */
export function isInert(module: Module, node: Node): boolean {
  const { dialect } = module;
  if (dialect.isLiteral(node) || dialect.isName(node) || node.is("this", "regex", "property_identifier")) return true;
  if (node.is("arrow_function", "function_expression")) return true;
  if (node.is("lambda")) return !node.get("parameters")?.text.includes("=");
  if (node.is("dictionary")) return node.children.length === 0;
  const parts = node.is("as_expression") ? node.children.slice(0, 1) : node.children;
  return node.is(...CONTAINERS) && parts.every((part) => isInert(module, part));
}

/** Whether it is inert, and gives the same value whatever runs before it. */
function isSteady(module: Module, node: Node): boolean {
  const names = node.walk(module.dialect.isDeferred).filter(module.dialect.isName);
  return isInert(module, node) && names.every((name) => !changesBehindCalls(module, name));
}

/** Whether a call could give the variable another value. An imported one may be assigned in its own module. */
export function changesBehindCalls(module: Module, name: Node): boolean {
  const binding = module.bindingOf(name);
  if (!binding) return false;
  if (!module.isPython && module.importsOf(binding).length > 0) return true;
  if (!module.isReassigned(binding)) return false;
  const isInExpression = (write: Node): boolean =>
    write.above((node) => node.is("arguments", "argument_list")) !== undefined;
  return (
    module.isCaptured(name, binding) ||
    module.writesOf(binding).some((write) => module.isCaptured(write, binding) || isInExpression(write))
  );
}

/** Whether two expressions give the same values and effects in either order. */
export function commute(module: Module, a: Node, b: Node): boolean {
  return isSteady(module, a) || isSteady(module, b) || (isInert(module, a) && isInert(module, b));
}
