// Builds everything into dist/. It runs on `npm install` too, so it needs `dependencies` alone.
import { createHash } from "node:crypto";
import { cp, mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join, relative } from "node:path";
import { build } from "esbuild";
import { ASSETS } from "./scripts/build/assets.mjs";
import { buildCached, CACHED_BUNDLE } from "./scripts/build/cached.mjs";
import { editorApiOnce } from "./scripts/build/editor-api.mjs";
import { writeLicenses } from "./scripts/build/licenses.mjs";
import { NODE_BUNDLE } from "./scripts/build/node-bundle.mjs";
import { buildPiHalf } from "./scripts/build/pi.mjs";
import { ROOT } from "./scripts/toolbox.mjs";

const dist = join(ROOT, "dist");
const require = createRequire(import.meta.url);

const scripts = {
  "language-client": "src/vscode/checks/language-client.ts",
  "node-tools": "src/checks/checkers/node/main.ts",
  "refactor-child": "src/refactor/syntax/main.ts",
  "shell-parser": "src/checks/shell/main.ts",
  "source-worker": "src/source/parse/worker.ts",
  "tsserver-plugin": "src/vscode/checks/tsserver-plugin.ts",
  "type-check": "src/checks/checkers/tsc/main.ts",
  uninstall: "src/vscode/registration/uninstall.ts",
};

// The code cache of earlier builds. One that still runs may be writing to it.
await rm(join(ROOT, "node_modules", ".cache", "pi-hub"), { recursive: true, force: true }).catch(() => {});
await rm(dist, { recursive: true, force: true });
await mkdir(dist);
await Promise.all([
  build({ ...NODE_BUNDLE, entryPoints: scripts }),
  buildCached({ hub: "src/hub/main.ts", "source-child": "src/source/child.ts" }),
  build({ ...CACHED_BUNDLE, entryPoints: { cli: "src/cli/main.ts", "mcp-sdk": "src/mcp/sdk-bundle.ts" } }),
  build({ ...NODE_BUNDLE, entryPoints: { cli: "src/cli/launch.ts" }, banner: { js: "#!/usr/bin/env node" } }),
  build({
    ...NODE_BUNDLE,
    entryPoints: { extension: "src/vscode/extension.ts" },
    plugins: [editorApiOnce],
    banner: { js: '"use strict";const loadStartedAt=performance.now();' },
  }),
  build({
    absWorkingDir: ROOT,
    entryPoints: ["webview/main.tsx"],
    outdir: join(dist, "panel"),
    loader: { ".ttf": "dataurl" },
    bundle: true,
    minify: true,
    alias: { typebox: NODE_BUNDLE.alias.typebox },
    logLevel: "warning",
  }),
  buildPiHalf(dist),
  writeSettingsSchema(),
  writeLicenses(dist),
  ...Object.entries(ASSETS).map(([to, from]) => cp(require.resolve(from), join(dist, to))),
]);
await writeBuildStamp();

async function writeSettingsSchema() {
  const { outputFiles } = await build({
    ...NODE_BUNDLE,
    entryPoints: ["src/settings/schema.ts"],
    format: "esm",
    write: false,
    inject: [],
    define: {},
  });
  const { settingsFileSchema } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
  await writeFile(join(dist, "pi-hub.schema.json"), JSON.stringify(settingsFileSchema(), null, 2));
}

/** Names this build by its content, so that the editor copies it for Pi only once. */
async function writeBuildStamp() {
  const entries = await readdir(dist, { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  const hash = createHash("sha256");
  for (const file of files.sort()) hash.update(relative(dist, file)).update(await readFile(file));
  const stamp = {
    version: require("./package.json").version,
    hash: hash.digest("hex").slice(0, 16),
    builtAt: Date.now(),
  };
  await writeFile(join(dist, "build.json"), JSON.stringify(stamp));
}
