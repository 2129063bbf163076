const GRAMMARS = "bash c-sharp cpp css go java javascript php python ruby rust tsx typescript".split(" ");

/** The files that are copied into dist/, and the packages that they come from. */
export const ASSETS = {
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
