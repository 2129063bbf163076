// The child that keeps the project's Prettier and ESLint warm.
import { connectToParent } from "../../../protocol/child.ts";
import { serve } from "../../../protocol/rpc.ts";
import type { NodeToolsApi } from "./api.ts";
import { projectModules } from "./modules.ts";
import { runEslint } from "./run-eslint.ts";
import { runPrettier } from "./run-prettier.ts";

const connection = connectToParent();
serve<NodeToolsApi>(connection, { prettier: runPrettier, eslint: runEslint, projectModules });
connection.listen();
