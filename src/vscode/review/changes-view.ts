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

type PromptNode = Subject & { prompt: PendingPrompt };
type FileNode = Subject & { file: PendingFile };
/** The rows that did not fit on a page, behind one that opens. */
type MoreNode = { id: string; rest: PromptNode[] | FileNode[] };
type Node = PromptNode | FileNode | MoreNode;

/** The editor asks for every row that is not folded away on each refresh, and weeks of work make thousands. */
const ROWS_PER_PAGE = 100;

/** The "Pi Changes" view: the prompts that changed something, newest first, and their files. */
export class ChangesView implements vscode.TreeDataProvider<Node>, vscode.Disposable {
  readonly #hub: Hub;
  readonly #changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.#changed.event;
  readonly #view = vscode.window.createTreeView("piHub.changes", { treeDataProvider: this });
  #prompts: PromptNode[] = [];
  #newProblems = new Map<string, unknown[]>();

  constructor(hub: Hub) {
    this.#hub = hub;
  }

  refresh(): void {
    const { projects } = this.#hub;
    this.#prompts = projects.flatMap(promptNodes).sort((a, b) => b.prompt.at - a.prompt.at);
    const introduced = projects.flatMap(({ checks }) => checks.board.current()).filter(({ age }) => age === "new");
    this.#newProblems = groupBy(introduced, ({ path }) => path);
    const count = new Set(this.#prompts.flatMap(({ prompt }) => prompt.files.map(({ path }) => path))).size;
    this.#view.badge =
      count > 0 ? { value: count, tooltip: vscode.l10n.t("{0} to review", plural(count, "file")) } : undefined;
    this.#changed.fire(undefined);
  }

  getChildren(parent?: Node): Node[] {
    if (!parent) return pageOf(this.#prompts, "");
    if ("rest" in parent) return pageOf(parent.rest, parent.id);
    if ("file" in parent) return [];
    const { root, target, prompt } = parent;
    const files = prompt.files.map((file) => ({ root, target: { ...target, path: file.path }, file }));
    return pageOf(files, idOf(parent));
  }

  getTreeItem(node: Node): vscode.TreeItem {
    if ("rest" in node) return moreItem(node);
    const item =
      "prompt" in node ? promptItem(node.prompt) : fileItem(node, this.#newProblems.get(node.file.path)?.length ?? 0);
    return Object.assign(item, { id: idOf(node) });
  }

  dispose(): void {
    this.#view.dispose();
  }
}

function idOf({ root, target }: Subject): string {
  return JSON.stringify([root, target]);
}

/** A prompt counts with the files under it. */
function pageOf(nodes: MoreNode["rest"], parentId: string): Node[] {
  let rows = 0;
  const end = nodes.findIndex((node) => {
    const isFull = rows >= ROWS_PER_PAGE;
    rows += "prompt" in node ? 1 + node.prompt.files.length : 1;
    return isFull;
  });
  return end < 0 ? nodes : [...nodes.slice(0, end), { id: `${parentId}+`, rest: nodes.slice(end) }];
}

function moreItem({ id, rest }: MoreNode): vscode.TreeItem {
  const label = plural(rest.length, rest.some((node) => "prompt" in node) ? "earlier prompt" : "more file");
  const item = new vscode.TreeItem(label, vscode.TreeItemCollapsibleState.Collapsed);
  return Object.assign(item, { id, contextValue: "more" });
}

function promptNodes({ root, review }: Project): PromptNode[] {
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

function fileItem({ root, target, file }: FileNode, newProblems: number): vscode.TreeItem {
  const { path, kind, added, removed, isUndoable } = file;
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
