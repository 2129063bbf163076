import type { SettingsStore } from "../settings/store.ts";

export interface SourceIndexOptions {
  root: string;
  settings: SettingsStore;
  /** Tells the user something, such as that the index was rebuilt. */
  notify(message: string): void;
}

/** The hub's handle on one root's index. */
export class SourceIndex {
  readonly options: SourceIndexOptions;

  constructor(options: SourceIndexOptions) {
    this.options = options;
  }

  async dispose(): Promise<void> {}
}
