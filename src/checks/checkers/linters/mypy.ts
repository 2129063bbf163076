import { join } from "node:path";
import { writePrivateFile } from "../../../platform/state.ts";
import { type Linter, outputLines, type Problem, type Run } from "./linter.ts";
import { PYTHON_FILE } from "./python.ts";

const IGNORES_ERRORS = /\bignore_errors\b/;
const SURELY_WRONG = 'number: int = ""\nmissing\n';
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
  args,
  problemExitCodes: [1, 2],
  optOut: /^# mypy:.*\bignore[-_]errors\b(?!\s*=\s*false)/im,
  parse({ stdout }) {
    const lines = outputLines(stdout);
    const summary = lines.at(-1) ?? "";
    if (!/^(Success: no issues found|Found \d+ errors?) in /.test(summary)) throw new Error("no summary");
    const problems = lines.flatMap((text): Problem[] => {
      const [, path, line = 1, column = 1, message, code] = MYPY_ERROR.exec(text) ?? [];
      const unit = code === "syntax" ? "character" : "byte";
      return message ? [{ path, line: +line, column: +column, unit, severity: "error", code, message }] : [];
    });
    const stopped = summary.includes("errors prevented further checking");
    return {
      problems,
      incomplete: stopped ? "mypy checks no types while a file cannot be parsed or loaded" : undefined,
      needsOwnRun: problems.find(({ message }) => message.startsWith("Duplicate module named"))?.path,
    };
  },
  // Mypy does not say which modules `ignore_errors` covers, so it is shown a wrong text in their place.
  async passedOver({ paths, cache, configHolds, lint }) {
    if (!configHolds(IGNORES_ERRORS)) return [];
    const shadow = join(cache, "wrong.py");
    await writePrivateFile(shadow, SURELY_WRONG);
    const shadows = paths.flatMap((path) => ["--shadow-file", path, shadow]);
    const { findings, incomplete } = await lint([...shadows, ...args({ paths, cache: join(cache, "shadowed") })]);
    return incomplete ? [] : paths.filter((path) => !findings.some((finding) => finding.path === path));
  },
};

function args({ paths, cache }: Pick<Run, "paths" | "cache">): string[] {
  return [
    ...["--show-column-numbers", "--show-error-codes", "--show-absolute-path", "--error-summary"],
    ...["--no-pretty", "--no-color-output", "--no-install-types"],
    ...[`--cache-dir=${cache}`, `--junit-xml=${join(cache, "junit.xml")}`, ...paths],
  ];
}
