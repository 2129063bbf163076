import { SettingsStore } from "../settings/store.ts";
import { SourceIndex } from "../source/source-index.ts";
import type { HubHost } from "./host.ts";

/** The features of one root, shared by all its sessions. Each starts its heavy parts on first use. */
export class Project {
  readonly root: string;
  readonly settings: SettingsStore;
  readonly index: SourceIndex;

  constructor(root: string, host: HubHost) {
    this.root = root;
    this.settings = new SettingsStore({ agentDir: host.agentDir, root }, host.notify);
    this.index = new SourceIndex({ root, settings: this.settings, notify: host.notify });
  }

  async dispose(): Promise<void> {
    await this.index.dispose();
  }
}
