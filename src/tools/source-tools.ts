import { SOURCE_METHODS } from "../protocol/source-methods.ts";
import type { SourceApi } from "../source/api.ts";
import { forwarding, type Tool } from "./tool.ts";

export const SOURCE_TOOLS: Tool[] = [
  sourceTool(
    "source/query",
    "Search source",
    "Find code by name or description. Returns ranked spans with exact lines. Try before grep or reading whole files.",
  ),
  sourceTool(
    "source/read",
    "Read source",
    "Summarise a file and return only the spans that serve intent. structure: outline. deep: also relations.",
  ),
  sourceTool("source/span", "Read lines", "Read exact lines of a file, from 1, inclusive."),
  sourceTool("source/index", "Index source", "Index a file or folder now. Rarely needed: the index follows edits."),
  sourceTool("source/status", "Index status", "Index coverage and freshness, or why a path is left out."),
];

/** The tool `source_x` is the hub's method `source/x`. None of them changes the project. */
function sourceTool(method: keyof SourceApi, label: string, description: string): Tool {
  return {
    name: method.replace("/", "_"),
    label,
    description,
    readOnly: true,
    ...forwarding(SOURCE_METHODS, method),
  };
}
