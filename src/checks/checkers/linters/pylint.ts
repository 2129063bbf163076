import { relative } from "node:path";
import { Type } from "typebox";
import { type Linter, type Problem, parseJson, severity } from "./linter.ts";
import { PYTHON_FILE } from "./python.ts";

/** Pylint works out a score only if it has looked at a statement, which is its one sign of not having skipped a file. */
const SCORED = "pi-hub-scored";
const SCORING = [
  `--evaluation=print('${SCORED}') or -(error+warning+refactor+convention)`,
  "--fail-under=0",
  "--fail-on=",
];

const PylintReport = Type.Array(
  Type.Object({
    type: Type.String(),
    line: Type.Integer(),
    column: Type.Union([Type.Integer(), Type.Null()]),
    symbol: Type.String(),
    message: Type.String(),
    path: Type.String(),
  }),
);

export const pylint: Linter = {
  name: "pylint",
  files: PYTHON_FILE,
  configs: [
    ...["pylintrc", ".pylintrc", "pylintrc.toml", ".pylintrc.toml"],
    { name: "pyproject.toml", holds: /^\s*\[tool\.pylint\b/m },
    ...["setup.cfg", "tox.ini"].map((name) => ({ name, holds: /^\[pylint\b/m })),
  ],
  program: { python: "pylint" },
  input: "stdin",
  // `ignore-paths` is matched against the path as it is given, and projects write it for relative ones.
  args: ({ paths: [path], cwd }) => [
    ...["--persistent=n", "--reports=n", "--output-format=json", ...SCORING],
    ...["--from-stdin", `./${relative(cwd, path)}`],
  ],
  env: ({ cache }) => ({ PYLINTHOME: cache }),
  // One bit for each kind of message. The lowest is for a crash, and 32 for wrong usage.
  problemExitCodes: Array.from({ length: 15 }, (_, index) => 2 * index + 2),
  parse({ stdout }) {
    // A plugin or an `init-hook` may print too.
    const json = /^\[(?:\]|$.*^\])$/ms.exec(stdout)?.[0] ?? "";
    const problems = parseJson(PylintReport, json).map(({ type, line, column, symbol, message, path }): Problem => {
      // Only a syntax error counts characters, and from 1.
      const isSyntax = symbol === "syntax-error";
      return {
        path,
        line,
        column: (column ?? 0) + (isSyntax ? 0 : 1),
        unit: isSyntax ? "character" : "byte",
        severity: severity(type === "error" || type === "fatal"),
        code: symbol,
        message: message.replace(/ \([^()]*, line \d+\)'$/, "'"),
      };
    });
    return { problems, ignored: !stdout.includes(SCORED) && !problems.some(({ path = "" }) => PYTHON_FILE.test(path)) };
  },
};
