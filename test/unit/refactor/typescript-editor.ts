import ts from "typescript-api";
import { TypeChecker } from "../../../src/checks/typescript/type-checker.ts";
import { TypeScriptActions } from "../../../src/vscode/refactor/typescript/actions.ts";
import { TypeScriptBackend } from "../../../src/vscode/refactor/typescript/backend.ts";

/** The commands that the plugin adds to the editor's tsserver, run in this process. */
export function typeScriptEditor() {
  const actions = new TypeScriptActions(ts, () => ({}));
  const checker = new TypeChecker({ ts, lenderFor: () => () => undefined, looseFileOptions: () => ({}) });
  const backend = new TypeScriptBackend({
    refactor: async (request) => actions.answer(request),
    check: async (request) => checker.check(request),
  });
  return {
    hasUnsavedChanges: () => false,
    checksTypes: () => true,
    proposals: backend.proposals.bind(backend),
    newErrors: backend.newErrors.bind(backend),
  };
}
