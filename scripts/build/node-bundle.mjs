import { join } from "node:path";
import { ROOT } from "../toolbox.mjs";

/** The esbuild options of every script that runs on Node. */
export const NODE_BUNDLE = {
  absWorkingDir: ROOT,
  outdir: join(ROOT, "dist"),
  outExtension: { ".js": ".cjs" },
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  external: ["vscode", "bufferutil", "utf-8-validate"],
  // Pi forbids `typebox` in a package's dependencies, so the copy that we bundle goes by another name.
  alias: { typebox: "typebox-bundled", "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
  define: { "import.meta.url": "importMetaUrl", "import.meta.dirname": "__dirname" },
  inject: [join(ROOT, "scripts", "build", "import-meta.mjs")],
  logLevel: "warning",
};
