import type { Tool } from "./tool.ts";

export const SOURCE_TOOLS: Tool[] = [];
