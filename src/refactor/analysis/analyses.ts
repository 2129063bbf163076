import { ellipsize, printable } from "../../platform/text.ts";
import type { AnalysisName, AnalysisResult, SectionParams, SectionResult } from "../../protocol/analysis-methods.ts";
import { refusal } from "../../protocol/refusal.ts";
import type { SettingsStore } from "../../settings/store.ts";
import { BYTES_PER_TOKEN, Page } from "../../source/answers/page.ts";
import type { Asker } from "../../source/api.ts";
import type { SourceIndex } from "../../source/source-index.ts";
import { ResultStore } from "./result-store.ts";

const SECTION_TOKENS = 2000;
const MAX_ROW_LENGTH = 1000;

/** Runs one root's analyses in the index's child, and serves their sections afterwards. */
export class Analyses {
  readonly #index: SourceIndex;
  readonly #results: ResultStore;

  constructor(root: string, index: SourceIndex, settings: SettingsStore) {
    this.#index = index;
    this.#results = new ResultStore(root, settings);
  }

  async run(
    analysis: AnalysisName,
    path: string | undefined,
    asker: Asker,
    signal: AbortSignal,
  ): Promise<AnalysisResult> {
    const { summary, sections } = await this.#index.graph("graph/analyse", { analysis, path }, asker, signal);
    const id = await this.#results.add(analysis, { cwd: asker.cwd, sections });
    const counts = Object.entries(sections).map(([name, { rows }]) => [name, rows.length] as const);
    const offer = `Sections, for get_analysis_section: ${counts.map(([name, count]) => `${name} (${count})`).join(", ")}`;
    const text = [...summary.map(asRow), offer, `analysis_id: ${id}`].join("\n");
    return { text, analysis_id: id, sections: Object.fromEntries(counts) };
  }

  async section({ analysis_id, section, offset = 0 }: SectionParams, asker: Asker): Promise<SectionResult> {
    const { cwd, sections } = await this.#results.get(analysis_id);
    const found = Object.hasOwn(sections, section) ? sections[section] : undefined;
    if (!found) throw refusal("not_found", `There is no such section. It has: ${Object.keys(sections).join(", ")}.`);
    const page = new Page(SECTION_TOKENS * BYTES_PER_TOKEN);
    page.add(found.about + (cwd === asker.cwd ? "" : ` Paths are relative to ${printable(cwd)}.`));
    const rows: string[] = [];
    for (const row of found.rows.slice(offset)) {
      if (!page.add(asRow(row))) break;
      rows.push(asRow(row));
    }
    const [total, end] = [found.rows.length, offset + rows.length];
    if (end < total) {
      return { text: `${page}\n${total - end} more: use offset ${end}.`, rows, total, nextOffset: end };
    }
    const nothing = total === 0 ? "None." : `It ends before offset ${total}.`;
    return { text: rows.length > 0 ? `${page}` : `${page}\n${nothing}`, rows, total };
  }
}

function asRow(text: string): string {
  return printable(ellipsize(text, MAX_ROW_LENGTH));
}
