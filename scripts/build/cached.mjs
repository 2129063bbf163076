// The scripts whose start someone waits for. Each is a bundle, dist/<name>.code.cjs, behind a few lines in
// dist/<name>.cjs that load it with V8's cached work.
import { build } from "esbuild";
import { NODE_BUNDLE } from "./node-bundle.mjs";

export const CACHED_BUNDLE = {
  ...NODE_BUNDLE,
  outExtension: { ".js": ".code.cjs" },
  supported: { "dynamic-import": false },
};

export async function buildCached(entryPoints, options = {}) {
  await Promise.all([
    build({ ...CACHED_BUNDLE, ...options, entryPoints }),
    ...Object.keys(entryPoints).map((name) =>
      build({
        ...NODE_BUNDLE,
        outdir: undefined,
        outfile: `dist/${name}.cjs`,
        stdin: {
          resolveDir: NODE_BUNDLE.absWorkingDir,
          contents: `import { join } from "node:path";
            import { loadCached } from "./src/platform/code-cache.ts";
            module.exports = loadCached(join(__dirname, "${name}.code.cjs"));`,
        },
      }),
    ),
  ]);
}
