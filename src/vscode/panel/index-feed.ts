import { join } from "node:path";
import * as vscode from "vscode";
import type { Project } from "../../hub/project.ts";
import { isWithin } from "../../platform/paths.ts";
import { errorMessage, estimateTokens } from "../../platform/text.ts";
import type { OutlineSymbol } from "../../source/api.ts";
import { failureAnswer } from "../../tools/tool.ts";
import { editorUri, folderLabel } from "../checks/documents.ts";
import { keepCurrent } from "../keep-current.ts";
import type { Feed, FeedContext } from "./feed.ts";
import type { IndexedFile, PanelSymbol } from "./messages.ts";
import { Patches } from "./patches.ts";

export function indexFeed(context: FeedContext, wantedRoot: string | undefined): Feed {
  const { projects } = context.hub;
  const project = projects.find(({ root }) => root === wantedRoot) ?? projects[0];
  const labelled = projects.map(({ root }) => ({ root, name: folderLabel(root) }));
  const roots = labelled.map(({ root, name }) => {
    const isAmbiguous = labelled.some((other) => other.name === name && other.root !== root);
    return { root, name: isAmbiguous ? root : name };
  });
  context.post({ type: "roots", roots, shown: project?.root });
  return project ? projectFeed(project, context) : vscode.Disposable.from();
}

function projectFeed({ root, index }: Project, { signal, post, reveal }: FeedContext): Feed {
  const asker = { cwd: root, sessionId: "panel" };
  const patches = new Patches<IndexedFile>((patch) => post({ type: "files", ...patch }));
  let search = new AbortController();

  const postSurvey = async (): Promise<void> => {
    const { files, ...progress } = await index.survey(signal);
    post({ type: "progress", ...progress });
    const byPath = new Map(files.map((file) => [file.path, file]));
    await patches.update(new Set([...byPath.keys(), ...patches.keys()]), (path) => byPath.get(path));
  };

  const postAnswer = async (query: string): Promise<void> => {
    search.abort();
    search = new AbortController();
    const wanted = AbortSignal.any([signal, search.signal]);
    const { text, evidence } = await index
      .answer("source/query", { query }, asker, wanted)
      .catch((error) => ({ text: failureAnswer(error).text, evidence: [] }));
    if (!wanted.aborted) post({ type: "answer", query, text, tokens: estimateTokens(text), evidence });
  };

  /** A file that has just gone, or cannot be read any more, has nothing to list. */
  const postOutline = async (path: string): Promise<void> => {
    const both = Promise.all([index.outline(path, signal), index.regions(path, signal)]);
    const [symbols, regions] = await both.catch((): Awaited<typeof both> => [[], []]);
    post({ type: "outline", path, symbols: flatten(symbols, 0), regions });
  };

  const listener = keepCurrent([index.onChange], () =>
    postSurvey().catch((error) => post({ type: "failure", message: errorMessage(error) })),
  );
  return {
    dispose: () => listener.dispose(),
    async receive(message) {
      if (message.type === "search") await postAnswer(message.query);
      else if (message.type === "getOutline") await postOutline(message.path);
      else if (message.type === "getModules") post({ type: "modules", ...(await index.moduleGraph(signal)) });
      else if (message.type === "refresh") await withProgress(index.answer("source/index", {}, asker));
      else if (message.type === "invalidate")
        await withProgress(index.answer("source/invalidate", { path: message.path }, asker));
      else if (message.type === "openIndexed") {
        const file = join(root, message.path);
        if (isWithin(root, file)) await reveal(editorUri(file), message.line, 1);
      }
    },
  };
}

function withProgress(work: Promise<unknown>): Thenable<unknown> {
  const title = vscode.l10n.t("Pi Hub: updating the index");
  return vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title }, () => work);
}

function flatten(symbols: OutlineSymbol[], depth: number): PanelSymbol[] {
  return symbols.flatMap(({ children, ...symbol }) => [{ ...symbol, depth }, ...flatten(children, depth + 1)]);
}
