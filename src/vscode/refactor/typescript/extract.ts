import type TypeScript from "typescript-api";
import { decline, type JobOf } from "../../../refactor/job.ts";
import { applyEdits, literalPattern, wordPattern } from "../../../refactor/layout.ts";
import { type Actions, type Changes, textEdits } from "./context.ts";

/** The outermost scope that can hold the function comes first. */
export function extraction(
  actions: Actions,
  { start, end, name }: JobOf<"extractFunction">,
  choice: number,
): Changes | undefined {
  const { service, file, format, preferences } = actions;
  const range = { pos: start + Math.max(0, file.text.slice(start, end).search(/\S/)), end };
  const [refactor] = service.getApplicableRefactors(
    file.fileName,
    range,
    preferences,
    "invoked",
    "refactor.extract.function",
  );
  const offered =
    refactor?.actions.filter((action) => action.name.startsWith("function_scope") && !action.notApplicableReason) ?? [];
  if (offered.length === 0) decline(refactor?.actions[0]?.notApplicableReason ?? "it cannot extract these lines");
  const action = offered.toReversed()[choice];
  const result =
    refactor &&
    action &&
    service.getEditsForRefactor(file.fileName, format, range, refactor.name, action.name, preferences);
  if (result?.renameLocation === undefined) return undefined;
  const after = applyEdits(
    file.text,
    result.edits.filter(({ fileName }) => fileName === file.fileName).flatMap(textEdits),
  );
  const placeholder = wordPattern(
    /^[\w$]+/.exec(after.slice(result.renameLocation))?.[0] ?? decline("it gave the function no name"),
  );
  if (after[result.renameLocation - 1] === ".") checkNewMethod(actions, start, name);
  // The placeholder is unlike every name in the file, but the lines may hold it as text.
  if (file.text.slice(start, end).match(placeholder)) decline("the lines hold the name that it gives a new function");
  return result.edits.map((edit) => ({
    ...edit,
    textChanges: edit.textChanges.map(({ span, newText }) => ({
      span,
      newText: newText.replace(placeholder, () => name),
    })),
  }));
}

/** A new method must neither override one nor be overridden, and the compiler allows both. */
function checkNewMethod({ ts, program, file }: Actions, at: number, name: string): void {
  const checker = program.getTypeChecker();
  const inherits = (node: TypeScript.Node): boolean =>
    node.pos <= at &&
    at < node.end &&
    ((ts.isClassLike(node) && !!checker.getTypeAtLocation(node).getProperty(name)) ||
      !!ts.forEachChild(node, inherits));
  const declaration = new RegExp(`^\\s*(\\w+ )*${literalPattern(name)}\\s*[(<=]`, "m");
  const mayOverride = ({ isDeclarationFile, text }: TypeScript.SourceFile): boolean =>
    !isDeclarationFile && text.includes(name) && /\bextends\b/.test(text) && declaration.test(text);
  if (inherits(file) || program.getSourceFiles().some(mayOverride))
    decline(`a related class may have a ${name} already`);
}
