// New code is written as the file around it is.

import { decline } from "../../../job.ts";
import type { Module } from "../parsing/module.ts";
import { becomesHtmlTag } from "../parsing/script.ts";
import type { Node } from "../parsing/tree.ts";

export function semicolonOf(module: Module): string {
  const statement = module.nodes.find((node) =>
    node.is("import_statement", "expression_statement", "return_statement"),
  );
  return module.isPython || statement?.has(";") === false ? "" : ";";
}

export function quoteOf(module: Module): string {
  return (module.imports[0]?.sourceNode ?? module.nodes.find((node) => node.is("string")))?.text[0] === "'" ? "'" : '"';
}

/** `text` as it must be written at the start of `statement`, so as not to continue the statement before. */
export function statementAt(module: Module, statement: Node, text: string): string {
  const siblings = statement.parent?.children ?? [];
  const previous =
    statement.field === "" || statement.isIn("switch_case", "switch_default")
      ? siblings[siblings.indexOf(statement) - 1]
      : undefined;
  const continues =
    !module.isPython && previous && !previous.text.endsWith(";") && !previous.get("body") && /^[([`+\-/<]/.test(text);
  return continues ? `;${text}` : text;
}

/** What stands in the place of a name when `text` takes over its value. */
export function respelt(module: Module, node: Node, text: string): string {
  const field = node.above((above) => above.is("interpolation"));
  if (field?.has("=") && text !== node.text) decline(`${module.place(node)} prints the name ${node.text}`);
  if (becomesHtmlTag(node, text)) decline(`${module.place(node)} would make an HTML tag of ${text}`);
  return node.type.startsWith("shorthand") && text !== node.text ? `${node.text}: ${text}` : text;
}
