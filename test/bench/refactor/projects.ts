import { cpSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "../../support/scratch.ts";
import { corpusFolder, npmFiles } from "../corpora.ts";

const COMMON = {
  strict: true,
  noEmit: true,
  skipLibCheck: true,
  target: "esnext",
  module: "esnext",
  moduleResolution: "bundler",
  lib: ["esnext", "dom"],
  types: [],
};

/** The compiler's options, which the npm packages hold only in part. */
const OPTIONS = {
  rxjs: { ...COMMON, noImplicitReturns: true, lib: ["es2018", "dom"] },
  effect: { ...COMMON, allowImportingTsExtensions: true },
  zod: { ...COMMON, paths: { zod: ["./index.ts"], "zod/*": ["./*/index.ts"] } },
};

/** A copy of a corpus, with a config that holds all its scripts. */
export function projectCopy(name: keyof typeof OPTIONS | "django") {
  const root = join(scratchFolder(), name);
  const sources = name === "zod" ? join(npmFiles("zod", "zod@4.3.6"), "src") : corpusFolder(name);
  cpSync(sources, root, { recursive: true, dereference: false });
  if (name !== "django") {
    for (const file of readdirSync(root).filter((file) => /\.js(on)?$/.test(file))) rmSync(join(root, file));
    writeFileSync(join(root, "tsconfig.json"), JSON.stringify({ compilerOptions: OPTIONS[name] }));
  }
  return root;
}
