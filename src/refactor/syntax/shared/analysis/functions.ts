import { decline } from "../../../job.ts";
import { FUNCTION_DECLARATIONS, isFunctionLiteral } from "../parsing/script.ts";
import type { Node } from "../parsing/tree.ts";
import type { Definition } from "./meaning.ts";

export interface DeclaredFunction extends Definition {
  /** The one with the body. */
  node: Node;
  body: Node;
  overloads: Node[];
  /** The variable that holds it, if it is a function expression. */
  declarator?: Node;
  /** Its first parameter is the object before the dot. */
  takesSelf?: boolean;
}

export function functionOf(definition: Definition): DeclaredFunction {
  const { module, binding } = definition;
  const holders = binding.declarations.flatMap((name) => name.parent ?? []);
  const nodes = holders.map((holder) => (holder.is("variable_declarator") && holder.get("value")) || holder);
  const isFunction = (node: Node): boolean =>
    node.is(...FUNCTION_DECLARATIONS, "function_definition") || isFunctionLiteral(node);
  const node = nodes.at(-1);
  const body = node?.get("body");
  if (!node || !body || !nodes.every(isFunction)) decline(`${binding.name} is not a function`);
  if (module.isReassigned(binding)) decline(`${binding.name} is defined or assigned more than once`);
  if (node.isIn("decorated_definition")) decline(`${binding.name} has a decorator, which can change how it is called`);
  const declarator = holders.find((holder) => holder.is("variable_declarator"));
  if (declarator && node.get("name")) decline(`${binding.name} has a second name inside`);
  return { ...definition, node, body, overloads: nodes.slice(0, -1), declarator };
}

/** The whole statements that declare a name, with `export` and decorators. */
export function declaringStatements({ module, binding }: Definition): Node[] {
  const isStatement = (node: Node): boolean =>
    node.isIn("program", "module", "block", "statement_block", "switch_case", "switch_default");
  const statements = [...new Set(binding.declarations.flatMap((name) => name.above(isStatement) ?? []))];
  const isSibling = (name: Node): boolean =>
    module.dialect.scopeDeclaredBy(name) === binding.scope && name.text !== binding.name;
  const sibling = statements
    .flatMap((statement) => statement.walk(module.dialect.isDeferred))
    .find((node) => module.dialect.isName(node) && isSibling(node));
  if (sibling) decline(`one statement declares both ${binding.name} and ${sibling.text}`);
  return statements;
}
