import { join } from "node:path";
import { groupBy } from "../../platform/collections.ts";
import { ellipsize, printable } from "../../platform/text.ts";
import { refusal } from "../../protocol/refusal.ts";
import { listed } from "../answers/page.ts";
import type { Request } from "../answers/request.ts";
import { type LineRange, ownersOf, type SourceSymbol, type SymbolKind } from "../outline.ts";
import { ownName } from "../terms/collect.ts";
import { isScript } from "./code-text.ts";
import { holdsLine, NamedFile, type Position } from "./named-file.ts";

export interface SymbolAddress {
  /** Absolute, or relative to the asker's folder. */
  path: string;
  /** A name, alone or after its owner's as in `Client.send`. */
  symbol: string;
  /** A line of the declaration, where the name alone is ambiguous. */
  line?: number;
}

/** The position is that of the name's first character. */
export interface FoundSymbol extends Position {
  /** Absolute and canonical. */
  path: string;
  /** The `contentHash` of the bytes that the position refers to. */
  hash: string;
  language: string;
  /** Without its owner's. */
  name: string;
  /** Absent for a name that the file only uses. Of overloads, it is the one with the body. */
  declaration?: Declaration;
}

export interface Declaration extends LineRange {
  qualifiedName: string;
  kind: SymbolKind;
}

interface Candidate extends Position {
  symbol?: SourceSymbol;
}

const MAX_LISTED = 20;
const SEPARATOR = /\.|::/;

/** With `uses`, a name that the file imports, calls or keeps in a local counts too. */
export async function findSymbol(request: Request, address: SymbolAddress, uses: boolean): Promise<FoundSymbol> {
  const file = new NamedFile(await request.open(address.path));
  const owners = address.symbol.trim().replace(/\(\)$/, "").split(SEPARATOR);
  const name = owners.pop() ?? "";
  const declared = declarationsIn(file, owners, name);
  const used = uses ? usesIn(file, owners, name) : [];
  const candidates = address.line === undefined ? anywhere(file, declared, used) : at(address.line, declared, used);
  const [found] = candidates;
  if (!found || candidates.length > 1) {
    throw notOne(file, request.show(file.file.path), address, found ? candidates : anywhere(file, declared, used));
  }
  const { line, column, symbol } = found;
  const { path, analysis, facts } = file.file;
  const declaration = symbol && {
    qualifiedName: file.nameOf(symbol),
    kind: symbol.kind,
    startLine: symbol.startLine,
    endLine: symbol.endLine,
  };
  const place = { path: join(request.index.root, path), hash: analysis.hash, language: facts.language };
  return { ...place, name, line, column, declaration };
}

function declarationsIn(file: NamedFile, owners: string[], name: string): Candidate[] {
  const isOwned = (symbol: SourceSymbol): boolean => {
    const chain: string[] = [];
    for (let at: SourceSymbol | undefined = symbol; at; at = file.symbols[at.parent]) chain.unshift(at.name);
    return `.${chain.join(".").split(SEPARATOR).join(".")}`.endsWith(`.${[...owners, name].join(".")}`);
  };
  const named = file.symbols.filter((symbol) => symbol.kind !== "impl" && ownName(symbol) === name && isOwned(symbol));
  const isOverload = (symbol: SourceSymbol, next?: SourceSymbol): boolean =>
    next?.parent === symbol.parent && next.kind === symbol.kind && isSignature(file, symbol);
  return named
    .filter((symbol, index) => !isOverload(symbol, named[index + 1]))
    .map((symbol) => ({ ...file.namePositionOf(symbol), symbol }));
}

function isSignature({ file, lines }: NamedFile, { kind, startLine, endLine }: SourceSymbol): boolean {
  if (file.facts.language === "python") return /^\s*@(\w+\.)?overload\b/.test(lines.line(Math.max(1, startLine - 1)));
  const isCallable = kind === "function" || kind === "method";
  const hasBody = /\}\s*$/.test(lines.line(endLine)) || /^\s*(export )?(const|let|var) /.test(lines.line(startLine));
  return isScript(file.facts.language) && isCallable && !hasBody;
}

/** With an owner: the mentions inside its declaration, or else those written after its name, or else after any. */
function usesIn(file: NamedFile, owners: string[], name: string): Candidate[] {
  const mentions = file.mentionsOf(name);
  const owner = owners.at(-1);
  if (owner === undefined) return mentions;
  const holders = file.symbols.filter((symbol) => ownName(symbol) === owner);
  const inside = mentions.filter(({ line }) => holders.some((holder) => holdsLine(holder, line)));
  if (inside.length > 0) return inside;
  const members = mentions.filter((at) => /(\.|::|->)$/.test(file.around(at, name).before));
  const spelt = members.filter((at) => file.around(at, name).before.replace(/\W+$/, "").endsWith(owner));
  return spelt.length > 0 || file.mentionsOf(owner).length === 0 ? spelt : members;
}

/** A name that is first used at the top level is an import. Otherwise each function may mean something else by it. */
function anywhere(file: NamedFile, declared: Candidate[], used: Candidate[]): Candidate[] {
  if (declared.length > 0) return declared;
  const scopeOf = ({ line }: Position): SourceSymbol | undefined => {
    const symbol = file.symbolAt(line);
    const holders = symbol ? [symbol, ...ownersOf(file.symbols, symbol)] : [];
    return holders.findLast(({ kind }) => kind === "function" || kind === "method");
  };
  const [first] = used;
  if (first && !scopeOf(first)) return [first];
  return [...groupBy(used, scopeOf).values()].flatMap((mentions) => mentions.slice(0, 1));
}

function at(line: number, declared: Candidate[], used: Candidate[]): Candidate[] {
  const isOnLine = (candidate: Candidate): boolean => candidate.line === line;
  const holder = declared.findLast(({ symbol }) => symbol && holdsLine(symbol, line));
  const found = declared.find(isOnLine) ?? used.find(isOnLine) ?? holder;
  return found ? [found] : [];
}

function notOne(file: NamedFile, shown: string, { symbol, line }: SymbolAddress, candidates: Candidate[]): Error {
  const [name, path] = [`"${printable(ellipsize(symbol, 120))}"`, printable(shown)];
  if (candidates.length === 0) {
    const known = [...new Set(file.symbols.map((other) => printable(file.nameOf(other))))];
    const others = known.length > 0 ? ` It declares: ${listed(known, MAX_LISTED)}.` : "";
    return refusal("not_found", `${path} has no symbol ${name}.${others}`);
  }
  const label = (candidate: Candidate): string => {
    const holder = candidate.symbol ?? file.symbolAt(candidate.line);
    const what = holder ? `${candidate.symbol?.kind ?? "in"} ${printable(file.nameOf(holder))}` : "top level";
    return `line ${candidate.line} (${what})`;
  };
  const problem = line === undefined ? `is ambiguous in ${path}` : `is not on line ${line} of ${path}`;
  return refusal("invalid_params", `${name} ${problem}. Give one of: ${listed(candidates.map(label), MAX_LISTED)}.`);
}
