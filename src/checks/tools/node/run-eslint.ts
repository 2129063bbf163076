import type { ESLint, Linter } from "eslint";
import type { Finding } from "../../../protocol/findings.ts";
import type { CheckerResult } from "../../checker.ts";
import type { EslintRequest } from "./api.ts";
import { loadPackage } from "./modules.ts";

/** What versions 8 to 10 export between them. */
interface Engines {
  ESLint?: typeof ESLint;
  FlatESLint?: typeof ESLint;
  LegacyESLint?: typeof ESLint;
}

const flatEngines = new Map<string, ESLint>();

export async function runEslint(request: EslintRequest): Promise<CheckerResult> {
  // Plugins find their own settings from the working directory.
  process.chdir(request.cwd);
  const eslint = request.flatConfig ? flatEngine(request) : eslintrcEngine(request);
  const result: CheckerResult = { findings: [], ignored: [] };
  for (const { path, text } of request.files) {
    const covered = request.flatConfig || (await eslintrcCovers(eslint, path));
    const [report] = covered ? await eslint.lintText(text, { filePath: path, warnIgnored: false }) : [];
    if (!report) result.ignored.push(path);
    for (const message of report?.messages ?? []) result.findings.push(toFinding(path, message));
  }
  return result;
}

function flatEngine({ packageFolder, cwd, configStamp, flatConfig }: EslintRequest): ESLint {
  let engine = flatEngines.get(configStamp);
  if (!engine) {
    const current = loadPackage<{ ESLint: typeof ESLint }>(packageFolder).ESLint;
    const Engine = (current.version.startsWith("8.") && otherEngines(packageFolder).FlatESLint) || current;
    engine = new Engine({ cwd, overrideConfigFile: flatConfig });
    flatEngines.set(configStamp, engine);
  }
  return engine;
}

/** A new engine each time, since only that reads the JSON and YAML files behind `extends` again. */
function eslintrcEngine({ packageFolder, cwd }: EslintRequest): ESLint {
  const current = loadPackage<{ ESLint: typeof ESLint }>(packageFolder).ESLint;
  const Engine = Number.parseInt(current.version, 10) <= 8 ? current : otherEngines(packageFolder).LegacyESLint;
  if (!Engine) throw new Error(`ESLint ${current.version} does not read eslintrc files; it needs an eslint.config.js`);
  return new Engine({ cwd });
}

function otherEngines(packageFolder: string): Engines {
  return loadPackage<Engines>(packageFolder, "/use-at-your-own-risk");
}

/** An eslintrc engine lints whatever it is handed, and would call a TypeScript file a syntax error. */
async function eslintrcCovers(eslint: ESLint, path: string): Promise<boolean> {
  if (/\.([cm]?js|jsx)$/i.test(path)) return true;
  return Boolean(Reflect.get((await eslint.calculateConfigForFile(path)) ?? {}, "parser"));
}

function toFinding(path: string, { line, column, severity, ruleId, message }: Linter.LintMessage): Finding {
  const position = { path, line: Math.max(line || 1, 1), column: Math.max(column || 1, 1) };
  const code = ruleId ? { code: ruleId } : {};
  return { ...position, severity: severity === 2 ? "error" : "warning", source: "eslint", ...code, message };
}
