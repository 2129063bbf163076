import type { ANALYSIS_METHODS } from "../protocol/analysis-methods.ts";
import type { HandlersOf } from "./session.ts";

export const ANALYSIS_HANDLERS: HandlersOf<typeof ANALYSIS_METHODS> = {
  "analysis/run": ({ analysis, path }, { client, signal }) =>
    client.project.analyses.run(analysis, path, client, signal),
  "analysis/section": (params, { client }) => client.project.analyses.section(params, client),
};
