import { refusal } from "../../protocol/refusal.ts";
import type { Evidence } from "../../protocol/source-methods.ts";
import type { ParamsOf, ResultOf } from "../api.ts";
import type { IndexedFile } from "../indexed-file.ts";
import { overlaps } from "../outline.ts";
import { type Question, readQuestion } from "../retrieve/question.ts";
import { byScore, type Hit, search } from "../retrieve/search.ts";
import { currentText } from "./current-text.ts";
import { excerptOf, pointAt, renderEvidence } from "./excerpt.ts";
import { type Budgets, budgetsFor, Page, sizeOf } from "./page.ts";
import { LIMITS, type OpenFile, type Request } from "./request.ts";

/** The most that a hit's lines may take of the budget that is left. The first hit is by far the likeliest answer. */
const SHARE = { first: 0.55, later: 0.45 };
/** A hit that scores less than this share of the best is only pointed at. */
const WORTH_SHOWING = 0.7;
/** A small budget goes to one useful excerpt, not to shares of it. */
const SMALLEST_EXCERPT = 240;
const MAX_EXCERPTS = 4;
const MAX_ATTEMPTS = 3;

interface OpenHit extends Hit {
  open: OpenFile;
}

interface Entry {
  hit: OpenHit;
  evidence: Evidence;
}

export async function query(request: Request, params: ParamsOf<"source/query">): Promise<ResultOf<"source/query">> {
  const { index } = request;
  const question = questionFrom(params.query);
  if (params.query.trim() === "") throw refusal("invalid_params", "The query is empty.");
  const scope = request.scope(params.paths);
  await index.ready(request.signal, scope);

  const { maxEvidenceDepth, maxEvidenceRegions } = index.settings;
  const options = { scope, depth: params.maxDepth ?? maxEvidenceDepth, limit: maxEvidenceRegions };
  for (let attempt = 1; ; attempt++) {
    const { hits, outdated } = checkAgainstDisk(request, search(index.catalog, question, options));
    if (outdated.length > 0 && attempt < MAX_ATTEMPTS) {
      await index.reanalyse(outdated);
      continue;
    }
    const gaps = [
      ...request.ruledOut(params.paths),
      ...(index.isBuilding ? ["files outside these paths are still being indexed"] : []),
      ...(outdated.length > 0 ? ["some files keep changing and were left out"] : []),
    ];
    return compose(request, question, hits, gaps, budgetsFor(index.settings, params.maxTokens));
  }
}

export function questionFrom(text: string): Question {
  if (text.length <= LIMITS.queryLength) return readQuestion(text);
  throw refusal("limit_exceeded", `A query or an intent may have at most ${LIMITS.queryLength} characters.`);
}

/** Keeps the hits whose file still has the content that was indexed. */
function checkAgainstDisk({ index }: Request, found: Hit[]): { hits: OpenHit[]; outdated: string[] } {
  const opened = new Map<IndexedFile, OpenFile>();
  const outdated: string[] = [];
  for (const file of new Set(found.map((hit) => hit.file))) {
    const lines = currentText(index.root, file);
    if (lines) opened.set(file, { file, lines });
    else outdated.push(file.path);
  }
  const hits = found.flatMap((hit) => {
    const open = opened.get(hit.file);
    return open ? [{ ...hit, open }] : [];
  });
  return { hits, outdated };
}

function compose(
  request: Request,
  question: Question,
  hits: OpenHit[],
  gaps: string[],
  budgets: Budgets,
): ResultOf<"source/query"> {
  const page = new Page(budgets.total);
  if (gaps.length > 0) page.add(`Partial answer: ${gaps.join("; ")}.`);
  if (hits.length === 0) page.add("No matches. Try other words, or fewer paths.");

  const entries = hits.map(
    (hit): Entry => ({ hit, evidence: pointAt(hit.open, hit.passage, request.show(hit.file.path), hit.why) }),
  );
  const heads = new Page(Math.min(budgets.metadata, page.room - 1));
  const firstLeftOut = entries.findIndex(({ evidence }) => !heads.add(renderEvidence(evidence)));
  const leftOut = firstLeftOut < 0 ? [] : entries.splice(firstLeftOut);
  const note = `${leftOut.length} more left out; raise maxTokens.`;
  const spare = page.room - sizeOf(heads.toString()) - (leftOut.length > 0 ? sizeOf(note) : 0);
  addLines(entries, question, Math.min(budgets.hydration, spare));

  // Lines that one excerpt shows need no second mention.
  const isShown = (entry: Entry): boolean => entry.evidence.text === undefined && isCovered(entry.evidence, entries);
  const evidence = entries.filter((entry) => !isShown(entry)).map((entry) => entry.evidence);
  for (const item of evidence) page.add(renderEvidence(item));
  if (leftOut.length > 0) page.add(note);
  for (const { hit } of entries) request.noteShown(hit.file.path, hit.file.analysis.hash);
  return { text: page.toString(), evidence, partial: gaps.length > 0 || leftOut.length > 0 };
}

/** Gives the best entries their lines, for no more than `bytes` in all. */
function addLines(entries: Entry[], question: Question, bytes: number): void {
  const bestFirst = entries.toSorted((a, b) => byScore(a.hit, b.hit)).slice(0, MAX_EXCERPTS);
  for (const entry of bestFirst) {
    const { hit, evidence } = entry;
    const isFirst = entry === bestFirst[0];
    if (hit.score < WORTH_SHOWING * (bestFirst[0]?.hit.score ?? 0)) return;
    const share = Math.min(bytes, Math.max(SMALLEST_EXCERPT, bytes * (isFirst ? SHARE.first : SHARE.later)));
    const range = excerptOf(hit.open, hit.passage, question, share);
    if (!range || isCovered({ ...evidence, ...range }, entries)) continue;
    const shown = { ...evidence, ...range, text: hit.open.lines.span(range) };
    const cost = sizeOf(renderEvidence(shown)) - sizeOf(renderEvidence(evidence));
    if (cost > bytes) continue;
    bytes -= cost;
    entry.evidence = shown;
  }
}

function isCovered(place: Evidence, entries: Entry[]): boolean {
  return entries.some(
    ({ evidence }) => evidence.text !== undefined && evidence.path === place.path && overlaps(evidence, place),
  );
}
