import { Type } from "typebox";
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

export const stylelint: Linter = {
  name: "stylelint",
  files: /\.(css|pcss|scss|sass|less)$/i,
  configs: [
    ...["", ".json", ".yaml", ".yml", ".js", ".mjs", ".cjs"].map((ending) => `.stylelintrc${ending}`),
    ...[".js", ".mjs", ".cjs", ".ts"].map((ending) => `stylelint.config${ending}`),
    packageKey("stylelint"),
  ],
  program: { npm: "stylelint" },
  input: "stdin",
  args: ({ paths: [path] }) => ["--formatter=json", "--stdin", `--stdin-filename=${path}`],
  problemExitCodes: [2],
  parse({ stdout, stderr }) {
    // From version 16 the report goes to stderr, among Node's own warnings.
    const json = outputLines(`${stdout}\n${stderr}`).find((line) => /^\[[{\]]/.test(line));
    const [file] = parseJson(StylelintReport, json ?? "");
    const problems = (file?.warnings ?? []).map(({ line = 1, column = 1, rule, severity: level, text }): Problem => {
      const message = text.replace(` (${rule})`, "");
      return { line, column, unit: "utf16", severity: severity(level === "error"), code: rule, message };
    });
    return { problems, ignored: !file || file.ignored };
  },
};
