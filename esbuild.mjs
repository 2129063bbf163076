// Builds everything into dist/. It runs on `npm install` too, so it needs `dependencies` alone.
import { cp, mkdir } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import * as checks from "./scripts/build/checks.mjs";
import * as source from "./scripts/build/source.mjs";

const root = fileURLToPath(new URL(".", import.meta.url));
const dist = join(root, "dist");

const nodeBundle = {
  absWorkingDir: root,
  outdir: dist,
  outExtension: { ".js": ".cjs" },
  bundle: true,
  minifySyntax: true,
  minifyWhitespace: true,
  platform: "node",
  target: "node20",
  external: ["vscode", "bufferutil", "utf-8-validate"],
  // Pi forbids `typebox` in a package's dependencies, so the copy that we bundle goes by another name.
  alias: { typebox: "typebox-bundled", "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
  define: { "import.meta.url": "importMetaUrl", "import.meta.dirname": "__dirname" },
  inject: [join(root, "scripts", "import-meta.mjs")],
  logLevel: "warning",
};

await mkdir(dist, { recursive: true });
const entryPoints = { hub: "src/hub/main.ts", ...source.entryPoints, ...checks.entryPoints };
const assets = { ...source.assets, ...checks.assets };
await build({ ...nodeBundle, entryPoints: { cli: "src/cli/main.ts" }, banner: { js: "#!/usr/bin/env node" } });
await build({ ...nodeBundle, entryPoints });
const { resolve } = createRequire(import.meta.url);
await Promise.all(Object.entries(assets).map(([to, from]) => cp(resolve(from), join(dist, to))));
