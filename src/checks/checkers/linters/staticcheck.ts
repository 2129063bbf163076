import { basename } from "node:path";
import { type Static, Type } from "typebox";
import { failure } from "../run-command.ts";
import { type Linter, outputLines, type Problem, parseJson } from "./linter.ts";

const Diagnostic = Type.Object({
  code: Type.String(),
  message: Type.String(),
  location: Type.Object({ file: Type.String(), line: Type.Integer(), column: Type.Integer() }),
});

const BUILT_FILES = ["GoFiles", "CgoFiles", "TestGoFiles", "XTestGoFiles"]
  .map((list) => `{{range .${list}}}{{println .}}{{end}}`)
  .join("");

export const staticcheck: Linter = {
  name: "staticcheck",
  files: /\.go$/,
  configs: ["staticcheck.conf", { name: "go.mod", holds: /honnef\.co\/go\/tools/ }],
  program: { system: "staticcheck" },
  input: "folder",
  runsBesideFile: true,
  args: () => ["-f", "json", "."],
  env: ({ cache }) => ({ STATICCHECK_CACHE: cache, GOPROXY: "off" }),
  problemExitCodes: [1],
  bomColumns: 3,
  parse({ stdout, stderr }) {
    if (stderr.includes("matched no packages") || stdout.includes('"message":"build constraints exclude all'))
      return { problems: [], ignored: true };
    const problems = outputLines(stdout).flatMap((line) => toProblems(parseJson(Diagnostic, line)));
    const stopped = problems.some(({ code }) => code === "compile");
    return { problems, incomplete: stopped ? "staticcheck lints only a package that compiles" : undefined };
  },
  // A file for another system, or behind a build tag, is no part of the package here.
  async passedOver({ paths, run }) {
    const listed = await run("go", ["list", "-e", "-f", BUILT_FILES, "."]);
    if (listed.exitCode !== 0) throw failure(listed, "go list failed");
    const built = new Set(outputLines(listed.stdout));
    return paths.filter((path) => !built.has(basename(path)));
  },
};

function toProblems({ code, message, location: { file, line, column } }: Static<typeof Diagnostic>): Problem[] {
  const kind = { code, unit: "byte", severity: code === "compile" ? "error" : "warning" } as const;
  if (file) return [{ ...kind, path: file, line, column, message }];
  // The compiler's errors come as one message, with their positions in the text.
  const errors = [...message.matchAll(/^(.+?\.go):(\d+):(\d+): (.*)/gm)];
  if (errors.length === 0) throw new Error("the package did not load");
  return errors.map(([, path, line, column, message = ""]) => {
    return { ...kind, path, line: Number(line), column: Number(column), message };
  });
}
