import { readFileSync } from "node:fs";
import { Language, Parser, type Tree } from "web-tree-sitter";
import { distFile } from "../../install.ts";
import { compiledRuntime } from "./runtime.ts";

let runtime: Promise<void> | undefined;
const parsers = new Map<string, Promise<Parser>>();

/** Parses `text` and lends the tree to `read`. Each grammar is loaded once in a thread, when it is first needed. */
export async function withTree<T>(grammar: string, text: string, read: (tree: Tree) => T): Promise<T> {
  const tree = (await parserFor(grammar)).parse(text);
  if (!tree) throw new Error(`The ${grammar} parser gave no tree.`);
  try {
    return read(tree);
  } finally {
    tree.delete();
  }
}

export function loadRuntime(compiled?: WebAssembly.Module): Promise<void> {
  runtime ??= Parser.init({
    instantiateWasm(imports: object, receive: (...loaded: object[]) => void) {
      const module = compiled ?? compiledRuntime();
      receive(new WebAssembly.Instance(module, imports), module);
    },
  });
  return runtime;
}

export function parserFor(grammar: string): Promise<Parser> {
  const parser = parsers.get(grammar) ?? loadParser(grammar);
  parsers.set(grammar, parser);
  return parser;
}

async function loadParser(grammar: string): Promise<Parser> {
  await loadRuntime();
  return new Parser().setLanguage(
    await Language.load(readFileSync(distFile("grammars", `tree-sitter-${grammar}.wasm`))),
  );
}
