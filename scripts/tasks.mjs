// The npm scripts. `run.mjs` starts this on Node 22 once the dependencies are there.
import { join } from "node:path";
import { installTestTools } from "./test-tools.mjs";
import { ROOT, run } from "./toolbox.mjs";

const node = (script, ...args) => run(process.execPath, [join(ROOT, script), ...args]);
const build = () => node("esbuild.mjs");

const tasks = {
  lint() {
    node("node_modules/@biomejs/biome/bin/biome", "check", "--error-on-warnings", ".");
    node("node_modules/typescript/bin/tsc", "--project", ".");
  },
  /** With arguments, they go to mocha in place of the whole suite. */
  test(...args) {
    build();
    installTestTools();
    node("node_modules/mocha/bin/mocha.js", ...(args.length > 0 ? args : ["test/unit/**/*.test.ts"]));
  },
  bench(...names) {
    build();
    installTestTools();
    node("test/bench/main.ts", ...names);
  },
};

try {
  const [name, ...args] = process.argv.slice(2);
  await tasks[name](...args);
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
