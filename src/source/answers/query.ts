import { join } from "node:path";
import { refusal } from "../../protocol/refusal.ts";
import type { Evidence } from "../../protocol/source-methods.ts";
import type { ParamsOf, ResultOf } from "../api.ts";
import type { IndexedFile } from "../indexed-file.ts";
import type { LineRange, Region } from "../outline.ts";
import { type Question, readQuestion } from "../retrieve/question.ts";
import { type Hit, search } from "../retrieve/search.ts";
import { tryToRead } from "../snapshot.ts";
import { excerptOf, pointAt, renderEvidence } from "./excerpt.ts";
import { type Budgets, budgetsFor, Page, sizeOf } from "./page.ts";
import { LIMITS, type OpenFile, type Request } from "./request.ts";

/** The most that a hit's lines may take of the budget that is left. The first hit is by far the likeliest answer. */
const SHARE = { first: 0.45, later: 0.35 };
/** A hit that scores less than this share of the best is only pointed at. */
const WORTH_SHOWING = 0.7;
/** Fewer bytes than this show too little to be of use. */
const SMALLEST_EXCERPT = 240;
const MAX_ATTEMPTS = 3;

interface OpenHit extends Hit {
  open: OpenFile;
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
    const snapshot = tryToRead(join(index.root, file.path), file.facts.bytes);
    if (snapshot?.hash === file.analysis.hash) opened.set(file, { file, lines: snapshot.lines });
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

  const listed = pointers(request, hits, Math.min(budgets.metadata, page.room));
  let reserved = listed.reduce((sum, { pointer }) => sum + sizeOf(renderEvidence(pointer)), 0);
  let hydration = budgets.hydration;
  const evidence: Evidence[] = [];
  for (const { hit, region, pointer } of listed) {
    const isFirst = evidence.length === 0;
    const head = sizeOf(renderEvidence(pointer));
    const share = Math.max(SMALLEST_EXCERPT, hydration * (isFirst ? SHARE.first : SHARE.later));
    const bytes = Math.min(share, hydration, page.room - reserved);
    const isWorthShowing = hit.score >= WORTH_SHOWING * (hits[0]?.score ?? 0) && (isFirst || bytes >= SMALLEST_EXCERPT);
    const range = isWorthShowing ? excerptOf(hit.open, region, question, bytes) : undefined;
    const isNew = (lines: LineRange): boolean =>
      !evidence.some(
        ({ path, startLine, endLine }) =>
          path === pointer.path && startLine <= lines.endLine && endLine >= lines.startLine,
      );
    reserved -= head;
    const shown = range && isNew(range) && { ...pointer, ...range, text: hit.open.lines.span(range) };
    if (shown && page.add(renderEvidence(shown), reserved)) {
      hydration -= sizeOf(shown.text);
      evidence.push(shown);
    } else if (isNew(pointer) && page.add(renderEvidence(pointer))) evidence.push(pointer);
    request.noteShown(hit.file.path, hit.file.analysis.hash);
  }
  if (listed.length < hits.length) page.add(`${hits.length - listed.length} more left out; raise maxTokens.`);
  return { text: page.toString(), evidence, partial: gaps.length > 0 || listed.length < hits.length };
}

/** As many hits as can be named within `bytes`. */
function pointers(
  request: Request,
  hits: OpenHit[],
  bytes: number,
): { hit: OpenHit; region: Region; pointer: Evidence }[] {
  const page = new Page(bytes);
  const all = hits.map((hit) => {
    const region = hit.file.outline.regions[hit.region] as Region;
    return { hit, region, pointer: pointAt(hit.open, region, request.show(hit.file.path), hit.why) };
  });
  const firstLeftOut = all.findIndex(({ pointer }) => !page.add(renderEvidence(pointer)));
  return firstLeftOut < 0 ? all : all.slice(0, firstLeftOut);
}
