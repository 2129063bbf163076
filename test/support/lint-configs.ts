// ESLint configurations for tests. A config is code, so it can make the real ESLint slow, or make it fail.
const RULES = 'export default [{ rules: { "no-debugger": "error" } }];\n';

export const NO_DEBUGGER = { "eslint.config.mjs": RULES };

/** Runs `prelude` each time that ESLint loads the config. `here(name)` is a path beside it. */
export function lintAfter(prelude: string) {
  const imports = `import fs from "node:fs";
import { spawn } from "node:child_process";
const here = (name) => new URL(name, import.meta.url);`;
  return { "eslint.config.mjs": `${imports}\n${prelude}\n${RULES}` };
}

/** Holds every check until the file `gate` exists. */
export function gatedLint(gate: string) {
  return lintAfter(`while (!fs.existsSync(here("${gate}"))) await new Promise((resolve) => setTimeout(resolve, 10));`);
}
