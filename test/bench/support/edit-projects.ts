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

/** An edit and the edit that takes it back. */
export const toggle = (path: string, from: string, to: string) => [edit(path, from, to), edit(path, to, from)];

export const RXJS_BODY_EDITS = [
  toggle("src/internal/operators/map.ts", "let index = 0;", "let index = '0';"),
  toggle("src/internal/operators/filter.ts", "let index = 0;", "let index = '0';"),
  toggle("src/internal/operators/take.ts", "let seen = 0;", "let seen = '0';"),
  toggle("src/internal/Subject.ts", "this.hasError = this.isStopped = true;", "this.hasError = this.isStopped = 1;"),
];

export const RXJS_SIGNATURE_EDIT = toggle("src/internal/util/arrRemove.ts", "item: T) {", "item: T, from: number) {");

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
