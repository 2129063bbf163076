// What the refactorings add to dist/. Their grammars are the index's.
export const entryPoints = { "refactor-child": "src/refactor/syntax/main.ts" };
