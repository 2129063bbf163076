// Late findings that their session has not been told yet, kept on disk so that another hub can tell them.
import { readdir, readFile, rm, stat } from "node:fs/promises";
import { Type } from "typebox";
import { Check } from "typebox/value";
import { stateKey, statePath, writePrivateFile } from "../platform/state.ts";
import { Outcome } from "./report/outcome.ts";

const Stored = Type.Object({ version: Type.Literal(1), outcomes: Type.Array(Outcome) });

const KEPT_MS = 7 * 24 * 60 * 60_000;
const KEPT_PER_FILE = 50;
const KEPT_FILES = 200;

export class Undelivered {
  readonly #file: string;
  #writes: Promise<unknown> = Promise.resolve();
  #isStored = false;

  constructor(root: string, sessionId: string) {
    this.#file = statePath("findings", `${stateKey(JSON.stringify([root, sessionId]))}.json`);
  }

  async load(): Promise<Outcome[]> {
    const json: unknown = await readFile(this.#file, "utf8")
      .then(JSON.parse)
      .catch(() => undefined);
    this.#isStored ||= json !== undefined;
    return Check(Stored, json) ? json.outcomes : [];
  }

  /** Replaces what is kept. If that fails, the findings are still in memory, so the failure is let pass. */
  save(outcomes: Outcome[]): Promise<unknown> {
    if (outcomes.length === 0 && !this.#isStored) return this.#writes;
    this.#isStored = outcomes.length > 0;
    const write = async (): Promise<void> => {
      if (outcomes.length === 0) return rm(this.#file, { force: true });
      await writePrivateFile(this.#file, JSON.stringify({ version: 1, outcomes: outcomes.map(capped) }));
      await pruneOld();
    };
    this.#writes = this.#writes.then(write).catch(() => {});
    return this.#writes;
  }
}

function capped(outcome: Outcome): Outcome {
  const files = outcome.files
    .filter(({ hash }) => hash !== "unknown")
    .map((file) => ({
      ...file,
      fixed: [],
      findings: file.findings.filter(({ age }) => age !== "old").slice(0, KEPT_PER_FILE),
    }));
  return { ...outcome, files: files.slice(0, KEPT_FILES) };
}

async function pruneOld(): Promise<void> {
  for (const name of await readdir(statePath("findings"))) {
    const file = statePath("findings", name);
    if (Date.now() - (await stat(file)).mtimeMs > KEPT_MS) await rm(file, { force: true });
  }
}
