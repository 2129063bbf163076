// npm runs this after an install in a checkout, and in its temporary clone of a git URL.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { npm, ROOT } from "./toolbox.mjs";

// npm passes `--global` on to the install that should prepare its clone, which leaves the clone without dependencies.
if (process.env.npm_config_global === "true" && !existsSync(join(ROOT, "node_modules", "esbuild"))) {
  if (process.env.npm_config_install_links !== "true") {
    throw new Error("npm can install a git URL globally only with --install-links. Add that flag.");
  }
  npm(["install", "--global=false", "--prefix", ROOT, "--omit=dev", "--ignore-scripts", "--no-save"]);
}
await import("../esbuild.mjs");
