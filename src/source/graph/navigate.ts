// Words the answers of `navigate`, whether a language server or the index found the places.
import { join } from "node:path";
import { groupBy } from "../../platform/collections.ts";
import { displayPath, isWithin } from "../../platform/paths.ts";
import { ellipsize, plural, printable, printableBlock } from "../../platform/text.ts";
import type { NavigateResult, Relation, ShownPlace } from "../../protocol/navigation-methods.ts";
import { BYTES_PER_TOKEN, fenced, listed, Page } from "../answers/page.ts";
import type { Request } from "../answers/request.ts";
import { languageOf } from "../parse/languages.ts";
import { statsOf } from "../stamp.ts";
import type { Location, ProvidedAnswer, Question } from "./api.ts";
import { ByName } from "./by-name.ts";
import { areKin, offsetsOf } from "./code-text.ts";
import { NamedFile } from "./named-file.ts";
import { mayMention, Reading, readNamed } from "./reading.ts";

interface Answer extends Question {
  source: NavigateResult["source"];
  /** How the places were found, for the first line. */
  how: string;
  locations: Location[];
  hover?: string;
  note?: string;
}

/** Well beyond the delay of a language server's file watcher. */
const JUST_WRITTEN_MS = 3000;
const LIMITS = { tokens: 1500, footerBytes: 700, hoverLength: 2000, lineLength: 140, files: 8 };
/** These look for uses anywhere in the project. */
const PROJECT_WIDE = new Set<Relation>(["references", "callers", "implementations"]);

export async function justWritten({ index }: Request, language: string): Promise<string[]> {
  await index.sync();
  const since = Date.now() - JUST_WRITTEN_MS;
  const paths: string[] = [];
  for (const [path, { stamp }] of index.tree.files) {
    // A stamp ends with the time of the last change.
    const changedAt = Number(stamp.slice(stamp.lastIndexOf(":") + 1));
    if (changedAt > since && areKin(languageOf(path), language)) paths.push(join(index.root, path));
  }
  return paths;
}

export async function answerByName(request: Request, question: Question, why: string): Promise<NavigateResult> {
  const { index, signal } = request;
  const { relation, symbol } = question;
  const isAtHand = symbol.declaration && (relation === "definition" || relation === "hover");
  if (!isAtHand) await index.ready(signal, () => true);
  const home = new NamedFile(await request.open(symbol.path));
  const { spots, hover, note } = await new ByName(new Reading(request), home, symbol)[relation]();
  const locations = spots.map((spot) => ({ ...spot, path: join(index.root, spot.path) }));
  const how = `from the index, as ${why}. Matched by name, not by type`;
  return render(request, { ...question, source: "index", how, locations, note, hover: hover && fenced(cut(hover)) });
}

export async function answerAsProvided(request: Request, provided: ProvidedAnswer): Promise<NavigateResult> {
  const { root, rules } = request.index;
  const { relation, symbol } = provided;
  const paths = new Set(provided.locations.map(({ path }) => path));
  const unsaved = provided.unsaved.find(
    (path) =>
      path === symbol.path || paths.has(path) || (PROJECT_WIDE.has(relation) && mentions(request, path, provided)),
  );
  if (unsaved) return answerByName(request, provided, `${shown(request, unsaved)} has unsaved changes in the editor`);

  // A server is slow to notice that a file has gone.
  for (const path of paths) if (isWithin(root, path) && !statsOf(path)) paths.delete(path);
  const isItself = ({ path, line }: Location): boolean => path === symbol.path && line === symbol.line;
  const locations = provided.locations
    .filter((at) => paths.has(at.path) && !(relation === "implementations" && symbol.declaration && isItself(at)))
    .sort((a, b) => Number(b.path === symbol.path) - Number(a.path === symbol.path) || a.path.localeCompare(b.path));
  const isSecret = [...paths].some((path) => rules.isSecret(path));
  const hover = provided.hover && (isSecret ? "Withheld: it is declared in a secret file." : cut(provided.hover));
  const note = relation === "references" ? overlooked(request, provided, paths) : undefined;
  const how = "from the language server";
  return render(request, { relation, symbol, source: "language server", how, locations, hover, note });
}

function mentions(request: Request, path: string, { symbol }: Question): boolean {
  const { root, catalog } = request.index;
  const file = catalog.files.get(displayPath(root, path));
  if (!file || !areKin(file.facts.language, symbol.language)) return false;
  return offsetsOf(symbol.name, readNamed(request, file)?.lines.text ?? "").length > 0;
}

/** A server knows only the projects that it has loaded, and the index knows all importers. */
function overlooked(request: Request, { symbol }: Question, answered: Set<string>): string | undefined {
  const { root, catalog } = request.index;
  if (symbol.declaration?.qualifiedName !== symbol.name) return undefined;
  const missed = catalog.imports
    .importersOf(displayPath(root, symbol.path))
    .flatMap((path) => (answered.has(join(root, path)) ? [] : (catalog.files.get(path) ?? [])))
    .filter(mayMention(symbol.name))
    .filter((file) => readNamed(request, file)?.mentionsOf(symbol.name).length)
    .map(({ path }) => request.show(path));
  const list = listed(missed, LIMITS.files);
  return missed.length > 0 ? `It reported nothing in these importers, which have the name too: ${list}.` : undefined;
}

async function render(request: Request, answer: Answer): Promise<NavigateResult> {
  const { relation, symbol, source, how, hover, note } = answer;
  const byLine = new Map(answer.locations.toReversed().map((at) => [`${at.line} ${at.path}`, at]));
  const byFile = groupBy([...byLine.values()].reverse(), ({ path }) => path);
  const total = byLine.size;
  const count = total === 0 ? "none" : `${plural(total, "line")} in ${plural(byFile.size, "file")}`;
  const name = printable(ellipsize(symbol.declaration?.qualifiedName ?? symbol.name, 200));
  const page = new Page(LIMITS.tokens * BYTES_PER_TOKEN);
  page.add(`${relation} of ${name}${total === 1 || hover ? "" : `: ${count}`} (${how})`);
  if (hover) page.add(hover);

  const places: ShownPlace[] = [];
  const leftOut: string[] = [];
  for (const [path, locations] of byFile) {
    const before = places.length;
    if (leftOut.length === 0) await addFile(request, page, path, locations, places);
    const rest = locations.length - (places.length - before);
    if (rest > 0) leftOut.push(leftOut.length < LIMITS.files ? `${shown(request, path)} (${rest})` : path);
  }
  const footer = [leftOut.length > 0 && `${total - places.length} more in ${listed(leftOut, LIMITS.files)}.`, note];
  const text = [page.toString(), ...footer.flatMap((line) => (line ? ellipsize(line, LIMITS.footerBytes) : []))];
  return { text: text.join("\n"), source, places, total, hover };
}

/** Adds as many of one file's places as fit, to the page and to `places`. */
async function addFile(
  request: Request,
  page: Page,
  path: string,
  all: Location[],
  places: ShownPlace[],
): Promise<void> {
  // `open` refuses what must not be read: secrets, and all that lies outside the root.
  const open = await request.open(path).catch(() => undefined);
  const file = open && new NamedFile(open);
  const label = shown(request, path);
  let heading = `${printable(label)}${file ? "" : " (not read)"}\n`;
  for (const { line, column } of all.sort((a, b) => a.line - b.line)) {
    const holder = file?.symbolAt(line);
    const symbol = holder && file?.nameOf(holder);
    const text = file && excerpt(file.lines.line(line), column);
    const owner = symbol && (holder.startLine < line || symbol !== holder.name) ? ` [${printable(symbol)}]` : "";
    if (!page.add(`${heading}  ${line}${owner}${text ? `: ${text}` : ""}`, LIMITS.footerBytes)) return;
    places.push({ path: label, line, column, symbol, text });
    heading = "";
  }
}

function shown(request: Request, path: string): string {
  const { root } = request.index;
  return isWithin(root, path) ? request.show(displayPath(root, path)) : path;
}

/** The line, or the part of a long one that has the column in it. */
function excerpt(line: string, column: number): string {
  const skipped = line.length > LIMITS.lineLength && column > LIMITS.lineLength / 2 ? column - 40 : 0;
  const rest = line.slice(skipped).replace(/^[\uDC00-\uDFFF]/, "");
  return printable(ellipsize((skipped > 0 ? "…" : "") + rest.trim().replaceAll("\t", " "), LIMITS.lineLength));
}

function cut(hover: string): string {
  return ellipsize(printableBlock(hover), LIMITS.hoverLength);
}
