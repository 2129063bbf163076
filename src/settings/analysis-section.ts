import { Type } from "typebox";
import { count } from "./fields.ts";

export const ANALYSIS_DEFAULTS = { maxResults: 50, keepHours: 6 };

export const AnalysisSection = Type.Object({
  maxResults: count(ANALYSIS_DEFAULTS.maxResults, "How many analyses are kept. 0 means the default.", 0, 1000),
  keepHours: Type.Number({
    default: ANALYSIS_DEFAULTS.keepHours,
    description: "For how many hours an analysis is kept. 0 means the default.",
    minimum: 0,
  }),
});
