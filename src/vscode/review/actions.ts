import { existsSync } from "node:fs";
import { basename } from "node:path";
import * as vscode from "vscode";
import type { Hub } from "../../hub/hub.ts";
import { stateKey } from "../../platform/state.ts";
import { plural } from "../../platform/text.ts";
import { contentWithout, latestUndo, pendingPrompts } from "../../review/overview.ts";
import type { Conflict } from "../../review/revert.ts";
import type { UndoResult } from "../../review/review.ts";
import { editorUri } from "../checks/documents.ts";
import { warn, withoutLinks } from "../messages.ts";
import type { Subject } from "./changes-view.ts";
import type { Reader, Snapshots } from "./snapshots.ts";

/** What the user can do with a change, and what they are told of it. */
export class ReviewActions {
  readonly #hub: Hub;
  readonly #snapshots: Snapshots;

  constructor(hub: Hub, snapshots: Snapshots) {
    this.#hub = hub;
    this.#snapshots = snapshots;
  }

  async open({ root, target: { hunk: _, ...target } }: Subject): Promise<void> {
    const { path } = target;
    if (!path) return;
    const { review } = this.#hub.project(root);
    const earlier: Reader = () => contentWithout(review, { ...target, path });
    if ((await earlier()) === undefined) await vscode.commands.executeCommand("vscode.open", editorUri(path));
    else
      await this.#showDiff(
        path,
        earlier,
        vscode.l10n.t("{0} (Pi's changes)", basename(path)),
        stateKey(JSON.stringify(target)),
      );
  }

  keep({ root, target }: Subject): Promise<void> {
    return this.#hub.project(root).review.keep(target);
  }

  async keepAll(): Promise<void> {
    for (const { review } of this.#hub.projects) {
      for (const session of new Set(pendingPrompts(review).map(({ session }) => session)))
        await review.keep({ session });
    }
  }

  async undo({ root, target }: Subject): Promise<void> {
    const { review } = this.#hub.project(root);
    const result = await review.undo(target);
    if (await this.#reportConflicts(result, vscode.l10n.t("Nothing was undone"))) return;
    const left =
      result.left.length > 0
        ? ` ${vscode.l10n.t("Left as they are, since their earlier content is not known: {0}.", namesOf(result.left))}`
        : "";
    const redo = vscode.l10n.t("Redo");
    const outcome =
      result.changed.length > 0
        ? vscode.l10n.t("Undid Pi's change in {0}.", plural(result.changed.length, "file"))
        : vscode.l10n.t("There was nothing to undo.");
    const message = withoutLinks(outcome + left);
    const undone = latestUndo(review);
    void vscode.window
      .showInformationMessage(message, ...(result.changed.length > 0 ? [redo] : []))
      .then(async (answer) => {
        if (answer !== redo) return;
        // Undos are taken back newest first, so an old notice must not take back another one.
        if (latestUndo(review)?.at === undone?.at) await this.redo();
        else
          warn(vscode.l10n.t("That is no longer the latest undo. Use “Pi: Redo Last Undo” to go back step by step."));
      });
  }

  async redo(): Promise<void> {
    const undos = this.#hub.projects.flatMap(({ review }) => {
      const undo = latestUndo(review);
      return undo ? [{ review, ...undo }] : [];
    });
    const [latest] = undos.sort((a, b) => b.at - a.at);
    if (!latest) void vscode.window.showInformationMessage(vscode.l10n.t("There is no undo to take back."));
    else await this.#reportConflicts(await latest.review.redo(latest.session), vscode.l10n.t("Nothing was redone"));
  }

  async #reportConflicts({ conflicts }: UndoResult, outcome: string): Promise<boolean> {
    const [first] = conflicts;
    if (!first) return false;
    const same = conflicts.filter(({ reason }) => reason === first.reason).map(({ path }) => path);
    warn(`${outcome}. ${explanationOf(first.reason, namesOf(same))}`);
    if (first.reason === "changed")
      await this.#showDiff(first.path, () => first.earlier, vscode.l10n.t("{0} (earlier ↔ now)", basename(first.path)));
    return true;
  }

  async #showDiff(path: string, earlier: Reader, title: string, key?: string): Promise<void> {
    const file = editorUri(path);
    const present = existsSync(path) ? file : this.#snapshots.uriOf(file, () => null, "deleted");
    await vscode.commands.executeCommand("vscode.diff", this.#snapshots.uriOf(file, earlier, key), present, title);
  }
}

function explanationOf(reason: Conflict["reason"], names: string): string {
  if (reason === "unsaved") return vscode.l10n.t("Save or revert {0} first.", names);
  if (reason === "unknown") return vscode.l10n.t("The earlier content of {0} is no longer stored.", names);
  return vscode.l10n.t(
    "The same lines of {0} have been changed since. Use the diff to take back what you want.",
    names,
  );
}

function namesOf(paths: string[]): string {
  return (
    paths
      .slice(0, 5)
      .map((path) => basename(path))
      .join(", ") + (paths.length > 5 ? ", …" : "")
  );
}
