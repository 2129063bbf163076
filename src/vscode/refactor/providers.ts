// Refactorings from whichever language server the editor has for a file.

import * as vscode from "vscode";
import { withDeadline } from "../../platform/deadline.ts";
import { canonicalPath } from "../../platform/paths.ts";
import { contentHash, decodeText, errorMessage } from "../../platform/text.ts";
import { bytesIfAny } from "../../platform/write-all.ts";
import { untilAborted } from "../../protocol/rpc.ts";
import { chooseFix } from "../../refactor/fixes.ts";
import { decline, type FileEdit, type Job, type JobOf, type Proposal } from "../../refactor/job.ts";
import { applyEdits, lineEndAt, lineStarts, wordPattern } from "../../refactor/layout.ts";
import { loadDocument } from "../checks/documents.ts";

const ANSWER_TIMEOUT_MS = 60_000;
const MAX_OPENED = 200;
const MAX_RESOLVED = 20;

interface Loaded {
  document: vscode.TextDocument;
  /** As it is on disk. */
  text: string;
}

export async function* providerProposals(job: Job, related: string[], cancelled: AbortSignal): AsyncIterable<Proposal> {
  if (job.kind === "moveFile" || job.kind === "moveToFile" || job.kind === "changeSignature") return;
  const signal = withDeadline(cancelled, ANSWER_TIMEOUT_MS);
  // A server hears of a loaded document's text at once, but of a write to any other file only when a watcher has.
  const paths = [...new Set([job.path, ...related.slice(0, MAX_OPENED)])];
  const loaded = new Map(await Promise.all(paths.map(async (path) => [path, await load(path, signal)] as const)));
  const own = loaded.get(job.path) as Loaded;
  if (contentHash(own.text) !== job.base) decline("the file has just changed");
  const edit = await untilAborted(editFor(job, own), signal).catch((error) =>
    cancelled.aborted ? Promise.reject(error) : decline(errorMessage(error)),
  );
  if (!edit) return;
  const files = await fileEdits(edit, loaded, job, signal);
  yield { files: job.kind === "extractFunction" ? named(files, own.text, job) : files, notes: [] };
}

async function editFor(job: Job, { document: { uri }, text }: Loaded): Promise<vscode.WorkspaceEdit | undefined> {
  const { executeCommand } = vscode.commands;
  const positionAt = (offset: number): vscode.Position => {
    const starts = lineStarts(text.slice(0, offset));
    return new vscode.Position(starts.length - 1, offset - (starts.at(-1) ?? 0));
  };
  const actions = async (start: number, end: number, kind: string): Promise<vscode.CodeAction[]> => {
    const range = new vscode.Range(positionAt(start), positionAt(end));
    const found = await executeCommand<(vscode.CodeAction | undefined)[] | undefined>(
      "vscode.executeCodeActionProvider",
      uri,
      range,
      kind,
      MAX_RESOLVED,
    );
    // An action that is a command would edit the user's buffers itself.
    return (found ?? []).filter((action): action is vscode.CodeAction => !!action?.edit?.size);
  };
  if (job.kind === "rename")
    return executeCommand("vscode.executeDocumentRenameProvider", uri, positionAt(job.at), job.name);
  if (job.kind === "quickFix") return chooseFix(await actions(job.start, job.end, "quickfix"), job.fix).edit;
  if (job.kind === "inlineFunction")
    return (await actions(job.at, job.at, "refactor.inline")).find(({ title }) => /\ball\b/i.test(title))?.edit;
  if (job.kind !== "extractFunction") return undefined;
  const start = job.start + Math.max(0, text.slice(job.start, job.end).search(/\S/));
  return (await actions(start, job.end, "refactor.extract")).find(({ title }) => /function|method/i.test(title))?.edit;
}

/** The document, once it holds what the disk does. */
async function load(path: string, signal: AbortSignal): Promise<Loaded> {
  const text = decodeText(bytesIfAny(path) ?? decline(`${path} does not exist`));
  const { document, state } = await loadDocument(path, text, signal);
  if (state === "unsaved") decline(`${path} has unsaved changes, which the server reads in place of the file`);
  return state === "current" ? { document, text } : decline(`the editor has not yet seen the last write to ${path}`);
}

async function fileEdits(
  edit: vscode.WorkspaceEdit,
  loaded: Map<string, Loaded>,
  job: Job,
  signal: AbortSignal,
): Promise<FileEdit[]> {
  // The public API shows only an edit's changes to text.
  const all: { _type?: number }[] = Reflect.get(edit, "_allEntries")?.call(edit) ?? [];
  if (all.length > edit.entries().flatMap(([, edits]) => edits).length) decline("its edit does more than replace text");
  return Promise.all(
    edit.entries().map(async ([uri, changes]) => {
      // A notebook's cell has the path of its file, but lines of its own.
      if (uri.scheme !== "file") decline(`its edit reaches ${uri.toString(true)}, which is no file`);
      const path = canonicalPath(uri.fsPath);
      const known = loaded.get(path);
      const { text } = known ?? (await load(path, signal));
      const starts = lineStarts(text);
      const offsetOf = ({ line, character }: vscode.Position): number => {
        const start = starts[line] ?? text.length;
        return Math.min(start + character, lineEndAt(text, start));
      };
      const edits = changes.map(({ range, newText }) => ({
        start: offsetOf(range.start),
        end: offsetOf(range.end),
        text: newText,
      }));
      const fits = job.kind === "rename" && edits.every(({ start, end }) => text.slice(start, end) === job.symbol);
      if (!known && !fits) decline(`its edit of ${path} may be for an older text`);
      return { path, base: contentHash(text), edits };
    }),
  );
}

/** A server names the new function itself. That is the one word that is new to the file and is both declared and called. */
function named(files: FileEdit[], text: string, { name, path }: JobOf<"extractFunction">): FileEdit[] {
  const [file, other] = files;
  if (!file || other || file.path !== path) return decline("its edit reaches into other files");
  if (text.match(wordPattern(name))) decline(`${name} is already in use`);
  const after = applyEdits(text, file.edits);
  const called = Array.from(after.matchAll(/([\p{ID_Start}_]\p{ID_Continue}*)\s*[(<[]/gu), ([, word = ""]) => word);
  const [placeholder, rival] = new Set(
    called.filter((word, index) => called.indexOf(word) < index && !text.match(wordPattern(word))),
  );
  if (!placeholder || rival) return decline("the name that it gave the new function cannot be told");
  return [
    {
      ...file,
      edits: file.edits.map((edit) => ({ ...edit, text: edit.text.replace(wordPattern(placeholder), () => name) })),
    },
  ];
}
