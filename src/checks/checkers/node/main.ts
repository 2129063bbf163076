// The child that keeps the project's Prettier and ESLint warm.
import { connectToParent } from "../../../protocol/child.ts";
import { serve } from "../../../protocol/rpc.ts";
import type { NodeToolsApi } from "./api.ts";
import { projectModules, saveCompileCache } from "./modules.ts";
import { runEslint } from "./run-eslint.ts";
import { runPrettier } from "./run-prettier.ts";

/** Long enough for the edit that started this child to have its answers. */
const QUIET_MS = 1000;

const connection = connectToParent();
serve<NodeToolsApi>(connection, {
  prettier: runPrettier,
  eslint: runEslint,
  projectModules() {
    setTimeout(saveCompileCache, QUIET_MS);
    return projectModules();
  },
});
connection.listen();
