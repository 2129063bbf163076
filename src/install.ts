import { join } from "node:path";
import manifest from "../package.json" with { type: "json" };

export const VERSION: string = manifest.version;

/** The folder that holds `dist`. This file sits one level below it, both as source and inside a bundle. */
export const INSTALL_DIR: string = join(import.meta.dirname, "..");

/** A built file: a child's script, a WASM module or a part of the panel. */
export function distFile(...segments: string[]): string {
  return join(INSTALL_DIR, "dist", ...segments);
}
