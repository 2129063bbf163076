import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { ESLint } from "eslint";
import type { Program, SourceFile } from "typescript-api";
import { fileStamp } from "../../../platform/stamp.ts";
import { decodeText } from "../../../platform/text.ts";
import type { FileText } from "../checker.ts";

// typescript-eslint keeps its program between lints, and learns of a change only when the changed file is linted.

let lastProgram: Program | undefined;
/** The stamp that each source had on disk when it was found to be the same there. */
const confirmed = new WeakMap<SourceFile, string>();

export const PROBE_RULES = { "pi-hub/program": "warn" } as const;

/** Its one rule reports nothing, and notes the program that a lint used. */
export const PROBE_PLUGINS: Record<string, ESLint.Plugin> = {
  "pi-hub": {
    rules: {
      program: {
        create(context) {
          const { sourceCode } = context as { sourceCode?: { parserServices?: { program?: Program } } };
          lastProgram = sourceCode?.parserServices?.program;
          return {};
        },
      },
    },
  },
};

/** The files of which the last lint saw something else than `given`, or else the disk, holds: with their real text. */
export function takeOutdatedFiles(given: FileText[]): FileText[] {
  const sources = lastProgram?.getSourceFiles() ?? [];
  lastProgram = undefined;
  const texts = new Map(given.map(({ path, text }) => [path, text]));
  return sources.flatMap((source) => {
    // The text of a component is not what the compiler is shown of it.
    if (source.fileName.includes("/node_modules/") || !/\.([cm]?[jt]s|[jt]sx|json)$/.test(source.fileName)) return [];
    const path = resolve(source.fileName);
    const stamp = fileStamp(path);
    if (!texts.has(path) && confirmed.get(source) === stamp) return [];
    const text = texts.get(path) ?? (stamp && decodeText(readFileSync(path)));
    if (text !== source.text) return [{ path, text }];
    if (!texts.has(path)) confirmed.set(source, stamp);
    return [];
  });
}
