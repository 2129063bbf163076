import { createRequire } from "node:module";
import { distFile } from "../install.ts";
import type * as bundle from "./sdk-bundle.ts";

let loaded: typeof bundle | undefined;

/** The MCP SDK, loaded on first use. */
export function sdk(): typeof bundle {
  loaded ??= createRequire(import.meta.url)(distFile("mcp-sdk.cjs")) as typeof bundle;
  return loaded;
}
