import type { ESLint, Linter } from "eslint";
import type { Finding } from "../../../protocol/findings.ts";
import type { FileText } from "../checker.ts";
import type { ChildResult, EslintRequest } from "./api.ts";
import { loadPackage } from "./modules.ts";
import { PROBE_PLUGINS, PROBE_RULES, takeOutdatedFiles } from "./typed-linting.ts";

/** What versions 8 to 10 export between them. */
interface Engines {
  ESLint?: typeof ESLint;
  FlatESLint?: typeof ESLint;
  LegacyESLint?: typeof ESLint;
}

/** With more outdated files than this, starting afresh is quicker than linting each. */
const MAX_REFRESHED = 20;

const flatEngines = new Map<string, ESLint>();

export async function runEslint(request: EslintRequest): Promise<ChildResult> {
  // Plugins find their own settings from the working directory.
  process.chdir(request.cwd);
  const eslint = request.flatConfig ? flatEngine(request) : eslintrcEngine(request);
  const lint = ({ path, text }: FileText): Promise<ESLint.LintResult[]> =>
    eslint.lintText(text, { filePath: path, warnIgnored: false });
  const result: ChildResult = { findings: [], ignored: [] };
  for (const file of request.files) {
    const { path } = file;
    const covered = request.flatConfig || (await eslintrcCovers(eslint, path));
    let [report] = covered ? await lint(file) : [];
    const outdated = takeOutdatedFiles(request.files);
    if (outdated.length > 0) {
      for (const other of outdated.slice(0, MAX_REFRESHED)) await lint(other);
      [report] = await lint(file);
      if (takeOutdatedFiles(request.files).length > 0) result.needsNewChild = true;
    }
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
    engine = new Engine({
      cwd,
      overrideConfigFile: flatConfig,
      overrideConfig: { plugins: PROBE_PLUGINS, rules: PROBE_RULES },
    });
    flatEngines.set(configStamp, engine);
  }
  return engine;
}

/** A new engine each time, since only that reads the JSON and YAML files behind `extends` again. */
function eslintrcEngine({ packageFolder, cwd }: EslintRequest): ESLint {
  const current = loadPackage<{ ESLint: typeof ESLint }>(packageFolder).ESLint;
  const Engine = Number.parseInt(current.version, 10) <= 8 ? current : otherEngines(packageFolder).LegacyESLint;
  if (!Engine) throw new Error(`ESLint ${current.version} does not read eslintrc files; it needs an eslint.config.js`);
  const overrideConfig: object = { plugins: Object.keys(PROBE_PLUGINS), rules: PROBE_RULES };
  return new Engine({ cwd, plugins: PROBE_PLUGINS, overrideConfig });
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
