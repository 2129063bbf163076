import { readFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { distFile } from "../../install.ts";

let runtime: WebAssembly.Module | undefined;

/**
 * Tree-sitter's own code, compiled once for all threads. It is the last WASM that V8 may optimise in this process: a
 * grammar's huge functions take longer to optimise than that saves, and can make the optimiser abort the process.
 */
export function compiledRuntime(): WebAssembly.Module {
  if (!runtime) {
    runtime = new WebAssembly.Module(readFileSync(distFile("web-tree-sitter.wasm")));
    setFlagsFromString("--no-wasm-tier-up --no-wasm-dynamic-tiering");
  }
  return runtime;
}
