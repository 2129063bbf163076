import { type Linter, type Problem, severity } from "./linter.ts";
import { BREAKS_THE_CODE, PYTHON_FILE } from "./python.ts";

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
  optOut: /^\s*# flake8[:=]\s*noqa\s*$/im,
  parse({ stdout, stderr }) {
    const total = /Found a total of \d+ violations and reported (\d+)/.exec(stderr)?.[1];
    const problems = [...stdout.matchAll(/^flake8:(\d+):(\d+):(\w+):(.*)/gm)].map(
      ([, line, column, code = "", message = ""]): Problem => {
        // The style checks and the parser count characters, and those that read Python's syntax tree count bytes.
        const unit = /^[EW]\d/.test(code) ? "character" : "byte";
        const isError = BREAKS_THE_CODE.test(code);
        return { line: Number(line), column: Number(column), unit, severity: severity(isError), code, message };
      },
    );
    if (Number(total) !== problems.length) throw new Error("the total does not match");
    return { problems, ignored: /has been excluded/.test(stderr) && !/has not been excluded/.test(stderr) };
  },
};
