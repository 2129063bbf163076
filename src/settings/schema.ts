import type { Static } from "typebox";
import { AnalysisSection } from "./analysis-section.ts";
import { ChecksSection } from "./checks-section.ts";
import { IdeSection } from "./ide-section.ts";
import { IndexSection } from "./index-section.ts";
import { McpSection } from "./mcp-section.ts";
import { RefactorSection } from "./refactor-section.ts";
import { ReviewSection } from "./review-section.ts";

export const SECTIONS = {
  ide: IdeSection,
  checks: ChecksSection,
  index: IndexSection,
  analysis: AnalysisSection,
  review: ReviewSection,
  mcp: McpSection,
  refactor: RefactorSection,
};

export type SectionName = keyof typeof SECTIONS;
export type Settings = { [S in SectionName]: Static<(typeof SECTIONS)[S]> };

/** The JSON Schema of `pi-hub.json`, in which every key is optional. */
export function settingsFileSchema(): object {
  const sections = Object.entries(SECTIONS).map(([name, { properties }]) => [
    name,
    { type: "object", properties, additionalProperties: false },
  ]);
  return {
    title: "Pi Hub settings",
    type: "object",
    allowComments: true,
    allowTrailingCommas: true,
    properties: Object.fromEntries(sections),
  };
}
