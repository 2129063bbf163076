import { Type } from "typebox";
import { type Linter, type Problem, parseJson, severity } from "./linter.ts";
import { BREAKS_THE_CODE, PYTHON_FILE } from "./python.ts";

const RuffReport = Type.Array(
  Type.Object({
    code: Type.Union([Type.String(), Type.Null()]),
    message: Type.String(),
    location: Type.Object({ row: Type.Integer(), column: Type.Integer() }),
  }),
);

export const ruff: Linter = {
  name: "ruff",
  files: PYTHON_FILE,
  configs: [".ruff.toml", "ruff.toml", { name: "pyproject.toml", holds: /^\s*\[+tool\.ruff\b/m }],
  program: { python: "ruff" },
  input: "stdin",
  args: ({ paths: [path] }) => [
    ...["check", "--no-cache", "--no-fix", "--no-fix-only", "--force-exclude", "--verbose", "--output-format=json"],
    `--stdin-filename=${path}`,
    "-",
  ],
  problemExitCodes: [1],
  optOut: /^\s*#\s*(ruff|flake8)\s*:\s*noqa\s*$/im,
  parse({ stdout, stderr }) {
    if (/Ignored path via/.test(stderr)) return { problems: [], ignored: true };
    const problems = parseJson(RuffReport, stdout).map(({ code, message, location }): Problem => {
      const isError = code === null || code === "invalid-syntax" || BREAKS_THE_CODE.test(code);
      const position = { line: location.row, column: location.column, unit: "character" } as const;
      return { ...position, severity: severity(isError), code, message };
    });
    // Before version 0.5, a syntax error is only logged unless E999 is selected.
    const [, line = 1, column = 1, message] =
      /^error: Failed to parse .*?\.pyi?:(?:(\d+):(\d+):)? (.*)/m.exec(stderr) ?? [];
    if (message && problems.length === 0)
      problems.push({ line: +line, column: +column, unit: "character", severity: "error", code: null, message });
    return { problems };
  },
  // `lint.exclude` leaves no trace, but only a file that it covers can have a syntax error and no finding.
  passedOver: async (inquiry) =>
    (await inquiry.lint(ruff.args(inquiry), ")\n")).findings.length > 0 ? [] : inquiry.paths,
};
