// The projects that edits are timed on, and pairs of edits that break and mend them.
import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { npmPackages } from "../../../scripts/toolbox.mjs";
import { edit } from "../../support/model.ts";
import { scratchFolder, writeFiles } from "../../support/scratch.ts";
import { corpusFolder } from "../corpora.ts";

const TOOLS = ["prettier@3", "eslint@9", "typescript-eslint@8", "typescript@5.9"];

const ESLINT_CONFIG = `import tseslint from "typescript-eslint";
export default tseslint.config(...tseslint.configs.recommended);
`;

/**
 * Each call gives an edit that breaks one place and an edit that mends it. No version of the text comes twice, as a
 * checker may remember one.
 */
export function breakAndMend(path: string, first: string, broken: Version, mended: Version) {
  let [text, round] = [first, 0];
  return () => {
    const [from, bad, good] = [text, broken(++round), mended(round)];
    text = good;
    return [edit(path, from, bad), edit(path, bad, good)];
  };
}

type Version = (round: number) => string;

const counter = (path: string, name: string) =>
  breakAndMend(
    path,
    `let ${name} = 0`,
    (n) => `let ${name} = '${n}'`,
    (n) => `let ${name} = ${n}`,
  );

/** For one copy of the project. */
export function rxjsEditors() {
  const stop = "this.hasError = this.isStopped =";
  return {
    bodies: [
      counter("src/internal/operators/map.ts", "index"),
      counter("src/internal/operators/filter.ts", "index"),
      counter("src/internal/operators/take.ts", "seen"),
      breakAndMend(
        "src/internal/Subject.ts",
        `${stop} true;`,
        (n) => `${stop} ${n};`,
        (n) => `${stop} ${n} > 0;`,
      ),
    ],
    signature: breakAndMend(
      "src/internal/util/arrRemove.ts",
      "item: T) {",
      (n) => `item: T, from${n}: number) {`,
      () => "item: T) {",
    ),
  };
}

export function rxjsProject() {
  const tsconfig = {
    compilerOptions: {
      strict: true,
      noEmit: true,
      target: "esnext",
      moduleResolution: "bundler",
      lib: ["esnext", "dom"],
      types: [],
    },
    include: ["src"],
  };
  return withTools(corpusFolder("rxjs"), tsconfig, { singleQuote: true, printWidth: 140, trailingComma: "es5" });
}

export function effectProject() {
  const compilerOptions = {
    strict: true,
    noEmit: true,
    target: "esnext",
    module: "nodenext",
    allowImportingTsExtensions: true,
    exactOptionalPropertyTypes: true,
    skipLibCheck: true,
    types: [],
  };
  return withTools(
    corpusFolder("effect"),
    { compilerOptions, include: ["src"] },
    { semi: false, printWidth: 120, trailingComma: "none" },
  );
}

export function djangoProject() {
  const project = scratchFolder({ "ruff.toml": "" });
  cpSync(corpusFolder("django"), join(project, "django"), { recursive: true });
  return project;
}

function withTools(sources: string, tsconfig: object, prettier: object) {
  const project = scratchFolder();
  cpSync(sources, join(project, "src"), { recursive: true, filter: (path) => !/tsconfig.*\.json$/.test(path) });
  const devDependencies = Object.fromEntries(TOOLS.map((tool) => tool.split("@")));
  writeFiles(project, {
    "package.json": JSON.stringify({ type: "module", devDependencies }),
    "tsconfig.json": JSON.stringify(tsconfig),
    ".prettierrc": JSON.stringify(prettier),
    "eslint.config.js": ESLINT_CONFIG,
  });
  symlinkSync(join(npmPackages("edit-bench-tools", TOOLS), "node_modules"), join(project, "node_modules"), "junction");
  return project;
}
