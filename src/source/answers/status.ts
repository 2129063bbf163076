import { statSync } from "node:fs";
import { plural, printable } from "../../platform/text.ts";
import type { IndexStatus } from "../../protocol/source-methods.ts";
import type { ParamsOf } from "../api.ts";
import { isAtOrBelow } from "../discover/globs.ts";
import type { FileFacts, IndexedFile } from "../indexed-file.ts";
import { budgetsFor, listed, Page } from "./page.ts";
import type { Request } from "./request.ts";
import { describeStructure } from "./structure.ts";

const MAX_LISTED = { data: 200, reasons: 12, paths: 5, languages: 8 };
const MIB = 1024 * 1024;

type Facts = Omit<IndexStatus, "text">;

/** The state of a file, a folder or the root. It does not wait for a build. */
export async function status(request: Request, params: ParamsOf<"source/status">): Promise<IndexStatus> {
  const path = params.path === undefined ? "" : request.locate(params.path);
  await request.index.catchUp();
  return withText(request, gather(request, path));
}

/** Brings a file or a folder up to date. A folder is saved too, and a file is answered with its outline. */
export async function indexPath(request: Request, params: ParamsOf<"source/index">): Promise<IndexStatus> {
  const { index } = request;
  const path = params.path === undefined ? "" : request.locate(params.path);
  const scope = (other: string): boolean => isAtOrBelow(path, other);
  if (params.force) await index.invalidate(scope);
  if (request.isFolder(path)) {
    await index.ready(request.signal, scope);
    await index.store.save();
    return withText(request, gather(request, path));
  }
  await index.sync();
  await index.builder.finish([path]);
  const answer = withText(request, gather(request, path));
  const file = index.catalog.files.get(path);
  if (!file) return answer;
  request.noteShown(path, file.analysis.hash);
  const outline = describeStructure(request, file, params.mode === "deep", budgetsFor(index.settings).hydration);
  return { ...answer, text: `${answer.text}\n${outline}`.trimEnd() };
}

export async function invalidate(request: Request, params: ParamsOf<"source/invalidate">): Promise<{ text: string }> {
  const path = request.locate(params.path);
  const count = await request.index.invalidate((other) => isAtOrBelow(path, other));
  return { text: `Forgot ${plural(count, "file")}, to be analysed again.` };
}

export async function stats(request: Request): Promise<{ text: string }> {
  const { store } = request.index;
  await request.index.catchUp();
  const savedBytes = statSync(store.file, { throwIfNoEntry: false })?.size;
  const lines = [
    ...summary(gather(request, "")),
    `Database: ${store.file} (${savedBytes === undefined ? "not saved yet" : `${(savedBytes / MIB).toFixed(1)} MiB`})`,
    `Process ${process.pid}: ${Math.round(process.memoryUsage.rss() / MIB)} MiB`,
  ];
  return { text: lines.join("\n") };
}

export function config({ index }: Request): { text: string } {
  const lines = Object.entries(index.settings).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
  return { text: lines.join("\n") };
}

function gather(request: Request, path: string): Facts {
  const { catalog, tree, progress } = request.index;
  const inScope = (other: string): boolean => isAtOrBelow(path, other);
  const files = [...catalog.files.values()].filter((file) => inScope(file.path));
  const sum = (key: keyof FileFacts): number => files.reduce((total, { facts }) => total + Number(facts[key]), 0);
  const pending = request.index.builder.pendingPaths().filter(inScope);
  const languages: Record<string, number> = {};
  for (const { facts } of files) languages[facts.language] = (languages[facts.language] ?? 0) + 1;
  const skipped = [...tree.skipped, ...catalog.rejected].filter(([other]) => other !== path && inScope(other)).sort();
  const errors = files.flatMap((file) => errorIn(request, file));
  const ruledOut = request.index.reasonAgainst(path);
  const found = new Set([...files.map((file) => file.path), ...pending]).size;
  return {
    path: request.show(path),
    state: progress.reason ? "refused" : ruledOut ? "skipped" : pending.length > 0 ? "building" : "ready",
    reason: progress.reason ?? ruledOut,
    files: files.length,
    pending: pending.length,
    lines: sum("lines"),
    regions: sum("regions"),
    symbols: sum("symbols"),
    coverage: { files: share(found - pending.length, found), symbolLines: share(sum("symbolLines"), sum("lines")) },
    languages,
    errors: errors.sort((a, b) => Number(isSyntaxError(a)) - Number(isSyntaxError(b))).slice(0, MAX_LISTED.data),
    errorCount: errors.length,
    skipped: rarestFirst(skipped)
      .slice(0, MAX_LISTED.data)
      .map(([other, reason]) => ({ path: request.show(other), reason })),
    skippedCount: skipped.length,
  };
}

function errorIn(request: Request, { path, facts }: IndexedFile): IndexStatus["errors"] {
  const fault = facts.parserFault && `${facts.parserFault}, so it has generic regions`;
  const message = fault ?? (facts.syntaxErrorLine && `syntax not understood on line ${facts.syntaxErrorLine}`);
  return message ? [{ path: request.show(path), message }] : [];
}

function isSyntaxError({ message }: { message: string }): boolean {
  return message.startsWith("syntax");
}

/** One of each reason before a second of any, so that a thousand pictures do not hide the one skipped folder. */
function rarestFirst(skipped: [path: string, reason: string][]): [string, string][] {
  const seen = new Map<string, number>();
  return skipped
    .map((entry) => ({ entry, turn: seen.set(entry[1], (seen.get(entry[1]) ?? 0) + 1).get(entry[1]) ?? 0 }))
    .sort((a, b) => a.turn - b.turn)
    .map(({ entry }) => entry);
}

function withText(request: Request, facts: Facts): IndexStatus {
  const page = new Page(budgetsFor(request.index.settings).hydration);
  const lines = summary(facts);
  if (facts.errorCount > 0) lines.push(`${plural(facts.errorCount, "file")} with errors:`);
  for (const { path, message } of facts.errors.slice(0, MAX_LISTED.paths))
    lines.push(`  ${printable(`${path}: ${message}`)}`);
  if (facts.skippedCount > 0) lines.push(`${facts.skippedCount} left out:`);
  for (const reason of [...new Set(facts.skipped.map((entry) => entry.reason))].slice(0, MAX_LISTED.reasons)) {
    const paths = facts.skipped.filter((entry) => entry.reason === reason).map(({ path }) => path);
    const more = paths.length > MAX_LISTED.paths ? ", …" : "";
    lines.push(`  ${printable(`${reason}: ${paths.slice(0, MAX_LISTED.paths).join(", ")}`)}${more}`);
  }
  for (const line of lines) page.add(line);
  return { ...facts, text: page.toString() };
}

function summary({
  path,
  state,
  reason,
  files,
  pending,
  lines,
  regions,
  symbols,
  coverage,
  languages,
}: Facts): string[] {
  if (reason) return [printable(`${path}: not indexed: ${reason}.`)];
  const byCount = Object.entries(languages).sort(([, a], [, b]) => b - a);
  const freshness = pending === 0 ? "fresh" : `${plural(pending, "file")} to go`;
  const counts = [plural(files, "file"), plural(lines, "line"), plural(symbols, "symbol"), plural(regions, "region")];
  return [
    `${printable(path)}: ${state}, ${freshness}. ${counts.join(", ")}.`,
    `Coverage: ${percent(coverage.files)} of files; ${percent(coverage.symbolLines)} of their lines in symbols, the rest in fallback regions.`,
    ...(files > 0
      ? [
          `Languages: ${listed(
            byCount.map((entry) => entry.join(" ")),
            MAX_LISTED.languages,
          )}`,
        ]
      : []),
  ];
}

function share(part: number, whole: number): number {
  return whole === 0 ? 1 : Math.floor((part / whole) * 100) / 100;
}

function percent(value: number): string {
  return `${Math.round(value * 100)}%`;
}
