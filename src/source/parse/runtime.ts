import { readFileSync } from "node:fs";
import { distFile } from "../../install.ts";

let runtime: WebAssembly.Module | undefined;

/** Tree-sitter's own code. All threads share it, and so what V8 has optimised of it. */
export function compiledRuntime(): WebAssembly.Module {
  runtime ??= new WebAssembly.Module(readFileSync(distFile("web-tree-sitter.wasm")));
  return runtime;
}
