// Builds everything into dist/. It runs on `npm install` too, so it needs `dependencies` alone.
import { createHash } from "node:crypto";
import { cp, mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join, relative } from "node:path";
import { build } from "esbuild";
import * as checks from "./scripts/build/checks.mjs";
import { writeLicenses } from "./scripts/build/licenses.mjs";
import { NODE_BUNDLE } from "./scripts/build/node-bundle.mjs";
import { buildPiHalf } from "./scripts/build/pi.mjs";
import * as refactor from "./scripts/build/refactor.mjs";
import * as source from "./scripts/build/source.mjs";
import { ROOT } from "./scripts/toolbox.mjs";

const dist = join(ROOT, "dist");
const require = createRequire(import.meta.url);

const scripts = {
  commands: "src/cli/main.ts",
  hub: "src/hub/main.ts",
  "language-client": "src/vscode/checks/language-client.ts",
  "mcp-sdk": "src/mcp/sdk-bundle.ts",
  "tsserver-plugin": "src/vscode/checks/tsserver-plugin.ts",
  uninstall: "src/vscode/registration/uninstall.ts",
  ...source.entryPoints,
  ...checks.entryPoints,
  ...refactor.entryPoints,
};
const assets = {
  ...source.assets,
  ...checks.assets,
};

await rm(dist, { recursive: true, force: true });
await mkdir(dist);
await Promise.all([
  build({ ...NODE_BUNDLE, entryPoints: scripts }),
  build({ ...NODE_BUNDLE, entryPoints: { cli: "src/cli/launch.ts" }, banner: { js: "#!/usr/bin/env node" } }),
  build({
    ...NODE_BUNDLE,
    entryPoints: { extension: "src/vscode/extension.ts" },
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
  ...Object.entries(assets).map(([to, from]) => cp(require.resolve(from), join(dist, to))),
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
