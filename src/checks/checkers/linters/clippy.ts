import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { type Static, Type } from "typebox";
import { Check } from "typebox/value";
import { remembered } from "../../../platform/collections.ts";
import { canonicalPath, foldersUp } from "../../../platform/paths.ts";
import { type Linter, outputLines, type Problem, parseJson, severity } from "./linter.ts";

const Span = Type.Object({
  file_name: Type.String(),
  line_start: Type.Integer(),
  column_start: Type.Integer(),
  is_primary: Type.Boolean(),
});
const Expanded = Type.Object({ expansion: Type.Object({ span: Span }) });
const Artifact = Type.Object({
  manifest_path: Type.String(),
  target: Type.Object({ name: Type.String() }),
  filenames: Type.Array(Type.String()),
});
const Finished = Type.Object({ reason: Type.Literal("build-finished"), success: Type.Boolean() });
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
    const { success } = parseJson(Finished, lines.at(-1) ?? "");
    const places = new Map<string, string>();
    const problems = lines
      .filter((line) => line.startsWith('{"reason":"compiler-message"'))
      .flatMap((line) => toProblems(parseJson(CompilerMessage, line), places));
    if (!success && !problems.some(({ severity }) => severity === "error")) throw new Error("the build failed");
    return { problems, incomplete: success ? undefined : "Clippy lints only a crate that compiles" };
  },
  // A file that no `mod` leads to, or only one behind a feature that is off, is never compiled.
  async passedOver({ paths, output }) {
    const names = new Set(paths.map((path) => basename(path)));
    const artifacts = outputLines(output.stdout)
      .filter((line) => line.startsWith('{"reason":"compiler-artifact"') && line.includes("path+file:"))
      .map((line) => sourcesOf(parseJson(Artifact, line), names));
    const compiled = new Set((await Promise.all(artifacts)).flat());
    return paths.filter((path) => !compiled.has(path));
  },
};

function toProblems(
  { manifest_path, message: { message, level, code, spans } }: Static<typeof CompilerMessage>,
  places: Map<string, string>,
): Problem[] {
  let span = spans.find(({ is_primary }) => is_primary);
  // An error inside another crate's macro belongs to the place that uses it.
  while (span && isAbsolute(span.file_name) && Check(Expanded, span)) span = span.expansion.span;
  if (!span) return [];
  const name = span.file_name;
  const path = remembered(places, `${manifest_path}\0${name}`, () => locate(manifest_path, name));
  const position = { path, line: span.line_start, column: span.column_start };
  return [{ ...position, unit: "character", severity: severity(level.startsWith("error")), code: code?.code, message }];
}

/** Of the files that went into an artifact, those called one of `names`. The compiler lists them beside it. */
async function sourcesOf(
  { manifest_path, target, filenames: [file = ""] }: Static<typeof Artifact>,
  names: Set<string>,
): Promise<string[]> {
  const hash = [...file.matchAll(/\b[\da-f]{16}\b/g)].at(-1)?.[0];
  const rules = await readFile(join(dirname(file), `${target.name.replaceAll("-", "_")}-${hash}.d`), "utf8");
  const sources = outputLines(rules).flatMap((line) =>
    line.endsWith(":") ? line.slice(0, -1).replaceAll("\\ ", " ") : [],
  );
  return sources.filter((name) => names.has(basename(name))).map((name) => canonicalPath(locate(manifest_path, name)));
}

/** A name is relative to the workspace, which is the package's folder or one above it. */
function locate(manifest: string, name: string): string {
  return [...foldersUp(dirname(manifest))].map((folder) => resolve(folder, name)).find(existsSync) ?? name;
}
