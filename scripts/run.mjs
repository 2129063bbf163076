// Behind every npm script: installs the dependencies, finds the Node 22 that Pi needs, and runs the task on it.
import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { condaPackages, hasMicromamba, npm, npmPackages, prependPath, ROOT } from "./toolbox.mjs";

function installDependencies() {
  const { dependencies, devDependencies } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  const names = Object.keys({ ...dependencies, ...devDependencies });
  if (names.every((name) => existsSync(join(ROOT, "node_modules", name, "package.json")))) return;
  npm(["ci", "--include=dev", "--ignore-scripts", "--loglevel=error"]);
}

function nodeForPi() {
  const [major, minor] = process.versions.node.split(".").map(Number);
  if (major > 22 || (major === 22 && minor >= 19)) return process.execPath;
  const windows = process.platform === "win32";
  if (hasMicromamba()) return join(condaPackages("node", ["nodejs=22"]), windows ? "node.exe" : "bin/node");
  return join(npmPackages("node", ["node@22"]), "node_modules", "node", "bin", windows ? "node.exe" : "node");
}

try {
  installDependencies();
  const node = nodeForPi();
  prependPath(dirname(node));
  const task = spawn(node, [join(ROOT, "scripts", "tasks.mjs"), ...process.argv.slice(2)], { stdio: "inherit" });
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => task.kill(signal));
  task.on("exit", (code) => process.exit(code ?? 1));
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
