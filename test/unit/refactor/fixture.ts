// A fixture is a small program. `//- name` starts a file, and «marks» hold the lines or the name to refactor.

import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import ts from "typescript-api";
import { remembered } from "../../../src/platform/collections.ts";
import { displayPath } from "../../../src/platform/paths.ts";
import { contentHash } from "../../../src/platform/text.ts";
import { writeAll } from "../../../src/platform/write-all.ts";
import { refusalData } from "../../../src/protocol/refusal.ts";
import { solve } from "../../../src/refactor/backends.ts";
import { lineEndAt, lineStartAt } from "../../../src/refactor/layout.ts";
import { SYNTAX_HANDLERS } from "../../../src/refactor/syntax/backend.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { typeScriptEditor } from "./typescript-editor.ts";

const OPTIONS = {
  strict: true,
  noEmit: true,
  allowImportingTsExtensions: true,
  verbatimModuleSyntax: true,
  module: "esnext",
  moduleResolution: "bundler",
  target: "es2022",
  lib: ["es5", "es2015.promise", "es2015.iterable"],
  types: [],
};
const SUPPORT = {
  "package.json": '{ "type": "module" }',
  "tsconfig.json": JSON.stringify({ compilerOptions: OPTIONS }),
  "console.d.ts": "declare const console: { log(...values: unknown[]): void };",
};

type Operation = { kind: string; to?: string; backend?: "lsp"; [key: string]: unknown };

/** Applies the refactoring, and checks that the program prints the same, still compiles and holds each of `texts`. */
export async function keeps(operation: Operation, fixture: string, ...texts: (string | RegExp)[]) {
  const project = open(operation, fixture);
  const [before, plan] = await Promise.all([outputOf(project), project.plan()]);
  assert.notEqual(before, "", "The fixture prints nothing.");
  assert.ok(plan.length > 0, "Nothing changed.");
  await writeAll(plan);
  const result = plan.map(({ path, after }) => `//- ${path.slice(project.root.length + 1)}\n${after ?? ""}`).join("");
  assert.equal(await outputOf(project).catch(String), before, result);
  if (project.main.endsWith(".ts")) assert.deepEqual(typeErrors(project.root), [], result);
  for (const text of texts)
    assert.ok(typeof text === "string" ? result.includes(text) : text.test(result), `${text} is not in:\n${result}`);
}

/** The text of each file that the refactoring would write, for a program that Node cannot run. */
export async function gives(operation: Operation, fixture: string) {
  const { root, plan } = open(operation, fixture);
  return Object.fromEntries((await plan()).map(({ path, after }) => [displayPath(root, path), after]));
}

export async function refuses(operation: Operation, fixture: string, reason: RegExp) {
  const outcome = await open(operation, fixture)
    .plan()
    .catch((error) => error);
  assert.ok(
    refusalData(outcome)?.code === "cannot_refactor",
    Array.isArray(outcome) ? `It gave:\n${outcome.map(({ after }) => after).join("\n")}` : outcome,
  );
  assert.match(outcome.message, reason);
}

/** No type check follows the server's edit, as none would find anything in JavaScript. */
const editor = { ...typeScriptEditor(), checksTypes: () => false };

function open({ backend, ...operation }: Operation, fixture: string) {
  const parts = fixture
    .replace(/^\n/, "")
    .split(/^\/\/- (.+)\n/m)
    .slice(1);
  const marked = Object.fromEntries(
    parts.flatMap((part, index) => (index % 2 ? [] : [[part, parts[index + 1].replace(/\n?$/, "\n")]])),
  );
  const files = {
    ...SUPPORT,
    ...Object.fromEntries(Object.entries(marked).map(([name, text]) => [name, text.replace(/[«»]/g, "")])),
  };
  const root = scratchFolder(files);
  const name = Object.keys(marked).find((file) => marked[file].includes("«"));
  const [text, at, end] = [files[name], marked[name].indexOf("«"), marked[name].indexOf("»") - 1];
  const place =
    operation.kind === "moveFile"
      ? {}
      : { at, symbol: text.slice(at, end), start: lineStartAt(text, at), end: lineEndAt(text, end) };
  const job = {
    ...operation,
    ...place,
    ...(operation.to && { to: join(root, operation.to) }),
    path: join(root, name),
    base: contentHash(text),
  };
  const work = {
    place: { root, cwd: root, show: (path: string) => displayPath(root, path) },
    job,
    text,
    files: Object.keys(files),
    importers: [],
    syntax: { call: async (method, params) => SYNTAX_HANDLERS[method](params) },
    editor: backend && editor,
  };
  const main = Object.keys(files).find((file) => file.startsWith("main."));
  return { root, main, plan: async () => (await solve(work, backend, false)).plan };
}

let python: string;

async function outputOf({ root, main }) {
  python ??= execFileSync("python3", ["-c", "import sys; print(sys.executable)"], { encoding: "utf8" }).trim();
  const [command, ...flags] = main.endsWith(".py")
    ? [python, "-BS"]
    : [process.execPath, "--experimental-strip-types", "--no-warnings"];
  return (await promisify(execFile)(command, [...flags, main], { cwd: root })).stdout;
}

const libraries = new Map();

function typeErrors(root: string) {
  const { options, fileNames } = ts.parseJsonConfigFileContent({ compilerOptions: OPTIONS }, ts.sys, root);
  const host = ts.createCompilerHost(options);
  const read = host.getSourceFile;
  host.getSourceFile = (name, ...rest) =>
    name.includes("node_modules") ? remembered(libraries, name, () => read(name, ...rest)) : read(name, ...rest);
  const program = ts.createProgram(fileNames, options, host);
  const own = fileNames.map((name) => program.getSourceFile(name));
  const problems = own.flatMap((file) => [
    ...program.getSyntacticDiagnostics(file),
    ...program.getSemanticDiagnostics(file),
  ]);
  return problems.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, " "));
}
