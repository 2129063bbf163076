import { SCRIPT_FILE } from "../../checks/typescript/config-of.ts";
import type { RefactorEditor } from "../../refactor/editor.ts";
import { hasUnsavedChanges } from "../checks/documents.ts";
import { Tsserver } from "../checks/tsserver.ts";
import { providerProposals } from "./providers.ts";
import { TypeScriptBackend } from "./typescript/backend.ts";

/** Lends the refactorings this window's language servers. */
export function windowRefactorEditor(): RefactorEditor {
  const tsserver = new Tsserver();
  const typescript = new TypeScriptBackend(tsserver);
  const checksTypes = (path: string): boolean => SCRIPT_FILE.test(path) && tsserver.isAvailable;
  return {
    hasUnsavedChanges,
    checksTypes,
    proposals: (job, related, signal) =>
      checksTypes(job.path) ? typescript.proposals(job, related, signal) : providerProposals(job, related, signal),
    newErrors: (changes, related, signal) => typescript.newErrors(changes, related, signal),
  };
}
