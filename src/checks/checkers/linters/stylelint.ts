import { Type } from "typebox";
import { splitLines } from "../../../platform/text.ts";
import { packageKey } from "../config-search.ts";
import { type Linter, outputLines, type Problem, parseJson, severity } from "./linter.ts";

const Warning = Type.Object({
  line: Type.Optional(Type.Integer()),
  column: Type.Optional(Type.Integer()),
  rule: Type.String(),
  severity: Type.String(),
  text: Type.String(),
});
const StylelintReport = Type.Array(
  Type.Object({ warnings: Type.Array(Warning), ignored: Type.Optional(Type.Boolean()) }),
);

/** No option overrides this, and it hides every fixable problem. With `--fix`, the fixed text is at least printed. */
const FIXES = /\bfix["']?\s*:\s*true/;

export const stylelint: Linter = {
  name: "stylelint",
  files: /\.(css|pcss|scss|sass|less)$/i,
  configs: [
    ...["", ".json", ".yaml", ".yml", ".js", ".mjs", ".cjs", ".ts"].map((ending) => `.stylelintrc${ending}`),
    ...[".js", ".mjs", ".cjs", ".ts"].map((ending) => `stylelint.config${ending}`),
    packageKey("stylelint"),
  ],
  program: { npm: "stylelint" },
  input: "stdin",
  args: ({ paths: [path], configHolds }) => [
    ...["--formatter=json", "--stdin", `--stdin-filename=${path}`],
    ...(configHolds(FIXES) ? ["--fix"] : []),
  ],
  problemExitCodes: [2],
  parse({ stdout, stderr }, input) {
    // From version 16 the report goes to stderr, among Node's own warnings.
    const json = outputLines(`${stderr}\n${stdout}`).find((line) => /^\[[{\]]/.test(line)) ?? "";
    const [file] = parseJson(StylelintReport, json);
    const problems = (file?.warnings ?? []).map(({ line = 1, column = 1, rule, severity: level, text }): Problem => {
      const message = text.replace(` (${rule})`, "");
      return { line, column, unit: "utf16", severity: severity(level === "error"), code: rule, message };
    });
    if (!file || file.ignored) return { problems, ignored: true };
    return { problems: stdout && !stdout.includes(json) ? [...problems, ...fixedAway(input, stdout)] : problems };
  },
};

function fixedAway(input: string, fixed: string): Problem[] {
  const [before, after] = [splitLines(input.trimEnd()), splitLines(fixed.trimEnd())];
  const index = before.findIndex((line, at) => line !== after[at]);
  const message = "Stylelint would fix this line, and maybe later ones. Run it on the file.";
  return index < 0 ? [] : [{ line: index + 1, column: 1, unit: "utf16", severity: "warning", code: "fix", message }];
}
