import type { TypeCheckRequest, TypeCheckResult } from "../../../checks/typescript/api.ts";
import { configOf, SCRIPT_FILE } from "../../../checks/typescript/config-of.ts";
import { groupBy } from "../../../platform/collections.ts";
import type { Finding } from "../../../protocol/findings.ts";
import type { NewError, RefactorEditor, TextChange } from "../../../refactor/editor.ts";
import { decline, type Job, type Proposal, unwrap } from "../../../refactor/job.ts";
import type { TypeScriptAnswer, TypeScriptRequest } from "./api.ts";

/** The commands that our plugin adds to tsserver. */
export interface TypeScriptServer {
  refactor(request: TypeScriptRequest, signal: AbortSignal): Promise<TypeScriptAnswer>;
  check(request: TypeCheckRequest, signal: AbortSignal): Promise<TypeCheckResult>;
}

const CHECK_BUDGET_MS = 30_000;

export class TypeScriptBackend implements Pick<RefactorEditor, "proposals" | "newErrors"> {
  readonly #server: TypeScriptServer;

  constructor(server: TypeScriptServer) {
    this.#server = server;
  }

  async *proposals(job: Job, related: string[], signal: AbortSignal): AsyncIterable<Proposal> {
    if (job.kind === "inlineFunction" || job.kind === "changeSignature") return;
    const request = { config: configOf(job.path), related: related.filter(isScript), job };
    for (let choice = 0; choice === 0 || job.kind === "extractFunction"; choice++) {
      const proposal = unwrap(await this.#server.refactor({ ...request, choice }, signal));
      if (!proposal) return;
      yield proposal;
    }
  }

  async newErrors(changes: TextChange[], related: string[], signal: AbortSignal): Promise<NewError[]> {
    const files = changes
      .filter(({ path }) => isScript(path))
      .map(({ path, before, after }) => ({ path, before, after }));
    const configs = new Set(files.filter(({ before }) => before !== null).map(({ path }) => configOf(path)));
    for (const config of configs) {
      const alsoInclude = config ? undefined : related.filter(isScript);
      const request = { config, files, alsoInclude, scope: "both", isPlan: true, budgetMs: CHECK_BUDGET_MS } as const;
      const { observations, leftOver } = await this.#server.check(request, signal);
      const errors = added(
        observations.flatMap(({ earlier }) => earlier ?? []),
        observations.flatMap(({ now }) => now),
      );
      if (errors.length > 0) return errors;
      if (leftOver > 0) decline(`the type check of the result ran out of time with ${leftOver} files to go`);
    }
    return [];
  }
}

/** Old errors move with their code and change with its names, so they are counted by kind over all files. */
function added(before: Finding[], after: Finding[]): Finding[] {
  const byCode = (findings: Finding[]): Map<string | undefined, Finding[]> =>
    groupBy(
      findings.filter(({ severity }) => severity === "error"),
      ({ code }) => code,
    );
  const old = byCode(before);
  return [...byCode(after)].flatMap(([code, findings]) => {
    const known = old.get(code) ?? [];
    const unseen = findings.filter(({ message }) => !known.some((other) => other.message === message));
    return findings.length <= known.length ? [] : unseen.length > 0 ? unseen : findings;
  });
}

function isScript(path: string): boolean {
  return SCRIPT_FILE.test(path);
}
