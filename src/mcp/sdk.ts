import { distFile } from "../install.ts";
import { loadCached } from "../platform/code-cache.ts";
import type * as bundle from "./sdk-bundle.ts";

let loaded: typeof bundle | undefined;

/** The MCP SDK, loaded on first use. */
export function sdk(): typeof bundle {
  loaded ??= loadCached(distFile("mcp-sdk.code.cjs")) as typeof bundle;
  return loaded;
}
