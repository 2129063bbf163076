import { Type } from "typebox";
import { type Linter, outputLines, type Problem, parseJson, severity } from "./linter.ts";

const Offense = Type.Object({
  severity: Type.String(),
  message: Type.String(),
  cop_name: Type.String(),
  location: Type.Object({ line: Type.Integer(), column: Type.Integer() }),
});
const RubocopReport = Type.Object({ files: Type.Array(Type.Object({ offenses: Type.Array(Offense) })) });

export const rubocop: Linter = {
  name: "rubocop",
  files: /(\.(rb|rake|gemspec|ru)|[\\/](Gemfile|Rakefile))$/,
  configs: [".rubocop.yml"],
  program: { gem: "rubocop" },
  input: "stdin",
  args: ({ paths: [path] }) => ["--format", "json", "--cache", "false", "--force-exclusion", "--stdin", path],
  problemExitCodes: [1],
  missing: /GemNotFound|command not found: rubocop/,
  parse({ stdout, stderr }) {
    if (/^An error occurred while/m.test(stderr)) throw new Error("a cop crashed");
    const json = outputLines(stdout).find((line) => line.startsWith("{"));
    const [file] = parseJson(RubocopReport, json ?? "").files;
    const problems = (file?.offenses ?? []).map(({ severity: level, message, cop_name: code, location }): Problem => {
      const isError = level === "error" || level === "fatal";
      const position = { line: location.line, column: location.column, unit: "character" } as const;
      return { ...position, severity: severity(isError), code, message: message.replace(`${code}: `, "") };
    });
    return { problems, ignored: !file };
  },
};
