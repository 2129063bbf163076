// What the checks add to dist/: scripts by name, and files copied from packages.
export const entryPoints = {};
export const assets = {};
