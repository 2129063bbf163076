import { basename } from "node:path";
import pLimit from "p-limit";
import * as vscode from "vscode";
import { plural } from "../../platform/text.ts";
import { bytesIfAny } from "../../platform/write-all.ts";
import { untilAborted } from "../../protocol/rpc.ts";
import type { PlannedWrite, ReviewEditor, Verdict } from "../../review/approval.ts";
import { editorUri } from "../checks/documents.ts";
import { withoutLinks } from "../messages.ts";
import type { Snapshots } from "./snapshots.ts";

type Answer = "accept" | "reject" | "closed";

const ASKING_CONTEXT = "piHub.isAsking";

/** Shows a change before it lands, one at a time, and waits for the user's answer. */
export class Approvals implements ReviewEditor, vscode.Disposable {
  readonly #snapshots: Snapshots;
  readonly #inTurn = pLimit(1);
  #answer: ((answer: Answer) => void) | undefined;
  readonly #commands = vscode.Disposable.from(
    vscode.commands.registerCommand("piHub.acceptProposal", () => this.#answer?.("accept")),
    vscode.commands.registerCommand("piHub.rejectProposal", () => this.#answer?.("reject")),
  );

  constructor(snapshots: Snapshots) {
    this.#snapshots = snapshots;
  }

  ask(writes: PlannedWrite[], sessionLabel: string, signal: AbortSignal): Promise<Verdict> {
    return untilAborted(
      this.#inTurn(() => this.#ask(writes, sessionLabel, signal)),
      signal,
    );
  }

  dispose(): void {
    this.#commands.dispose();
  }

  async #ask(writes: PlannedWrite[], sessionLabel: string, signal: AbortSignal): Promise<Verdict> {
    signal.throwIfAborted();
    const what = writes.length === 1 ? basename(writes[0]?.path ?? "") : plural(writes.length, "file");
    const title = vscode.l10n.t("Pi proposes: {0}", what);
    const isProposal = (tab: vscode.Tab): boolean => tab.label.startsWith(title);
    const answered = new Promise<Answer>((resolve) => {
      this.#answer = resolve;
    });
    const closing = vscode.window.tabGroups.onDidChangeTabs(
      ({ closed }) => closed.some(isProposal) && this.#answer?.("closed"),
    );
    try {
      await vscode.commands.executeCommand("setContext", ASKING_CONTEXT, true);
      await this.#show(writes, title);
      this.#offerButtons(vscode.l10n.t("{0} wants to change {1}.", sessionLabel, what));
      const answer = await untilAborted(answered, signal);
      if (answer !== "reject") return { approved: answer === "accept" };
      const prompt = vscode.l10n.t("Tell Pi why, or what to do instead (optional)");
      const reason = await untilAborted(
        Promise.resolve(vscode.window.showInputBox({ prompt, ignoreFocusOut: true })),
        signal,
      );
      return { approved: false, reason: reason || undefined };
    } finally {
      closing.dispose();
      this.#answer = undefined;
      await vscode.commands.executeCommand("setContext", ASKING_CONTEXT, false);
      await vscode.window.tabGroups.close(
        vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs.filter(isProposal)),
        true,
      );
    }
  }

  async #show(writes: PlannedWrite[], title: string): Promise<void> {
    const sides = writes.map(({ path, bytes }) => {
      const [file, current] = [editorUri(path), bytesIfAny(path)];
      return [file, this.#snapshots.uriOf(file, () => current), this.#snapshots.uriOf(file, () => bytes)] as const;
    });
    const [only] = sides;
    if (only && sides.length === 1)
      await vscode.commands.executeCommand("vscode.diff", only[1], only[2], title, {
        preview: false,
        preserveFocus: true,
      });
    else await vscode.commands.executeCommand("vscode.changes", title, sides);
  }

  /** A notification cannot be withdrawn, so its buttons must answer this question only. */
  #offerButtons(message: string): void {
    const answer = this.#answer;
    const [accept, reject] = [vscode.l10n.t("Accept"), vscode.l10n.t("Reject")];
    void vscode.window.showInformationMessage(withoutLinks(message), accept, reject).then((picked) => {
      if (picked) answer?.(picked === accept ? "accept" : "reject");
    });
  }
}
