import { ANALYSIS_TOOLS } from "./analysis-tools.ts";
import { diagnostics } from "./diagnostics.ts";
import { navigate } from "./navigate.ts";
import { REFACTOR_TOOLS } from "./refactor-tools.ts";
import { SOURCE_TOOLS } from "./source-tools.ts";
import type { Tool } from "./tool.ts";

export const TOOLS: Tool[] = [...SOURCE_TOOLS, diagnostics, navigate, ...REFACTOR_TOOLS, ...ANALYSIS_TOOLS];
