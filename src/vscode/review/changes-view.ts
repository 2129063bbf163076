import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import type { Hub } from "../../hub/hub.ts";
import type { Project } from "../../hub/project.ts";
import { groupBy } from "../../platform/collections.ts";
import { displayPath } from "../../platform/paths.ts";
import { plural } from "../../platform/text.ts";
import { type PendingFile, type PendingPrompt, pendingPrompts } from "../../review/overview.ts";
import type { Target } from "../../review/review.ts";
import { editorUri } from "../checks/documents.ts";

/** What a command acts on. It is plain data, as the editor passes a command's arguments around. */
export interface Subject {
  root: string;
  target: Target;
}

type Node = Subject & ({ prompt: PendingPrompt } | { file: PendingFile; newProblems: number });

/** The "Pi Changes" view: the prompts that changed something, newest first, and their files. */
export class ChangesView implements vscode.TreeDataProvider<Node>, vscode.Disposable {
  readonly #hub: Hub;
  readonly #changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.#changed.event;
  readonly #view = vscode.window.createTreeView("piHub.changes", { treeDataProvider: this });

  constructor(hub: Hub) {
    this.#hub = hub;
  }

  refresh(): void {
    const files = this.#hub.projects.flatMap(({ review }) => pendingPrompts(review)).flatMap((prompt) => prompt.files);
    const count = new Set(files.map(({ path }) => path)).size;
    this.#view.badge =
      count > 0 ? { value: count, tooltip: vscode.l10n.t("{0} to review", plural(count, "file")) } : undefined;
    this.#changed.fire(undefined);
  }

  getChildren(parent?: Node): Node[] {
    if (!parent) return this.#hub.projects.flatMap(promptNodes).sort((a, b) => b.prompt.at - a.prompt.at);
    if (!("prompt" in parent)) return [];
    const introduced = this.#hub
      .project(parent.root)
      .checks.board.current()
      .filter(({ age }) => age === "new");
    const problems = groupBy(introduced, ({ path }) => path);
    return parent.prompt.files.map((file) => ({
      root: parent.root,
      target: { ...parent.target, path: file.path },
      file,
      newProblems: problems.get(file.path)?.length ?? 0,
    }));
  }

  getTreeItem(node: Node): vscode.TreeItem {
    const item = "prompt" in node ? promptItem(node.prompt) : fileItem(node, node.file, node.newProblems);
    return Object.assign(item, { id: JSON.stringify([node.root, node.target]) });
  }

  dispose(): void {
    this.#view.dispose();
  }
}

function promptNodes({ root, review }: Project): (Subject & { prompt: PendingPrompt })[] {
  return pendingPrompts(review).map((prompt) => ({
    root,
    target: { session: prompt.session, prompts: [prompt.prompt] },
    prompt,
  }));
}

function promptItem({ title, label, at, files }: PendingPrompt): vscode.TreeItem {
  const item = new vscode.TreeItem(title || label, vscode.TreeItemCollapsibleState.Expanded);
  item.description = plural(files.length, "file");
  item.tooltip = `${title}\n${label}, ${new Date(at).toLocaleString(vscode.env.language)}`.trim();
  item.contextValue = files.some(({ isUndoable }) => isUndoable) ? "undoable" : "listed";
  return item;
}

function fileItem(
  { root, target }: Subject,
  { path, kind, added, removed, isUndoable }: PendingFile,
  newProblems: number,
): vscode.TreeItem {
  const item = new vscode.TreeItem(basename(path));
  const counts = isUndoable ? `+${added} −${removed}` : vscode.l10n.t("earlier content unknown");
  const folder = displayPath(root, dirname(path));
  const facts = [counts, kind !== "changed" && kind, newProblems > 0 && plural(newProblems, "new problem")].filter(
    Boolean,
  );
  item.resourceUri = editorUri(path);
  item.description = [...facts, ...(folder === "." ? [] : [folder])].join(" · ");
  item.tooltip = `${displayPath(root, path)}: ${facts.join(", ")}`;
  item.contextValue = isUndoable ? "undoable" : "listed";
  item.command = { command: "piHub.openChange", title: "", arguments: [{ root, target }] };
  return item;
}
