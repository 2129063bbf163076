// Which Python variables are certain to have a value at a place.
import type { Binding, Module } from "../parsing/module.ts";
import { onEveryPath } from "../parsing/python.ts";
import { holds, type Node } from "../parsing/tree.ts";

/** Whether no way through `statement` leaves the variable without a new value. */
export function assigns(module: Module, statement: Node, binding: Binding): boolean {
  const writes = module.writesOf(binding).filter((write) => !isUncertain(write));
  return onEveryPath(statement, (simple) => {
    const own = writes.filter((write) => holds(simple, write) && module.runnerOf(write) === module.runnerOf(simple));
    if (!simple.is("with_statement"))
      return own.some((write) => !simple.is("class_definition") || write.parent === simple);
    const body = simple.get("body") as Node;
    // A `with` can swallow an error, and so leave an earlier value in place of the one that its body assigns.
    const hasEarlierValue = module.writesOf(binding).some((write) => write.start < statement.start);
    return own.some((write) => !holds(body, write)) || (!hasEarlierValue && assigns(module, body, binding));
  });
}

/** Whether the variable is certain to get a value between the offset `since` and `place`, within one call. */
export function isAssignedBefore(module: Module, place: Node, binding: Binding, since: number): boolean {
  const writes = module.writesOf(binding).filter((write) => write.start >= since);
  return place.pathTo(binding.scope).some((node) => {
    const { parent } = node;
    if (!parent) return false;
    if (parent.is("block", "module")) {
      const earlier = parent.children.filter(({ start, end }) => start >= since && end <= node.start);
      return earlier.some((statement) => assigns(module, statement, binding));
    }
    if (node.is("else_clause") && parent.is("try_statement"))
      return parent.start >= since && parent.all("body").some((body) => assigns(module, body, binding));
    const bindsForBody =
      node.is("block") &&
      parent.is("for_statement", "with_statement", "except_clause", "case_clause", "function_definition");
    return (
      bindsForBody &&
      writes.some((write) => write.start >= parent.start && write.end <= node.start && !write.isIn("named_expression"))
    );
  });
}

export function isRead(module: Module, use: Node): boolean {
  return !module.dialect.isWrite(use) || use.isIn("augmented_assignment") || isUnbinding(use);
}

/** `del x`, and the `as x` of an `except`, which deletes `x` at its end. */
export function isUnbinding(use: Node): boolean {
  const isCaught = use.isIn("as_pattern_target") && (use.parent?.parent?.isIn("except_clause") ?? false);
  return (
    isCaught || (use.above((node) => node.is("delete_statement")) !== undefined && !use.isIn("subscript", "attribute"))
  );
}

function isUncertain(write: Node): boolean {
  return (
    write.isIn("named_expression") || (write.isIn("assignment") && !write.parent?.get("right")) || isUnbinding(write)
  );
}
