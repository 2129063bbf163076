// Asks the backends in turn, and takes the first edit that stands up.
import { readFileSync } from "node:fs";
import { basename, dirname, parse } from "node:path";
import { timed } from "../log/log.ts";
import { displayPath } from "../platform/paths.ts";
import { decodeText, ellipsize, splitLines } from "../platform/text.ts";
import type { RefactorOptions, RefactorResult } from "../protocol/refactor-methods.ts";
import { refusal } from "../protocol/refusal.ts";
import type { Caller } from "../protocol/rpc.ts";
import { languageOf } from "../source/parse/languages.ts";
import type { RefactorEditor } from "./editor.ts";
import { Declined, decline, type Job, type Proposal, unwrap } from "./job.ts";
import { indentAt, lineNumberAt } from "./layout.ts";
import { type Place, type PlannedFile, planOf } from "./plan.ts";
import type { Mentions, Places, SyntaxApi, SyntaxRequest } from "./syntax-api.ts";

type Backend = RefactorResult["backend"];

export interface Work {
  place: Place;
  job: Job;
  /** The text of the job's file. */
  text: string;
  /** The project's files, and those that import the job's: relative to the root. */
  files: string[];
  importers: string[];
  syntax: Caller<SyntaxApi>;
  editor: RefactorEditor | undefined;
  signal: AbortSignal;
}

export interface Solution {
  backend: Backend;
  proposal: Proposal;
  plan: PlannedFile[];
  /** Where the project mentions the job's symbol, before the edit. */
  mentions: Mentions[];
}

const PARSED = ["typescript", "tsx", "javascript", "python"];
/** What a language's server may offer, and so must be vetted. */
const SERVED: Record<"script" | "python", Job["kind"][]> = {
  script: ["rename", "extractFunction", "moveToFile", "moveFile"],
  python: ["rename", "extractFunction", "inlineFunction"],
};
/** A backend has one answer to these, so the type check has nothing to choose and can wait until the edit is applied. */
const ONE_ANSWER: Job["kind"][] = ["rename", "moveToFile", "moveFile", "quickFix"];

/** With `isDraft`, the edit will not be written, and may go without a type check. */
export async function solve(work: Work, backend: RefactorOptions["backend"], isDraft: boolean): Promise<Solution> {
  const { place, job, editor } = work;
  const wanted: Backend[] =
    backend === "lsp" || backend === "tree-sitter" ? [backend] : editor ? ["lsp", "tree-sitter"] : ["tree-sitter"];
  if (!editor && (backend === "lsp" || job.kind === "quickFix"))
    throw refusal(
      "unavailable",
      "That needs the language server of an editor window, and none is open on this project.",
    );
  const mentions = await mentionsFor(work);
  const related = mentions.map(({ path }) => path);
  const checker = editor?.checksTypes(job.path) && !(isDraft && ONE_ANSWER.includes(job.kind)) ? editor : undefined;
  const reasons: string[] = [];
  for (const name of job.kind === "quickFix" ? wanted.slice(0, 1) : wanted) {
    let reason: string | undefined;
    try {
      for await (const proposal of name === "lsp" ? fromServer(work, related) : fromSyntax(work, related)) {
        const plan = planOf(place, proposal, work.text);
        if (plan.length === 0) decline("it would change nothing");
        const unsaved = plan.find(({ path }) => editor?.hasUnsavedChanges(path));
        if (unsaved) throw unsavedText(place, unsaved.path);
        const [error] = checker
          ? await timed("refactor:verify", {}, () => checker.newErrors(plan, related, work.signal))
          : [];
        if (!error) return { backend: name, proposal, plan, mentions };
        reason ??= `the result would not compile, at ${place.show(error.path)}:${error.line}: ${ellipsize(splitLines(error.message)[0] ?? "", 200)}`;
      }
    } catch (error) {
      if (!(error instanceof Declined)) throw error;
      reason ??= error.message;
    }
    reasons.push(`${name}: ${(reason ?? "it offers no such action").replace(/\.$/, "")}.`);
  }
  throw refusal("cannot_refactor", `Nothing was changed.\n${reasons.join("\n")}`);
}

export function unsavedText(place: Place, path: string): Error {
  return refusal(
    "conflict",
    `${place.show(path)} has unsaved changes in the editor. Nothing was written; ask the user to save it.`,
  );
}

async function* fromServer(work: Work, related: string[]): AsyncIterable<Proposal> {
  const { job, editor, syntax, signal } = work;
  const language = languageOf(job.path);
  const needsVetting =
    PARSED.includes(language) && SERVED[language === "python" ? "python" : "script"].includes(job.kind);
  // It runs beside the server's work, and may never be waited for.
  const vetting = needsVetting ? syntax.call("vet", requestFor(work, true), signal) : undefined;
  vetting?.catch(() => {});
  for await (const proposal of editor?.proposals(job, related, signal) ?? []) {
    if (vetting) checkCovers(work.place, proposal, unwrap(await vetting));
    yield proposal;
  }
}

function checkCovers({ show }: Place, { files }: Proposal, places: Places): void {
  const editsIn = new Map(files.map(({ path, edits }) => [path, edits]));
  const missed = places.find(
    ({ path, start, end }) => !editsIn.get(path)?.some((edit) => edit.start < end && start < edit.end),
  );
  if (!missed) return;
  const line = lineNumberAt(decodeText(readFileSync(missed.path)), missed.start);
  decline(`it would miss the use at ${show(missed.path)}:${line}`);
}

/** With a type check to judge it, the plainest edit is tried before the one that is sure to keep every type. */
async function* fromSyntax(asked: Work, related: string[]): AsyncIterable<Proposal> {
  const work = await withUses(asked, related);
  const { job, editor, syntax, signal } = work;
  const isChecked = editor?.checksTypes(job.path) ?? false;
  const propose = async (typeChecked: boolean): Promise<Proposal> =>
    unwrap(await timed("refactor:syntax", {}, () => syntax.call("propose", requestFor(work, typeChecked), signal)));
  yield await propose(isChecked);
  if (isChecked && job.kind === "inlineFunction") yield await propose(false);
}

/** Only a language server can tell whose method a call means. A line without indentation declares no method. */
async function withUses(work: Work, related: string[]): Promise<Work> {
  const { job, editor, text, signal } = work;
  if (job.kind !== "changeSignature" || !editor || indentAt(text, job.at) === "") return work;
  try {
    for await (const { files } of editor.proposals(
      { ...job, kind: "rename", name: `${job.symbol}_probe` },
      related,
      signal,
    ))
      return { ...work, job: { ...job, uses: files } };
  } catch (error) {
    if (!(error instanceof Declined)) throw error;
  }
  return work;
}

function requestFor({ place: { root }, files, importers, job }: Work, typeChecked: boolean): SyntaxRequest {
  return { root, files, importers, job, typeChecked };
}

function mentionsFor({ place: { root }, job, files, syntax, editor, signal }: Work): Promise<Mentions[]> | Mentions[] {
  const stem = parse(job.path).name;
  const word =
    "symbol" in job
      ? job.symbol
      : job.kind === "moveFile"
        ? stem === "index"
          ? basename(dirname(job.path))
          : stem
        : undefined;
  if (word === undefined || (!editor && job.kind !== "rename")) return [];
  return syntax.call(
    "mentions",
    { root, files: [...new Set([...files, displayPath(root, job.path)])], path: job.path, word },
    signal,
  );
}
