import { MAX_CHANGED_FILES } from "../checks/changes/change.ts";
import { Checks } from "../checks/checks.ts";
import { errorMessage } from "../platform/text.ts";
import { writesSettled } from "../platform/write-all.ts";
import { Analyses } from "../refactor/analysis/analyses.ts";
import { Navigator } from "../refactor/navigation/navigator.ts";
import { Refactorer } from "../refactor/refactorer.ts";
import { Review } from "../review/review.ts";
import { SettingsStore } from "../settings/store.ts";
import { SourceIndex } from "../source/source-index.ts";
import type { HubHost } from "./host.ts";
import { projectFiles } from "./project-files.ts";

const NOT_RECORDED = "Until this is mended, the agent's changes are not recorded, and cannot be undone";

/** The features of one root, shared by all its sessions. Each starts its heavy parts on first use. */
export class Project {
  readonly root: string;
  readonly settings: SettingsStore;
  readonly index: SourceIndex;
  readonly navigator: Navigator;
  readonly analyses: Analyses;
  readonly checks: Checks;
  readonly review: Review;
  readonly refactorer: Refactorer;

  constructor(root: string, host: HubHost) {
    this.root = root;
    this.settings = new SettingsStore({ agentDir: host.agentDir, root }, host.notify);
    this.index = new SourceIndex({ root, settings: this.settings, notify: host.notify, launch: host.launchIndex });
    this.navigator = new Navigator(this.index, host.navigation);
    this.analyses = new Analyses(root, this.index, this.settings);
    this.refactorer = new Refactorer({ root, settings: this.settings, index: this.index, editor: host.refactorEditor });
    const files = projectFiles(root, this.index);
    this.checks = new Checks({
      root,
      settings: this.settings,
      files,
      editor: host.editor,
      trust: () => host.trustOf(root),
    });
    this.review = new Review(root, (path) => host.editor?.hasUnsavedChanges(path) === true);
    let isRecording = true;
    this.checks.ledger.onChanges(({ author: { id, label, prompt }, changes, unread }) => {
      const listed = unread.slice(0, MAX_CHANGED_FILES).map((path) => ({ path, before: undefined, after: undefined }));
      if (changes.length + listed.length === 0) return;
      this.review.record({ session: id, label, prompt }, [...changes, ...listed]).then(
        () => {
          isRecording = true;
        },
        (error) => {
          if (isRecording) host.notify(`${NOT_RECORDED}: ${errorMessage(error)}`);
          isRecording = false;
        },
      );
    });
  }

  async dispose(): Promise<void> {
    this.checks.dispose();
    this.refactorer.dispose();
    await Promise.all([this.review.settled(), writesSettled(), this.index.dispose()]);
  }
}
