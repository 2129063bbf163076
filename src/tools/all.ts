import { diagnostics } from "./diagnostics.ts";
import { SOURCE_TOOLS } from "./source-tools.ts";
import type { Tool } from "./tool.ts";

export const TOOLS: Tool[] = [...SOURCE_TOOLS, diagnostics];
