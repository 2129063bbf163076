// What the checks add to dist/: scripts by name, and files copied from packages.
export const entryPoints = {
  "node-tools": "src/checks/checkers/node/main.ts",
  "shell-parser": "src/checks/shell/main.ts",
  "type-check": "src/checks/checkers/tsc/main.ts",
};
export const assets = {
  "grammars/tree-sitter-bash.wasm": "@vscode/tree-sitter-wasm/wasm/tree-sitter-bash.wasm",
  "web-tree-sitter.wasm": "web-tree-sitter/web-tree-sitter.wasm",
};
