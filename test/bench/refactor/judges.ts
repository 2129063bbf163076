// What a planned edit would break, found without any of the code that made or vetted the edit.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import ts from "typescript-api";
import { remembered } from "../../../src/platform/collections.ts";
import { debianFiles } from "../corpora.ts";

/** `suspects` are the files that the edit touches or that mention what it is about. */
export interface Judge {
  faults(plan: { path: string; after: string | null }[], suspects: string[]): Promise<string[]>;
  close(): void;
}

export function typeScriptJudge(root: string): Judge {
  const { options, fileNames } = ts.parseJsonConfigFileContent(
    JSON.parse(readFileSync(join(root, "tsconfig.json"), "utf8")),
    ts.sys,
    root,
  );
  const trees = new Map();
  // Every program asks the disk the same questions, and the disk does not change between them.
  const answers = new Map();
  const once = (ask: "fileExists" | "directoryExists" | "realpath") => (name: string) =>
    remembered(answers, `${ask} ${name}`, () => ts.sys[ask](name));
  function programWith(overlay: Map<string, string | null>) {
    const host = ts.createCompilerHost(options);
    const read = host.getSourceFile;
    host.fileExists = (name) => (overlay.has(name) ? overlay.get(name) !== null : once("fileExists")(name));
    host.directoryExists = once("directoryExists");
    host.realpath = once("realpath");
    host.getSourceFile = (name, version) =>
      overlay.has(name)
        ? host.fileExists(name)
          ? ts.createSourceFile(name, overlay.get(name), version)
          : undefined
        : remembered(trees, name, () => read(name, version));
    return ts.createProgram([...new Set([...fileNames, ...overlay.keys()])].filter(host.fileExists), options, host);
  }
  const errorsIn = (program, names: string[]) =>
    names.flatMap((name) => {
      const file = program.getSourceFile(name);
      const problems = file ? [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)] : [];
      return problems.map(
        ({ messageText }) => `${name}: ${ts.flattenDiagnosticMessageText(messageText, " ").slice(0, 200)}`,
      );
    });
  const old = errorsIn(programWith(new Map()), fileNames);
  if (old.length > 0) throw new Error(`The corpus does not compile: ${old[0]}`);
  return {
    faults: async (plan, suspects) =>
      errorsIn(programWith(new Map(plan.map(({ path, after }) => [path, after]))), suspects),
    close() {},
  };
}

/** See judge.py. */
export function pythonJudge(root: string): Judge {
  const packages = ["asgiref", "sqlparse", "tz"].map((name) =>
    join(debianFiles(name, `python3-${name}`), "usr/lib/python3/dist-packages"),
  );
  const env = { ...process.env, PYTHONPATH: [dirname(root), ...packages].join(delimiter) };
  const child = spawn("python3", [join(import.meta.dirname, "judge.py"), root], {
    env,
    stdio: ["pipe", "pipe", "inherit"],
  });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return {
    async faults(plan, suspects) {
      child.stdin.write(
        `${JSON.stringify({ files: Object.fromEntries(plan.map(({ path, after }) => [path, after])), suspects })}\n`,
      );
      return JSON.parse((await lines.next()).value);
    },
    close: () => child.stdin.end(),
  };
}
