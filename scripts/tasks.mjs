// The npm scripts. `run.mjs` starts this on Node 22 once the dependencies are there.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { findBrowser } from "./browser.mjs";
import { editorForTests } from "./editors.mjs";
import { folderToOpen, start } from "./start.mjs";
import { installTestTools } from "./test-tools.mjs";
import { ROOT, run } from "./toolbox.mjs";

const SUITES = ["test/unit/**/*.test.ts", "test/editor/*.test.ts", "test/e2e/*.test.ts"];

const node = (script, ...args) => run(process.execPath, [join(ROOT, script), ...args]);

async function packageVsix() {
  node("esbuild.mjs");
  await (await import("./vsix.mjs")).writeVsix();
}

/** Tests run in scratch homes, so all that they need is fetched here first and named in the environment. */
async function prepareEditor() {
  await packageVsix();
  const editor = await editorForTests();
  const browser = editor.kind === "server" ? await findBrowser() : undefined;
  process.env.TEST_EDITOR = JSON.stringify({ ...editor, browser });
}

async function printTables(kind, names) {
  await prepareEditor();
  installTestTools();
  node("test/bench/main.ts", kind, ...names);
}

const tasks = {
  package: packageVsix,
  async start(argument) {
    const folder = folderToOpen(argument);
    await packageVsix();
    await start(folder);
  },
  lint() {
    node("node_modules/@biomejs/biome/bin/biome", "check", "--error-on-warnings", ".");
    for (const project of [".", "webview"]) node("node_modules/typescript/bin/tsc", "--project", project);
  },
  /** With arguments, they go to mocha in place of the whole suite. */
  async test(...args) {
    const unitOnly = args.some((arg) => arg.includes("unit")) && !args.some((arg) => /editor|e2e/.test(arg));
    if (unitOnly) node("esbuild.mjs");
    else await prepareEditor();
    installTestTools();
    const mocha = [join(ROOT, "node_modules/mocha/bin/mocha.js"), ...(args.length > 0 ? args : SUITES)];
    // The report's counts are the last line, whatever they are.
    process.exitCode = spawnSync(process.execPath, mocha, { cwd: ROOT, stdio: "inherit" }).status ?? 1;
  },
  bench: (...names) => printTables("bench", names),
  stress: (...names) => printTables("stress", names),
};

try {
  const [name, ...args] = process.argv.slice(2);
  await tasks[name](...args);
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
