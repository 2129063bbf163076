// What the set-up scripts share. They run before `npm install`, so they use Node's own modules alone.
import { spawnSync } from "node:child_process";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = dirname(dirname(fileURLToPath(import.meta.url)));
/** Programs that the scripts fetch for themselves. */
export const TOOLS = join(ROOT, ".tools");
/** The extension as the VSIX holds it. */
export const STAGE = join(ROOT, ".stage");
export const VSIX = join(ROOT, "pi-hub.vsix");
export const PI_CLI = join(ROOT, "node_modules", "@earendil-works", "pi-coding-agent", "dist", "bundle", "cli.js");

/** Runs a program on this terminal and throws if it fails. */
export function run(command, args, options = {}) {
  const { status, error } = spawnSync(command, args, { cwd: ROOT, stdio: "inherit", ...options });
  if (status !== 0)
    throw new Error(`${[command, ...args].join(" ")} failed: ${error?.message ?? `exit code ${status}`}`);
}

export function npm(args, options) {
  if (!process.env.npm_execpath) throw new Error("Run this through npm, for example `npm test`.");
  run(process.execPath, [process.env.npm_execpath, ...args], options);
}

export function hasMicromamba() {
  return spawnSync("micromamba", ["--version"]).status === 0;
}

/** The folder `.tools/<name>`, filled by `install` unless an earlier run finished the same `recipe` there. */
export function provision(name, recipe, install) {
  const folder = join(TOOLS, name);
  const receipt = join(folder, `.installed-${recipe.replace(/[^\w.]+/g, "-").slice(0, 200)}`);
  if (!existsSync(receipt)) {
    console.log(`Installing ${recipe} into ${folder}`);
    rmSync(folder, { recursive: true, force: true });
    install(folder);
    writeFileSync(receipt, "");
  }
  return folder;
}

export function condaPackages(name, packages) {
  return provision(name, packages.join(" "), (folder) =>
    run("micromamba", ["create", "--yes", "--quiet", "--prefix", folder, "--channel", "conda-forge", ...packages]),
  );
}

export function npmPackages(name, packages) {
  return provision(name, packages.join(" "), (folder) => npm(["install", "--prefix", folder, ...packages]));
}

export function prependPath(...folders) {
  process.env.PATH = [...folders, process.env.PATH].join(delimiter);
}
