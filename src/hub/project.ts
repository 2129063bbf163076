import { Checks } from "../checks/checks.ts";
import { Analyses } from "../refactor/analysis/analyses.ts";
import { Navigator } from "../refactor/navigation/navigator.ts";
import { SettingsStore } from "../settings/store.ts";
import { SourceIndex } from "../source/source-index.ts";
import type { HubHost } from "./host.ts";
import { projectFiles } from "./project-files.ts";

/** The features of one root, shared by all its sessions. Each starts its heavy parts on first use. */
export class Project {
  readonly root: string;
  readonly settings: SettingsStore;
  readonly index: SourceIndex;
  readonly navigator: Navigator;
  readonly analyses: Analyses;
  readonly checks: Checks;

  constructor(root: string, host: HubHost) {
    this.root = root;
    this.settings = new SettingsStore({ agentDir: host.agentDir, root }, host.notify);
    this.index = new SourceIndex({ root, settings: this.settings, notify: host.notify });
    this.navigator = new Navigator(this.index, host.navigation);
    this.analyses = new Analyses(root, this.index, this.settings);
    const files = projectFiles(root, this.index);
    this.checks = new Checks({
      root,
      settings: this.settings,
      files,
      editor: host.editor,
      trust: () => host.trustOf(root),
    });
  }

  async dispose(): Promise<void> {
    this.checks.dispose();
    await this.index.dispose();
  }
}
