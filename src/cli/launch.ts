// The entry of dist/cli.cjs. It is kept apart from the commands, so that V8's work on those can be cached.
import module from "node:module";
import { join } from "node:path";
import { distFile, INSTALL_DIR } from "../install.ts";

const { enableCompileCache } = module as { enableCompileCache?(folder: string): void };

// Beside the code, the cache is as trusted as the code is, and goes when it goes. Node 20 has none.
enableCompileCache?.(join(INSTALL_DIR, "node_modules", ".cache", "pi-hub"));
module.createRequire(import.meta.url)(distFile("commands.cjs"));
