// The `prepare` script. It builds, after making up for what npm gets wrong in a global install from a git URL.
//
// To get a clone its dependencies, npm runs `npm install` in it, and that inherits `--global` (npm/cli#8440). So it
// installs none, and puts a link to the clone, which is soon deleted, where the package is about to be unpacked
// (npm/cli#3692). Dependencies that npm was unpacking there just then would be lost, and the install would fail.
// That is why package.json bundles one: npm unpacks such a package before it starts on the others.
import { existsSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { npm, ROOT } from "../toolbox.mjs";

const { env, platform } = process;
const isGlobal = env.npm_config_global === "true" || env.npm_config_location === "global";
// Without this, it is a checkout that someone links on purpose.
const isClone = env._PACOTE_NO_PREPARE_ !== undefined;

if (isGlobal && isClone) {
  const target = join(env.npm_config_global_prefix, platform === "win32" ? "" : "lib", "node_modules", "pi-hub");
  if (existsSync(target) && realpathSync(target) === realpathSync(ROOT)) {
    unlinkSync(target);
    mkdirSync(target);
  }
  npm([
    "ci",
    "--global=false",
    "--location=project",
    "--prefix",
    ROOT,
    "--include=optional",
    "--omit=dev",
    "--ignore-scripts",
  ]);
}
await import("../../esbuild.mjs");
