// Navigation without types. Imports and scopes narrow a name down, but two things of one name can still be confused.
import { basename } from "node:path";
import { forEachPaced } from "../../platform/pace.ts";
import type { Relation } from "../../protocol/navigation-methods.ts";
import { listed } from "../answers/page.ts";
import type { IndexedFile } from "../indexed-file.ts";
import { ownersOf, type SourceSymbol, TOP_LEVEL } from "../outline.ts";
import { declarationsOf, type SymbolPlace, subtypesOf } from "../relations/names.ts";
import { ownName } from "../terms/collect.ts";
import { areKin, isScript, preambleStart } from "./code-text.ts";
import { stemOf } from "./entry-points.ts";
import type { FoundSymbol } from "./find-symbol.ts";
import { holdsLine, type NamedFile, type Position } from "./named-file.ts";
import { mayMention, type Reading } from "./reading.ts";

export interface Spot extends Position {
  /** Relative to the root. */
  path: string;
}

export interface Found {
  spots: Spot[];
  hover?: string;
  note?: string;
}

/** Re-exports put this many files between an import and its declaration, at most. */
const MAX_IMPORT_HOPS = 4;
const MAX_HEADER_LINES = 12;
const MAX_CALLEE_CANDIDATES = 3;
const CALL = /^(\?\.|!)?\s*(<[^()]*>)?\s*\(/;

export class ByName implements Record<Relation, () => Found | Promise<Found>> {
  readonly #reading: Reading;
  readonly #home: NamedFile;
  readonly #symbol: FoundSymbol;
  readonly #kin: IndexedFile[];
  /** What the name is called where it is declared, which differs after `import { a as b }`. */
  readonly #declaredName: string;
  /** The function that holds the name, if it is one of its locals. */
  readonly #scope: SourceSymbol | undefined;
  readonly #declarations: SymbolPlace[];

  constructor(reading: Reading, home: NamedFile, symbol: FoundSymbol) {
    this.#reading = reading;
    this.#home = home;
    this.#symbol = symbol;
    const { files } = reading.request.index.catalog;
    const others = [...files.values()].filter(({ path }) => path !== home.file.path);
    this.#kin = [home.file, ...others.filter(({ facts }) => areKin(facts.language, symbol.language))];
    const { name, line, declaration } = symbol;
    this.#declaredName = declaration ? name : originalName(home, name);
    this.#scope = declaration ? undefined : localScope(home, symbol);
    const own = home.symbols.filter((other) => ownName(other) === name && holdsLine(other, line)).slice(-1);
    const isImported = hasFileScope(symbol.language) && !isMember(home, symbol);
    if (declaration) this.#declarations = own.map((other) => ({ file: home.file, symbol: other }));
    else if (this.#scope || (isImported && this.#comesFromOutside(name))) this.#declarations = [];
    else this.#declarations = this.#nearest(this.#declaredName, home.file, isImported);
  }

  definition(): Found {
    if (this.#declarations.length > 0) return { spots: this.#spotsOf(this.#declarations) };
    const spots = this.#mentionsIn(this.#home, this.#symbol.name).slice(0, 1);
    return { spots, note: this.#scope ? undefined : "No indexed file declares it; this is its first mention." };
  }

  hover(): Found {
    const [first] = this.#declarations;
    const file = first && this.#reading.of(first.file);
    return { ...this.definition(), hover: file && headerOf(file, first.symbol) };
  }

  references(): Promise<Found> {
    return this.#mentions(() => true);
  }

  callers(): Promise<Found> {
    return this.#mentions((file, at, name) => {
      const holder = file.symbolAt(at.line);
      const declared = holder && ownName(holder) === name ? file.namePositionOf(holder) : undefined;
      return CALL.test(file.around(at, name).after) && !(declared?.line === at.line && declared.column === at.column);
    });
  }

  callees(): Found {
    const unknown = new Set<string>();
    const called = this.#declarations.flatMap(({ file, symbol }) => {
      const inside = file.outline.symbols.filter(({ startLine }) => holdsLine(symbol, startLine));
      return [...new Set(inside.flatMap(({ calls }) => calls))].flatMap((name) => {
        const caller = this.#reading.of(file);
        const candidates = this.#nearest(caller ? originalName(caller, name) : name, file);
        const owners = new Set(candidates.map((at) => `${at.file.path} ${at.symbol.parent}`));
        if (owners.size > 0 && owners.size <= MAX_CALLEE_CANDIDATES) return candidates;
        unknown.add(name);
        return [];
      });
    });
    const note = `Also calls, declared elsewhere or in many places: ${listed([...unknown], 30)}.`;
    return { spots: this.#spotsOf(called), note: unknown.size > 0 ? note : undefined };
  }

  implementations(): Found {
    const found = this.#declarations.flatMap(({ file, symbol }) => {
      const [owner] = ownersOf(file.outline.symbols, symbol);
      if (symbol.kind !== "method" || !owner) return this.#descendantsOf(symbol);
      const namesakes = [...declarationsOf(ownName(symbol), this.#kin)];
      // A Go type implements an interface without saying so.
      if (file.facts.language === "go") return namesakes.filter((other) => other.symbol.parent === TOP_LEVEL);
      const types = this.#descendantsOf(owner);
      return namesakes.filter((method) =>
        types.some((type) => type.file === method.file && holdsLine(type.symbol, method.symbol.startLine)),
      );
    });
    return { spots: this.#spotsOf(found) };
  }

  /** Whether the import that brings `name` names a package, and none of the project's files that the file imports. */
  #comesFromOutside(name: string): boolean {
    const { file, lines } = this.#home;
    const line = this.#home.mentionsOf(name)[0]?.line ?? 1;
    const specifier = isScript(file.facts.language)
      ? /^[^"';]*["']([^"']+)/.exec(lines.text.slice(lines.offsetOf(line)))?.[1]
      : [...lines.span({ startLine: 1, endLine: line }).matchAll(/^\s*from (\S+) import/gm)].at(-1)?.[1];
    if (!specifier || specifier.startsWith(".")) return false;
    const { root, catalog } = this.#reading.request.index;
    const wordsOf = (path: string): string[] => stemOf(path).split(/[^\p{L}\d_-]+/u);
    const known = [basename(root), ...catalog.imports.importsOf(file.path)].flatMap(wordsOf);
    return !known.includes(wordsOf(specifier).at(-1) ?? "");
  }

  #descendantsOf(type: SourceSymbol): SymbolPlace[] {
    const names = new Set([ownName(type)]);
    const found: SymbolPlace[] = [];
    for (const name of names) {
      for (const subtype of subtypesOf(name, this.#kin)) {
        found.push(subtype);
        names.add(ownName(subtype.symbol));
      }
    }
    return found;
  }

  /** The declarations of `name` that the fewest imports lead to from `from`. If none do, any may be meant. */
  #nearest(name: string, from: IndexedFile, isImported = false): SymbolPlace[] {
    const all = [...declarationsOf(name, this.#kin)].filter(({ symbol }) => !isImported || symbol.kind !== "method");
    const seen = new Set([from.path]);
    let ring = [from.path];
    for (let hops = 0; all.length > (isImported ? 0 : 1) && hops <= MAX_IMPORT_HOPS; hops++) {
      const reached = all.filter(({ file }) => seen.has(file.path));
      if (reached.length > 0) return reached;
      const imported = ring.flatMap((path) => this.#reading.request.index.catalog.imports.importsOf(path));
      ring = [...new Set(imported)].filter((path) => !seen.has(path));
      for (const path of ring) seen.add(path);
    }
    return isImported ? [] : all;
  }

  /** The files that declare the symbol and import those come first, as they are the likeliest to mean it. */
  async #mentions(isWanted: (file: NamedFile, at: Position, name: string) => boolean): Promise<Found> {
    const { index, signal } = this.#reading.request;
    const homes = [this.#home.file.path, ...this.#declarations.map(({ file }) => file.path)];
    const near = new Set([...homes, ...homes.flatMap((path) => index.catalog.imports.importersOf(path))]);
    const name = this.#declaredName;
    const isTopLevel = ({ symbol }: SymbolPlace): boolean => symbol.parent === TOP_LEVEL;
    const rivals =
      hasFileScope(this.#symbol.language) && this.#declarations.some(isTopLevel)
        ? [...declarationsOf(name, this.#kin)].filter(isTopLevel)
        : [];
    const withOwn = new Set(rivals.map(({ file }) => file));
    const files = (this.#scope ? [this.#home.file] : this.#kin.filter(mayMention(name)))
      .filter((file) => near.has(file.path) || !withOwn.has(file))
      .sort((a, b) => Number(near.has(b.path)) - Number(near.has(a.path)) || (a.path < b.path ? -1 : 1));
    const spots: Spot[] = [];
    await forEachPaced(files, signal, (indexed) => {
      const file = indexed === this.#home.file ? this.#home : this.#reading.of(indexed);
      if (!file) return;
      for (const spelling of new Set([name, ...aliasesOf(name, file)])) {
        for (const at of this.#mentionsIn(file, spelling)) if (isWanted(file, at, spelling)) spots.push(at);
      }
    });
    return { spots };
  }

  #mentionsIn(file: NamedFile, name: string): Spot[] {
    const mentions = file.mentionsOf(name).filter(({ line }) => !this.#scope || holdsLine(this.#scope, line));
    return mentions.map((at) => ({ path: file.file.path, ...at }));
  }

  #spotsOf(places: SymbolPlace[]): Spot[] {
    return places.flatMap(({ file, symbol }) => {
      const position = this.#reading.of(file)?.namePositionOf(symbol);
      return position ? [{ path: file.path, ...position }] : [];
    });
  }
}

/** In these, a bare name is declared in its file or imported into it. */
function hasFileScope(language: string): boolean {
  return isScript(language) || language === "python";
}

function isMember(file: NamedFile, symbol: FoundSymbol): boolean {
  return /((?<!\.\.)\.|->|::)$/.test(file.around(symbol, symbol.name).before);
}

/** A local is no member, and its function first mentions it as a parameter or by giving it a value. */
function localScope(file: NamedFile, symbol: FoundSymbol): SourceSymbol | undefined {
  const { name, line } = symbol;
  if (isMember(file, symbol)) return undefined;
  const functions = file.symbols.filter((at) => holdsLine(at, line) && ["function", "method"].includes(at.kind));
  return functions.findLast((scope) => {
    const first = file.mentionsOf(name).find((at) => holdsLine(scope, at.line)) ?? symbol;
    const { before, after } = file.around(first, name);
    const isParameter = first.line <= headerEnd(file, scope) && /(^|[(,*])\s*$/.test(before) && !CALL.test(after);
    const isBound = /\b(const|let|var|mut|for|as)\s+([{[(][^=]*)?$/.test(before) || /^[\w\s,]*:?=[^=]/.test(after);
    return isParameter || isBound;
  });
}

/** The `a` of `import { a as name }`, or else `name`. */
function originalName(file: NamedFile, name: string): string {
  const [first] = file.mentionsOf(name);
  if (!first || file.symbolAt(first.line)) return name;
  return /([\p{L}\d_$]+)\s+as\s+$/u.exec(file.around(first, name).before)?.[1] ?? name;
}

function aliasesOf(name: string, file: NamedFile): string[] {
  const imports = file.mentionsOf(name).filter((at) => /^\s+as\s/.test(file.around(at, name).after));
  return imports
    .filter(({ line }) => !file.symbolAt(line))
    .flatMap((at) => /^\s+as\s+([\p{L}\d_$]+)/u.exec(file.around(at, name).after)?.[1] ?? [])
    .filter((alias) => alias !== "default" && alias !== "const");
}

/** The line on which the body opens. */
function headerEnd({ lines }: NamedFile, { startLine, endLine }: SourceSymbol): number {
  const last = Math.min(endLine, startLine + MAX_HEADER_LINES);
  let line = startLine;
  while (line < last && !/[{:;]\s*$/.test(lines.line(line))) line++;
  return line;
}

/** The declaration without its body, with its comment or docstring. */
function headerOf(file: NamedFile, symbol: SourceSymbol): string {
  const { lines } = file;
  const endLine = headerEnd(file, symbol);
  const docstring = /^\s*r?("""|''')[\s\S]*?\1/.exec(lines.span({ startLine: endLine + 1, endLine: symbol.endLine }));
  const startLine = Math.max(preambleStart(lines, symbol.startLine), symbol.startLine - MAX_HEADER_LINES);
  return [lines.span({ startLine, endLine }), ...(docstring ? [docstring[0]] : [])].join("\n");
}
