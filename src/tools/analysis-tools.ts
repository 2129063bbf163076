import { Type } from "typebox";
import { ANALYSIS_METHODS, type AnalysisName, AnalysisParams, SectionParams } from "../protocol/analysis-methods.ts";
import { defineTool, type Tool } from "./tool.ts";

export const ANALYSIS_TOOLS: Tool[] = [
  analysisTool("review_architecture", "Review architecture", "Modules, layers, import cycles and hot spots."),
  analysisTool("module_boundary_report", "Module boundaries", "Coupling between modules, and suspect imports."),
  analysisTool("dead_code_report", "Dead code", "Unused symbols and files, by certainty."),
  defineTool({
    name: "get_analysis_section",
    label: "Analysis section",
    description: "Read one section of an analysis.",
    parameters: SectionParams,
    result: ANALYSIS_METHODS["analysis/section"].result,
    readOnly: true,
    group: "analysis",
    async run(hub, params, signal) {
      const { text, ...structured } = await hub.call("analysis/section", params, signal);
      return { text, structured };
    },
  }),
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
