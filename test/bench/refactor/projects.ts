import { cpSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "../../support/scratch.ts";
import { corpusFolder } from "../corpora.ts";

/** rxjs's own options, which its npm package holds only in part. */
const RXJS_OPTIONS = {
  strict: true,
  noImplicitReturns: true,
  noEmit: true,
  skipLibCheck: true,
  target: "esnext",
  module: "esnext",
  moduleResolution: "bundler",
  lib: ["es2018", "dom"],
  types: [],
};

/** A copy of a corpus that compiles as it is. */
export function projectCopy(name: "rxjs" | "django") {
  const root = join(scratchFolder(), name);
  cpSync(corpusFolder(name), root, { recursive: true, dereference: false });
  if (name === "rxjs") {
    for (const file of readdirSync(root).filter((file) => /\.js(on)?$/.test(file))) rmSync(join(root, file));
    writeFileSync(join(root, "tsconfig.json"), JSON.stringify({ compilerOptions: RXJS_OPTIONS }));
  }
  return root;
}
