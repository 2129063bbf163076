import { basename, dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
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

type PromptNode = Subject & { prompt: PendingPrompt; newProblems: number[] };
type FileNode = Subject & { file: PendingFile; newProblems: number };
/** The rows that did not fit on a page, behind one that opens. */
type MoreNode = { id: string; rest: PromptNode[] | FileNode[] };
type Node = PromptNode | FileNode | MoreNode;

/** The editor asks for every row that is not folded away on each refresh, and weeks of work make thousands. */
const ROWS_PER_PAGE = 100;

/** The "Pi Changes" view: the prompts that changed something, newest first, and their files. */
export class ChangesView implements vscode.TreeDataProvider<Node>, vscode.Disposable {
  readonly #hub: Hub;
  readonly #changed = new vscode.EventEmitter<Node[] | undefined>();
  readonly onDidChangeTreeData = this.#changed.event;
  readonly #view = vscode.window.createTreeView("piHub.changes", { treeDataProvider: this });
  #page: Node[] = [];

  constructor(hub: Hub) {
    this.#hub = hub;
  }

  refresh(): void {
    const prompts = this.#hub.projects.flatMap(promptNodes).sort((a, b) => b.prompt.at - a.prompt.at);
    const count = new Set(prompts.flatMap(({ prompt }) => prompt.files.map(({ path }) => path))).size;
    this.#view.badge =
      count > 0 ? { value: count, tooltip: vscode.l10n.t("{0} to review", plural(count, "file")) } : undefined;
    const [shown, page] = [this.#page, pageOf(prompts, "")];
    if (!isDeepStrictEqual(shown.map(idOf), page.map(idOf))) {
      this.#page = page;
      this.#changed.fire(undefined);
      return;
    }
    // The editor keeps a little memory for each row that it was ever given, so only those that differ go again.
    const changed = shown.flatMap((node, index) =>
      isDeepStrictEqual(node, page[index]) ? [] : [Object.assign(node, page[index])],
    );
    if (changed.length > 0) this.#changed.fire(changed);
  }

  getChildren(parent?: Node): Node[] {
    if (!parent) return this.#page;
    if ("rest" in parent) return pageOf(parent.rest, parent.id);
    if ("file" in parent) return [];
    const { root, target, prompt, newProblems } = parent;
    const files = prompt.files.map((file, index) => ({
      root,
      target: { ...target, path: file.path },
      file,
      newProblems: newProblems[index] ?? 0,
    }));
    return pageOf(files, idOf(parent));
  }

  getTreeItem(node: Node): vscode.TreeItem {
    const item = "rest" in node ? moreItem(node) : "prompt" in node ? promptItem(node.prompt) : fileItem(node);
    return Object.assign(item, { id: idOf(node) });
  }

  dispose(): void {
    this.#view.dispose();
  }
}

function idOf(node: Node): string {
  return "rest" in node ? node.id : JSON.stringify([node.root, node.target]);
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

function moreItem({ rest }: MoreNode): vscode.TreeItem {
  const label = plural(rest.length, rest.some((node) => "prompt" in node) ? "earlier prompt" : "more file");
  const item = new vscode.TreeItem(label, vscode.TreeItemCollapsibleState.Collapsed);
  return Object.assign(item, { contextValue: "more" });
}

/** A file's problems are counted on its newest row. */
function promptNodes({ root, review, checks }: Project): PromptNode[] {
  const introduced = checks.board.current().filter(({ age }) => age === "new");
  const problems = groupBy(introduced, ({ path }) => path);
  return pendingPrompts(review).map((prompt) => ({
    root,
    target: { session: prompt.session, prompts: [prompt.prompt] },
    prompt,
    newProblems: prompt.files.map(({ path }) => problems.get(path)?.splice(0).length ?? 0),
  }));
}

function promptItem({ title, label, at, files }: PendingPrompt): vscode.TreeItem {
  const item = new vscode.TreeItem(title || label, vscode.TreeItemCollapsibleState.Expanded);
  item.description = plural(files.length, "file");
  item.tooltip = `${title}\n${label}, ${new Date(at).toLocaleString(vscode.env.language)}`.trim();
  item.contextValue = files.some(({ isUndoable }) => isUndoable) ? "undoable" : "listed";
  return item;
}

function fileItem({ root, target, file, newProblems }: FileNode): vscode.TreeItem {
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
