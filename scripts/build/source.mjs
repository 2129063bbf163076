// What the source index adds to dist/: scripts by name, and files copied from packages.
export const entryPoints = {};
export const assets = {};
