// A small TypeScript project whose modules can be rewritten at random, and the compiler's own verdict on it.

import { join } from "node:path";
import fc from "fast-check";
import ts from "typescript-api";
import { groupBy } from "../../src/platform/collections.ts";

const MODULES = 6;

export const TSCONFIG = JSON.stringify({
  compilerOptions: {
    strict: true,
    noEmit: true,
    module: "esnext",
    moduleResolution: "bundler",
    lib: ["es5"],
    types: [],
  },
});

/** Types flow from each module to the next ones: declared, inferred, inside another type, or re-exported. */
function moduleText(index: number, { exported, form, expects, bodyError, padding }) {
  const earlier = Math.max(0, index - 1 - (padding % 2));
  const forms = {
    number: "= 1",
    string: '= "one" as string',
    inferred: index > 0 ? "= incoming" : "= 2",
    annotated: index > 0 ? ": typeof incoming = incoming" : ": number = 3",
  };
  return [
    ...Array.from({ length: padding }, (_, line) => `// padding ${line}`),
    index > 0 ? `import { value as incoming } from "./m${earlier}";` : "",
    form === "reexported" && index > 0
      ? `export { value } from "./m${earlier}";`
      : `export const ${exported} ${forms[form] ?? "= 4"};`,
    index > 0 ? `const used${index}: ${expects} = incoming;` : "",
    `export function work(): number {\n  return ${bodyError ? "true" : "0"};\n}\n`,
  ].join("\n");
}

const variant = fc.record({
  exported: fc.constantFrom("value", "value", "value", "value", "renamed"),
  form: fc.constantFrom("number", "string", "inferred", "inferred", "annotated", "reexported"),
  expects: fc.constantFrom("number", "number", "string"),
  bodyError: fc.constantFrom(false, false, true),
  padding: fc.integer({ min: 0, max: 3 }),
});

export function initialModules() {
  const clean = { exported: "value", form: "inferred", expects: "number", bodyError: false, padding: 0 };
  return Object.fromEntries(Array.from({ length: MODULES }, (_, index) => [`m${index}.ts`, moduleText(index, clean)]));
}

/** Seeded edits: a file's new text, or null to delete it. */
export function randomEdits(count: number, seed: number): [name: string, text: string | null][] {
  const edits = fc.tuple(fc.integer({ min: 0, max: MODULES - 1 }), fc.option(variant, { freq: 20 }));
  return fc
    .sample(fc.noBias(edits), { numRuns: count, seed })
    .map(([index, chosen]) => [`m${index}.ts`, chosen && moduleText(index, chosen)]);
}

const libraries = new Map();

/** What a compiler that starts from nothing finds, each as `file:line code`. */
export function compilerErrors(folder: string) {
  const { options, fileNames } = ts.getParsedCommandLineOfConfigFile(join(folder, "tsconfig.json"), {}, ts.sys);
  const host = ts.createCompilerHost(options);
  const parse = host.getSourceFile;
  host.getSourceFile = (name, ...rest) => {
    if (!name.includes("/lib/lib.")) return parse(name, ...rest);
    if (!libraries.has(name)) libraries.set(name, parse(name, ...rest));
    return libraries.get(name);
  };
  const program = ts.createProgram(fileNames, options, host);
  return fileNames
    .flatMap((name) => program.getSemanticDiagnostics(program.getSourceFile(name)))
    .map(({ file, start, code, messageText }) => ({
      file: file.fileName.split("/").at(-1),
      line: file.getLineAndCharacterOfPosition(start).line + 1,
      code: String(code),
      message: ts.flattenDiagnosticMessageText(messageText, "\n"),
    }));
}

/** The errors of `after` that `before` does not account for. No file here has one message twice. */
export function newErrors(before, after) {
  const key = ({ file, message }) => `${file} ${message}`;
  const old = groupBy(before, key);
  return after
    .filter((error) => !old.get(key(error))?.pop())
    .map(({ file, line, code }) => `${file}:${line} ${code}`)
    .sort();
}
