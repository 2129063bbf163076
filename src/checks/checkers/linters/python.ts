import { join } from "node:path";
import { Type } from "typebox";
import { type Linter, outputLines, type Problem, parseJson, severity } from "./linter.ts";

const PYTHON_FILE = /\.pyi?$/i;

/** The Pyflakes codes, which Ruff shares, of code that cannot run: bad syntax and undefined names. */
const BREAKS_THE_CODE = /^(E9|F63|F7|F82)/;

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
  parse({ stdout, stderr }) {
    if (/Ignored path via/.test(stderr)) return { problems: [], ignored: true };
    const problems = parseJson(RuffReport, stdout).map(({ code, message, location }): Problem => {
      const isError = code === null || code === "invalid-syntax" || BREAKS_THE_CODE.test(code);
      const position = { line: location.row, column: location.column, unit: "character" } as const;
      return { ...position, severity: severity(isError), code, message };
    });
    return { problems };
  },
};

export const flake8: Linter = {
  name: "flake8",
  files: PYTHON_FILE,
  configs: [".flake8", ...["setup.cfg", "tox.ini"].map((name) => ({ name, holds: /^\[flake8\]/m }))],
  program: { python: "flake8" },
  input: "stdin",
  args: ({ paths: [path] }) => [
    ...["--format=flake8:%(row)d:%(col)d:%(code)s:%(text)s", "--output-file=", "--verbose", "--verbose"],
    `--stdin-display-name=${path}`,
    "-",
  ],
  problemExitCodes: [1],
  parse({ stdout, stderr }) {
    const total = /Found a total of \d+ violations and reported (\d+)/.exec(stderr)?.[1];
    const problems = [...stdout.matchAll(/^flake8:(\d+):(\d+):(\w+):(.*)/gm)].map(
      ([, line, column, code = "", message = ""]): Problem => {
        // The style checks count characters, and those that read Python's syntax tree count bytes.
        const unit = /^[EW]\d/.test(code) ? "character" : "byte";
        const isError = BREAKS_THE_CODE.test(code);
        return { line: Number(line), column: Number(column), unit, severity: severity(isError), code, message };
      },
    );
    if (Number(total) !== problems.length) throw new Error("the total does not match");
    return { problems, ignored: /has been excluded/.test(stderr) && !/has not been excluded/.test(stderr) };
  },
};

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
  args: ({ paths: [path] }) => ["--persistent=n", "--reports=n", "--output-format=json", "--from-stdin", path],
  env: ({ cache }) => ({ PYLINTHOME: cache }),
  // One bit for each kind of message. The lowest is for a crash, and 32 for wrong usage.
  problemExitCodes: Array.from({ length: 15 }, (_, index) => 2 * index + 2),
  parse: ({ stdout }) => ({
    problems: parseJson(PylintReport, stdout).map(({ type, line, column, symbol, message, path }) => ({
      path,
      line,
      // Only a syntax error counts its column from 1.
      column: (column ?? 0) + (symbol === "syntax-error" ? 0 : 1),
      unit: "byte",
      severity: severity(type === "error" || type === "fatal"),
      code: symbol,
      message: message.replace(/ \([^()]*, line \d+\)'$/, "'"),
    })),
  }),
};

const MYPY_ERROR = /^(.+?)(?::(\d+))?(?::(\d+))?(?::\d+:\d+)?: error: (.*?)(?: {2}\[([\w-]+)\])?$/;

export const mypy: Linter = {
  name: "mypy",
  files: PYTHON_FILE,
  configs: [
    "mypy.ini",
    ".mypy.ini",
    { name: "pyproject.toml", holds: /^\s*\[+tool\.mypy\b/m },
    { name: "setup.cfg", holds: /^\[mypy\]/m },
  ],
  program: { python: "mypy" },
  input: "batch",
  args: ({ paths, cache }) => [
    ...["--show-column-numbers", "--show-error-codes", "--show-absolute-path", "--error-summary"],
    ...["--no-pretty", "--no-color-output", "--no-install-types"],
    ...[`--cache-dir=${cache}`, `--junit-xml=${join(cache, "junit.xml")}`, ...paths],
  ],
  problemExitCodes: [1, 2],
  parse({ stdout }) {
    const lines = outputLines(stdout);
    const summary = lines.at(-1) ?? "";
    if (!/^(Success: no issues found|Found \d+ errors?) in /.test(summary)) throw new Error("no summary");
    const problems = lines.flatMap((text): Problem[] => {
      const [, path, line = 1, column = 1, message, code] = MYPY_ERROR.exec(text) ?? [];
      return message ? [{ path, line: +line, column: +column, unit: "byte", severity: "error", code, message }] : [];
    });
    const stopped = summary.includes("errors prevented further checking");
    return { problems, incomplete: stopped ? "mypy checks no types while there is a syntax error" : undefined };
  },
};
