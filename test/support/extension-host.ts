// Runs a module inside a real extension host, beside this checkout's extension: desktop VS Code's or code-server's.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { runTests } from "@vscode/test-electron";
import { build } from "esbuild";
import { NODE_BUNDLE } from "../../scripts/build/node-bundle.mjs";
import { ROOT, STAGE } from "../../scripts/toolbox.mjs";
import { scratchFolder } from "./scratch.ts";
import { scratchProfile, startServerAndBrowser, testEditor } from "./workbench.ts";

/** `entry` exports `run()`. Resolves when it has ended, however it did, so it must leave its results in a file. */
export async function runInExtensionHost(entry: string, { folders, home, settings = {}, env = {} }) {
  const outdir = scratchFolder();
  await build({
    ...NODE_BUNDLE,
    entryPoints: { inside: entry },
    outdir,
    minify: false,
    external: [...NODE_BUNDLE.external, "mocha", "typescript-api"],
    // Paths that the test code works out from its own place must still lead into the checkout.
    define: {
      "import.meta.url": JSON.stringify(new URL("../../scripts/toolbox.mjs", import.meta.url)),
      "import.meta.dirname": JSON.stringify(join(ROOT, "src")),
    },
    banner: { js: `require = require("node:module").createRequire(${JSON.stringify(join(ROOT, "package.json"))});` },
  });
  const bundle = join(outdir, "inside.cjs");
  const workspace = join(outdir, "test.code-workspace");
  writeFileSync(workspace, JSON.stringify({ folders: folders.map((path) => ({ path })) }));
  const profile = scratchProfile(home, settings);
  Object.assign(profile.env, env);
  await (testEditor().kind === "server" ? inCodeServer : inDesktop)(bundle, workspace, profile);
}

async function inDesktop(bundle: string, workspace: string, { args, env }) {
  await runTests({
    vscodeExecutablePath: testEditor().executable,
    extensionDevelopmentPath: STAGE,
    extensionTestsPath: bundle,
    extensionTestsEnv: env,
    launchArgs: [workspace, ...args],
  }).catch(console.error);
}

async function inCodeServer(bundle: string, workspace: string, profile) {
  const { origin, page, close } = await startServerAndBrowser(profile);
  try {
    const { promise: exited, resolve } = Promise.withResolvers();
    await page.exposeFunction("codeAutomationLog", (_level, args) => process.env.TEST_VERBOSE && console.log(...args));
    await page.exposeFunction("codeAutomationExit", resolve);
    const remote = (path: string) => `vscode-remote://${new URL(origin).host}${path}`;
    const payload = JSON.stringify([
      ["extensionDevelopmentPath", remote(STAGE)],
      ["extensionTestsPath", remote(bundle)],
    ]);
    await page.goto(`${origin}/?${new URLSearchParams({ workspace, payload })}`);
    await exited;
  } finally {
    await close();
  }
}
