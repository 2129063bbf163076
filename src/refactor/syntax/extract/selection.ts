// The statements that are to be extracted, and how they are tied to the code around them.
import { decline, type Span } from "../../job.ts";
import { lineNumberAt } from "../../layout.ts";
import { type Context, checkNewName, checkNoReflection } from "../shared/context.ts";
import { type Binding, isLoop, type Module } from "../shared/parsing/module.ts";
import { holds, type Node, spanOf } from "../shared/parsing/tree.ts";

export interface Selection extends Span {
  module: Module;
  statements: Node[];
  first: Node;
  /** The statements with the comments that the lines hold. */
  written: Span;
  /** The function that runs the statements, or the root. */
  owner: Node;
  /** What runs as part of the statements, without the insides of functions. */
  ownNodes: Node[];
  returns: boolean;
  awaits: boolean;
  /** The variables that occur both inside and outside, in the order in which they first occur inside. */
  shared: Binding[];
}

const BLOCKS = ["statement_block", "program", "switch_case", "switch_default", "block", "module"];

export function select({ module, resolver }: Context, lines: Span & { name: string }): Selection {
  const statements = statementsIn(module, lines);
  const [first] = statements as [Node];
  const span = spanOf(statements);
  const owner = module.runnerOf(first);
  const ownNodes = statements.flatMap((statement) => statement.walk(module.dialect.isDeferred));
  checkNewName(module, lines.name);
  const isTaken =
    module.occurrences(lines.name).some(module.dialect.isName) || resolver.starredName(module, lines.name);
  if (isTaken) decline(`${lines.name} is already in use in ${module.path}`);
  checkNoReflection(module, ...(owner === module.root ? statements : [owner]));

  for (const node of ownNodes) {
    if (node.is("yield", "yield_expression")) decline(`${module.place(node)} yields from the function around it`);
    if (node.is("break_statement", "continue_statement") && !holds(span, targetOf(node) ?? module.root))
      decline(`${module.place(node)} jumps out of the lines`);
  }
  const returns = ownNodes.some((node) => node.is("return_statement"));
  const endsFunction = first.parent === owner.get("body") && first.parent?.children.at(-1) === statements.at(-1);
  if (returns && !endsFunction && !statements.some(module.dialect.alwaysLeaves))
    decline("the lines return on some paths and go on after others");
  const awaits = statements
    .flatMap((statement) =>
      statement.walk((node) => module.dialect.isDeferred(node) && !node.is("generator_expression")),
    )
    .some(
      (node) =>
        node.is("await", "await_expression") ||
        (!module.dialect.isDeferred(node) && !node.is("function_definition") && node.has("await", "async")),
    );
  const bindings = new Set(module.namesIn(...statements).flatMap((name) => module.bindingOf(name) ?? []));
  const shared = [...bindings].filter(({ uses }) => uses.some((use) => !holds(span, use)));
  const comments = module.comments.filter((comment) => holds(lines, comment));
  const written = {
    start: Math.min(span.start, comments[0]?.start ?? span.start),
    end: Math.max(span.end, comments.at(-1)?.end ?? 0),
  };
  while (module.text[written.end - 1] === "\r") written.end--;
  return { ...span, module, statements, first, written, owner, ownNodes, returns, awaits, shared };
}

/** Whether a statement around the lines can catch what they throw, and so go on with what they did before that. */
export function isGuarded({ first, owner }: Selection): boolean {
  return first
    .pathTo(owner)
    .slice(1)
    .some((node) => node.is("try_statement", "with_statement"));
}

/** Why handing the variables to a function and back would change what the code does, if it would. */
export function copyingHazard(selection: Selection): string | undefined {
  const { module, shared, statements } = selection;
  const isInside = (node: Node): boolean => holds(selection, node);
  for (const binding of shared.filter(({ scope }) => scope !== module.root)) {
    const { name, uses, declarations } = binding;
    const writes = module.writesOf(binding);
    const captured = uses.filter((use) => module.isCaptured(use, binding));
    const isWrittenInside = writes.some(isInside);
    const isSeenLate = captured.some(isInside) || captured.some((use) => isWrittenInside || writes.includes(use));
    if (module.isReassigned(binding) && isSeenLate) return `${name} is assigned again and shared with a closure`;
    if (isWrittenInside && captured.some((use) => use.start < selection.start))
      return `a closure above the lines uses ${name}`;
    const isHoisted = (node: Node): boolean => node.isIn("function_declaration") || node.is("type_identifier");
    const isReady = (node: Node): boolean => isHoisted(node) || initialiserOf(node).end <= selection.start;
    if (!isWrittenInside && !declarations.some(isReady)) return `${name} may have no value yet when the lines run`;
    const isPartlyDone = (write: Node): boolean =>
      isInside(write) && write.above((node) => node.is("expression_statement")) !== statements.at(-1);
    const outlives = module.isPython || !declarations.some(isInside);
    if (outlives && isGuarded(selection) && writes.some(isPartlyDone) && isSeenAfterError(selection, binding))
      return `an error in the lines would lose what they assigned to ${name}`;
  }
  return undefined;
}

/** A Python variable that gets its first value in the lines, and is used only below them in the same block, is not. */
function isSeenAfterError({ module, first, start }: Selection, { uses }: Binding): boolean {
  return !module.isPython || uses.some((use) => use.start < start || !holds(first.parent ?? first, use));
}

/** What must have run for a declared name to have its value. */
function initialiserOf(name: Node): Span {
  const isBoundary = (node: Node): boolean =>
    node.isIn(...BLOCKS) || node.is("variable_declarator", "parameters", "formal_parameters");
  const part = name.above(isBoundary) ?? name;
  return part.is("variable_declarator", "expression_statement", "class_declaration", "class_definition") ? part : name;
}

function targetOf(jump: Node): Node | undefined {
  const label = jump.get("label")?.text;
  if (label) return jump.above((node) => node.is("labeled_statement") && node.get("label")?.text === label);
  const isTarget = (node: Node): boolean =>
    node.field === "body" &&
    node.parent !== undefined &&
    (isLoop(node.parent) || (node.is("switch_body") && jump.is("break_statement")));
  return jump.pathTo(undefined).find(isTarget)?.parent;
}

function statementsIn(module: Module, lines: Span): Node[] {
  const { text } = module;
  const isStatement = (node: Node): boolean =>
    node.isIn(...BLOCKS) && node.field !== "value" && !node.is("case_clause");
  const first = module.nodes.find((node) => isStatement(node) && holds(lines, node));
  const statements = first?.parent?.children.filter((node) => isStatement(node) && holds(lines, node)) ?? [];
  const covered = [spanOf(statements), ...module.comments];
  const stray = [...text.slice(lines.start, lines.end).matchAll(/[^\s;]/g)]
    .map(({ index }) => ({ start: lines.start + index, end: lines.start + index + 1 }))
    .find((character) => !covered.some((span) => holds(span, character)));
  if (first && !stray) return statements;
  const cut = stray && module.nodes.findLast((node) => isStatement(node) && holds(node, stray));
  if (!cut) return decline("the lines hold no statement");
  return decline(
    `the lines must be whole statements of one block, but one runs from line ${lineNumberAt(text, cut.start)} to ${lineNumberAt(text, cut.end)}`,
  );
}
