import type { CheckEditor } from "../checks/lanes/lane.ts";
import type { Trust } from "../platform/trust.ts";
import type { Child } from "../protocol/child.ts";
import type { RefactorEditor } from "../refactor/editor.ts";
import type { NavigationEditor } from "../refactor/navigation/editor.ts";
import type { ReviewEditor } from "../review/approval.ts";

/** What the hub needs from the process that it runs in: an editor window, or a client that has none. */
export interface HubHost {
  name: string;
  version: string;
  agentDir: string;
  /** The canonical folders that it serves. */
  folders(): string[];
  /** The root of a session that runs in `cwd`, or nothing if that is not served. */
  rootOf(cwd: string): string | undefined;
  /** Whether a person allows the tools of the project at `root` to run. */
  trustOf(root: string): Trust;
  navigation?: NavigationEditor;
  editor?: CheckEditor;
  reviewEditor?: ReviewEditor;
  refactorEditor?: RefactorEditor;
  /** Starts what holds a root's index, if that is not to be a child process. */
  launchIndex?(): Child;
  /** Tells the user something that they can act on, such as a bad setting. */
  notify(message: string): void;
}
