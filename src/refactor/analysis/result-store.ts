import { randomBytes } from "node:crypto";
import { readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { stateKey, statePath, writePrivateFile } from "../../platform/state.ts";
import { ANALYSES, type AnalysisName } from "../../protocol/analysis-methods.ts";
import { refusal } from "../../protocol/refusal.ts";
import { ANALYSIS_DEFAULTS } from "../../settings/analysis-section.ts";
import type { SettingsStore } from "../../settings/store.ts";
import type { Report } from "../../source/graph/api.ts";

export interface StoredResult {
  /** The folder that its paths are relative to. */
  cwd: string;
  sections: Report["sections"];
}

const HOUR_MS = 3_600_000;
/** The time of the analysis, its id, and the version of the format. */
const FILE_NAME = /^(\d+)\.([\w-]+)\.v1\.json$/;

/** The newest results of one root. They are files, so they outlast a window reload and a move to another hub. */
export class ResultStore {
  readonly #folder: string;
  readonly #settings: SettingsStore;

  constructor(root: string, settings: SettingsStore) {
    this.#folder = statePath("analyses", stateKey(root));
    this.#settings = settings;
  }

  /** The id names the analysis, so that it can be run again when nothing else is left of it. */
  async add(analysis: AnalysisName, result: StoredResult): Promise<string> {
    const id = `${analysis}-${randomBytes(4).toString("hex")}`;
    await writePrivateFile(join(this.#folder, `${Date.now()}.${id}.v1.json`), JSON.stringify(result));
    await this.#prune();
    return id;
  }

  async get(id: string): Promise<StoredResult> {
    const file = (await this.#prune()).find((kept) => kept.id === id)?.file;
    const stored =
      file &&
      (await readFile(file, "utf8")
        .then(JSON.parse)
        .catch(() => undefined));
    if (stored?.sections) return stored;
    const again = ANALYSES.find((analysis) => id.startsWith(analysis)) ?? `one of ${ANALYSES.join(", ")}`;
    throw refusal("not_found", `That analysis has expired or never ran here. Call ${again} for a new analysis_id.`);
  }

  /** Deletes what is too old or too many, and gives the rest. */
  async #prune(): Promise<{ id: string; file: string }[]> {
    const { maxResults, keepHours } = this.#settings.current.analysis;
    const oldest = Date.now() - (keepHours || ANALYSIS_DEFAULTS.keepHours) * HOUR_MS;
    const all = (await readdir(this.#folder).catch(() => []))
      .flatMap((name) => {
        const [, time, id] = FILE_NAME.exec(name) ?? [];
        return id ? { time: Number(time), id, file: join(this.#folder, name) } : [];
      })
      .sort((a, b) => b.time - a.time);
    const kept = all.filter(({ time }) => time > oldest).slice(0, maxResults || ANALYSIS_DEFAULTS.maxResults);
    await Promise.all(all.slice(kept.length).map(({ file }) => rm(file, { force: true })));
    return kept;
  }
}
