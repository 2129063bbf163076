import { plural, printable } from "../../platform/text.ts";
import type { Evidence } from "../../protocol/source-methods.ts";
import type { ParamsOf, ResultOf } from "../api.ts";
import { type LineRange, overlaps } from "../outline.ts";
import type { Question } from "../retrieve/question.ts";
import { searchFile } from "../retrieve/search.ts";
import { capsuleOf } from "./capsule.ts";
import { excerptOf, FENCE_BYTES, pointAt, renderEvidence } from "./excerpt.ts";
import { budgetsFor, listed, Page, rangeLabel, sizeOf } from "./page.ts";
import { questionFrom } from "./query.ts";
import type { OpenFile, Request } from "./request.ts";
import { describeStructure } from "./structure.ts";

/** Kept free for saying what was left out. */
const FOOTER_BYTES = 200;
const MAX_LISTED_GAPS = 9;
/** With an intent, a file is shown whole only if it is no larger than a typical excerpt. */
const SMALL_FILE_BYTES = 1200;
/** The most that one excerpt may take of the budget that is left. */
const EXCERPT_SHARE = 0.6;

export async function read(request: Request, params: ParamsOf<"source/read">): Promise<ResultOf<"source/read">> {
  const { mode = "auto", intent = "" } = params;
  const question = questionFrom(intent);
  if (mode === "deep") await request.index.catchUp();
  const open = await request.open(params.path);
  const { file, lines } = open;
  const path = request.show(file.path);
  const budgets = budgetsFor(request.index.settings, params.maxTokens);
  const page = new Page(budgets.total);
  const footer = Math.min(FOOTER_BYTES, budgets.total / 4);
  const room = (budget: number): number => Math.min(budget, page.room - footer - 1);
  request.noteShown(file.path, file.analysis.hash);

  page.add(`${printable(path)}: ${file.facts.language}, ${plural(lines.count, "line")}`);
  const { capsule, text } = capsuleOf(open, room(budgets.capsule));
  if (text) page.add(text);

  const evidence: Evidence[] = [];
  const wholeFits =
    sizeOf(lines.text) + FENCE_BYTES <=
    room(intent ? Math.min(SMALL_FILE_BYTES, budgets.hydration) : budgets.hydration);
  if (mode !== "structure") {
    const found = wholeFits
      ? firstLines(open, path, Number.POSITIVE_INFINITY)
      : excerpts(
          open,
          path,
          question,
          room(budgets.hydration) / (mode === "deep" ? 2 : 1),
          request.index.settings.maxEvidenceRegions,
        );
    if (intent && found.length === 0) page.add("Nothing in it matches the intent.");
    if (found.length === 0 && file.facts.symbols === 0)
      found.push(...firstLines(open, path, room(budgets.hydration) / 2));
    evidence.push(...found.filter((item) => page.add(renderEvidence(item), footer)));
  }
  if (mode !== "auto" || evidence.length === 0) {
    const outline = describeStructure(request, file, mode === "deep", room(budgets.total) - sizeOf("Outline:"));
    if (outline) page.add(`Outline:\n${outline}`);
  }

  const omitted = gapsBetween(evidence, lines.count);
  const gaps = listed(omitted.map(rangeLabel), MAX_LISTED_GAPS);
  if (omitted.length > 0 && !page.add(`Left out: lines ${gaps}. source_span reads them.`)) page.add("Partial.");
  return { text: page.toString(), path, lines: lines.count, capsule, evidence, omitted };
}

/** The best passages that fit in `bytes`, without overlaps. */
function excerpts(open: OpenFile, path: string, question: Question, bytes: number, limit: number): Evidence[] {
  const found: Evidence[] = [];
  for (const { passage, why } of searchFile(open.file, question, limit)) {
    const pointer = pointAt(open, passage, path, why);
    const range = excerptOf(open, passage, question, bytes * EXCERPT_SHARE);
    if (!range || found.some((other) => overlaps(other, range))) continue;
    const item = { ...pointer, ...range, text: open.lines.span(range) };
    bytes -= sizeOf(renderEvidence(item));
    found.push(item);
  }
  return found;
}

function firstLines({ lines }: OpenFile, path: string, bytes: number): Evidence[] {
  let endLine = 0;
  for (
    let used = sizeOf(lines.line(1));
    endLine < lines.count && used <= bytes;
    used += sizeOf(lines.line(endLine + 1))
  )
    endLine++;
  const range = { startLine: 1, endLine };
  const why = endLine === lines.count ? "the whole file" : "its start";
  return endLine === 0 ? [] : [{ path, ...range, why, text: lines.span(range) }];
}

function gapsBetween(shown: LineRange[], lineCount: number): LineRange[] {
  const bounds = [
    ...shown.toSorted((a, b) => a.startLine - b.startLine),
    { startLine: lineCount + 1, endLine: lineCount },
  ];
  return bounds
    .map(({ startLine }, at) => ({ startLine: (bounds[at - 1]?.endLine ?? 0) + 1, endLine: startLine - 1 }))
    .filter(({ startLine, endLine }) => startLine <= endLine);
}
