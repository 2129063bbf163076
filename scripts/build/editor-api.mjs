/** Imports the editor's API once. Left to itself, esbuild copies its hundreds of names for each module that imports it. */
export const editorApiOnce = {
  name: "editor-api",
  setup(build) {
    build.onResolve({ filter: /^vscode$/ }, ({ path, namespace }) =>
      namespace === "editor-api" ? { path, external: true } : { path, namespace: "editor-api" },
    );
    build.onLoad({ filter: /^vscode$/, namespace: "editor-api" }, () => ({ contents: 'export * from "vscode";' }));
  },
};
