import { Type } from "typebox";
import { ANALYSIS_METHODS, type AnalysisName, AnalysisParams } from "../protocol/analysis-methods.ts";
import { defineTool, forwarding, type Tool } from "./tool.ts";

export const ANALYSIS_TOOLS: Tool[] = [
  analysisTool("review_architecture", "Review architecture", "Modules, layers, import cycles and hot spots."),
  analysisTool("module_boundary_report", "Module boundaries", "Coupling between modules, and suspect imports."),
  analysisTool("dead_code_report", "Dead code", "Unused symbols and files, by certainty."),
  {
    name: "get_analysis_section",
    label: "Analysis section",
    description: "Read one section of an analysis.",
    readOnly: true,
    group: "analysis",
    ...forwarding(ANALYSIS_METHODS, "analysis/section"),
  },
];

function analysisTool(analysis: AnalysisName, label: string, description: string): Tool {
  return defineTool({
    name: analysis,
    label,
    description,
    parameters: AnalysisParams,
    result: Type.Object({ ...ANALYSIS_METHODS["analysis/run"].result.properties, summary: Type.String() }),
    readOnly: true,
    group: "analysis",
    async run(hub, { path }, signal) {
      const { text, ...structured } = await hub.call("analysis/run", { analysis, path }, signal);
      // Some MCP clients show their model the data alone.
      return { text, structured: { ...structured, summary: text } };
    },
  });
}
