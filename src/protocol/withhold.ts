import { canonicalPath } from "../platform/paths.ts";
import { secretMatcher } from "../platform/secrets.ts";
import type { Reference } from "./ide.ts";

const matchers = new WeakMap<readonly string[], (path: string) => boolean>();

/** Whether the file looks secret, by its own name or by that of the file that it links to. */
export function looksSecret(file: string, extraPatterns: readonly string[]): boolean {
  const matches = matchers.get(extraPatterns) ?? secretMatcher(extraPatterns);
  matchers.set(extraPatterns, matches);
  return matches(file) || matches(canonicalPath(file));
}

/** An ambient selection without its text, if its file looks secret. */
export function withholdSecret(selection: Reference, extraPatterns: readonly string[]): Reference {
  if (selection.file === null || !looksSecret(selection.file, extraPatterns)) return selection;
  return { ...selection, spans: selection.spans.map(({ text: _, ...span }) => span), withheld: "secret" };
}
