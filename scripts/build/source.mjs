// What the source index adds to dist/: scripts by name, and files copied from packages.
export const entryPoints = {
  "source-child": "src/source/child.ts",
  "source-worker": "src/source/parse/worker.ts",
};

const GRAMMARS = "bash c-sharp cpp css go java javascript php python ruby rust tsx typescript".split(" ");

export const assets = {
  "sql-wasm.wasm": "sql.js/dist/sql-wasm.wasm",
  "web-tree-sitter.wasm": "web-tree-sitter/web-tree-sitter.wasm",
  "grammars/tree-sitter-json.wasm": "tree-sitter-json/tree-sitter-json.wasm",
  ...Object.fromEntries(
    GRAMMARS.map((name) => [
      `grammars/tree-sitter-${name}.wasm`,
      `@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`,
    ]),
  ),
};
