import { type Static, Type } from "typebox";

export const ANALYSES = ["review_architecture", "module_boundary_report", "dead_code_report"] as const;

export const AnalysisParams = Type.Object({ path: Type.Optional(Type.String({ description: "A folder" })) });

export const SectionParams = Type.Object({
  analysis_id: Type.String(),
  section: Type.String(),
  offset: Type.Optional(Type.Integer({ minimum: 0 })),
});

const AnalysisResult = Type.Object({
  text: Type.String(),
  analysis_id: Type.String(),
  /** How many rows each section has. */
  sections: Type.Record(Type.String(), Type.Integer()),
});

const SectionResult = Type.Object({
  text: Type.String(),
  rows: Type.Array(Type.String()),
  total: Type.Integer(),
  nextOffset: Type.Optional(Type.Integer()),
});

export type AnalysisName = (typeof ANALYSES)[number];
export type AnalysisResult = Static<typeof AnalysisResult>;
export type SectionParams = Static<typeof SectionParams>;
export type SectionResult = Static<typeof SectionResult>;

export const ANALYSIS_METHODS = {
  "analysis/run": {
    params: Type.Object({ analysis: Type.Enum(ANALYSES), ...AnalysisParams.properties }),
    result: AnalysisResult,
  },
  "analysis/section": { params: SectionParams, result: SectionResult },
};
