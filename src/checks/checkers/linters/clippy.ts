import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { type Static, Type } from "typebox";
import { foldersUp } from "../../../platform/paths.ts";
import { type Linter, outputLines, type Problem, parseJson, severity } from "./linter.ts";

const Span = Type.Object({
  file_name: Type.String(),
  line_start: Type.Integer(),
  column_start: Type.Integer(),
  is_primary: Type.Boolean(),
});
const CompilerMessage = Type.Object({
  manifest_path: Type.String(),
  message: Type.Object({
    message: Type.String(),
    level: Type.String(),
    code: Type.Union([Type.Object({ code: Type.String() }), Type.Null()]),
    spans: Type.Array(Span),
  }),
});

export const clippy: Linter = {
  name: "clippy",
  files: /\.rs$/,
  configs: ["Cargo.toml"],
  program: { system: "cargo" },
  input: "batch",
  // `--frozen` keeps Cargo from writing Cargo.lock and from downloading. A denied lint would stop the later targets.
  args: ({ cache }) => [
    ...["clippy", "--frozen", "--quiet", "--all-targets", "--message-format=json", `--target-dir=${cache}`],
    ...["--", "--cap-lints=warn"],
  ],
  env: ({ cache }) => ({ CARGO_BUILD_BUILD_DIR: cache, RUSTUP_AUTO_INSTALL: "0" }),
  problemExitCodes: [101],
  missing: /no such (sub)?command|is not installed/,
  parse({ stdout }) {
    const lines = outputLines(stdout);
    const finished = Type.Object({ reason: Type.Literal("build-finished"), success: Type.Boolean() });
    const { success } = parseJson(finished, lines.at(-1) ?? "");
    const problems = lines
      .filter((line) => line.startsWith('{"reason":"compiler-message"'))
      .flatMap((line) => toProblems(parseJson(CompilerMessage, line)));
    if (!success && !problems.some(({ severity }) => severity === "error")) throw new Error("the build failed");
    return { problems, incomplete: success ? undefined : "Clippy lints only a crate that compiles" };
  },
};

function toProblems({
  manifest_path,
  message: { message, level, code, spans },
}: Static<typeof CompilerMessage>): Problem[] {
  const span = spans.find(({ is_primary }) => is_primary);
  if (!span) return [];
  // The name is relative to the workspace, which is the package's folder or one above it.
  const candidates = [...foldersUp(dirname(manifest_path))].map((folder) => resolve(folder, span.file_name));
  const position = { path: candidates.find((path) => existsSync(path)) ?? span.file_name, line: span.line_start };
  const kind = { severity: severity(level.startsWith("error")), code: code?.code };
  return [{ ...position, column: span.column_start, unit: "character", ...kind, message }];
}
