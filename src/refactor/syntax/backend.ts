// The tree-sitter backend. It runs in a child process.

import { join } from "node:path";
import { displayPath } from "../../platform/paths.ts";
import type { Handlers } from "../../protocol/rpc.ts";
import { parserFor } from "../../source/parse/grammars.ts";
import { languageOf } from "../../source/parse/languages.ts";
import { type Answer, answerOf, decline, type Job, type Proposal } from "../job.ts";
import { wordPattern } from "../layout.ts";
import type { Mentions, Places, SyntaxApi, SyntaxRequest } from "../syntax-api.ts";
import { extractPython } from "./extract/python.ts";
import { extractScript } from "./extract/script.ts";
import { vetExtraction } from "./extract/vet.ts";
import { inlineFunction } from "./inline/inline.ts";
import { moveFile } from "./move/file.ts";
import { moveToFile, vetMove } from "./move/symbol.ts";
import { rename } from "./rename/rename.ts";
import { vetRename } from "./rename/vet.ts";
import { Resolver } from "./shared/analysis/meaning.ts";
import type { Context } from "./shared/context.ts";
import { Changes } from "./shared/editing/changes.ts";
import { grammarsFor, Unreadable, Workspace } from "./shared/parsing/workspace.ts";
import { changeSignature } from "./signature/signature.ts";

export const SYNTAX_HANDLERS: Handlers<SyntaxApi> = {
  propose: (request) => answer(request, propose),
  vet: (request) => answer(request, vet),
  mentions({ root, files, path, word }): Mentions[] {
    const workspace = new Workspace(root, files, new Map());
    const own = displayPath(root, path);
    return [...workspace.relativesOf(own), ...workspace.componentsBeside(own)].flatMap((file) => {
      const text = workspace.text(file);
      const offsets = text.includes(word) ? Array.from(text.matchAll(wordPattern(word)), ({ index }) => index) : [];
      return offsets.length > 0 ? [{ path: join(root, file), offsets }] : [];
    });
  },
};

async function answer<T>(request: SyntaxRequest, work: (open: () => Context, job: Job) => T): Promise<Answer<T>> {
  const { root, files, importers, job, typeChecked } = request;
  const path = displayPath(root, job.path);
  const parsers = new Map(
    await Promise.all(grammarsFor(path).map(async (name) => [name, await parserFor(name)] as const)),
  );
  const open = (): Context => {
    if (parsers.size === 0) decline(`it serves TypeScript, JavaScript and Python, not ${languageOf(path)}`);
    const workspace = new Workspace(root, files.includes(path) ? files : [...files, path], parsers);
    const module = workspace.module(path);
    if (module.hash !== job.base) decline(`${path} has just changed`);
    const guardsTypes = module.isTypeScript && !typeChecked;
    return { workspace, module, resolver: new Resolver(workspace), changes: new Changes(), importers, guardsTypes };
  };
  return answerOf(() => work(open, "to" in job ? { ...job, to: displayPath(root, job.to) } : job));
}

function propose(open: () => Context, job: Job): Proposal {
  const context = open();
  if (job.kind === "extractFunction") (context.module.isPython ? extractPython : extractScript)(context, job);
  else if (job.kind === "inlineFunction") inlineFunction(context, job);
  else if (job.kind === "moveToFile") moveToFile(context, job);
  else if (job.kind === "changeSignature") changeSignature(context, job);
  else if (job.kind === "rename") rename(context, job);
  else if (job.kind === "moveFile") moveFile(context, job);
  else decline("quick fixes come from a language server");
  return context.changes.proposal(context.workspace);
}

/** A language server keeps the types right, but not always the behaviour. */
function vet(open: () => Context, job: Job): Places {
  let context: Context | undefined;
  try {
    context = open();
    if (job.kind === "extractFunction") vetExtraction(context, job);
    else if (job.kind === "moveToFile") vetMove(context, job);
    else if (job.kind === "rename") vetRename(context, job);
    else if (job.kind === "moveFile") moveFile(context, job);
    else if (job.kind === "inlineFunction") inlineFunction({ ...context, changes: new Changes() }, job);
  } catch (error) {
    // These two move no code, so the server's word will do for a file that only it can read.
    if (!(error instanceof Unreadable && (job.kind === "rename" || job.kind === "moveFile"))) throw error;
  }
  return context?.changes.places(context.workspace) ?? [];
}
