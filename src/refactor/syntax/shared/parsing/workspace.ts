import { readFileSync } from "node:fs";
import { basename, join, posix } from "node:path";
import { LRUCache } from "lru-cache";
import type { Parser } from "web-tree-sitter";
import { remembered } from "../../../../platform/collections.ts";
import { fileStamp } from "../../../../platform/stamp.ts";
import { contentHash, decodeText } from "../../../../platform/text.ts";
import { languageOf } from "../../../../source/parse/languages.ts";
import { Multimap } from "../../../../source/relations/multimap.ts";
import { foldersAbove, KEY, keysOf, type Project } from "../../../../source/relations/project.ts";
import { RESOLVERS } from "../../../../source/relations/resolvers.ts";
import { Declined, decline } from "../../../job.ts";
import { Module } from "./module.ts";
import { PYTHON } from "./python.ts";
import { SCRIPT } from "./script.ts";
import { Node, soundTree } from "./tree.ts";

const texts = new LRUCache<string, { stamp: string; text: string }>({
  maxSize: 64_000_000,
  sizeCalculation: ({ text }) => text.length + 1,
});
/** A tree takes some forty times the memory of its text. */
const modules = new LRUCache<string, Module>({ maxSize: 4_000_000, sizeCalculation: ({ text }) => text.length + 1 });

/** The parser lags behind the languages, so a language server may well read the file. */
export class Unreadable extends Declined {}

type Parsers = ReadonlyMap<string, Parser>;

/** The grammars of the files that can import `path`. None, if the backend does not serve it. */
export function grammarsFor(path: string): string[] {
  const families = [["typescript", "tsx", "javascript"], ["python"]];
  return families.find((family) => family.includes(languageOf(path))) ?? [];
}

/** The project as one request sees it: each file is read from disk once. Paths are relative, with forward slashes. */
export class Workspace {
  readonly root: string;
  readonly #files: readonly string[];
  readonly #parsers: Parsers;
  readonly #texts = new Map<string, string>();
  readonly #modules = new Map<string, Module>();
  readonly #resolved = new Map<string, string[]>();
  #project: Project | undefined;
  #folded: Project | undefined;

  constructor(root: string, files: readonly string[], parsers: Parsers) {
    this.root = root;
    this.#files = files;
    this.#parsers = parsers;
  }

  /** The same project with one more file, to try out how that would be imported. */
  including(path: string): Workspace {
    return this.#files.includes(path) ? this : new Workspace(this.root, [...this.#files, path], this.#parsers);
  }

  exists(path: string): boolean {
    return fileStamp(join(this.root, path)) !== "";
  }

  /** Empty for a file that does not exist. */
  text(path: string): string {
    return remembered(this.#texts, path, () => {
      const file = join(this.root, path);
      const stamp = fileStamp(file);
      const known = texts.get(file);
      if (known?.stamp === stamp) return known.text;
      const text = stamp ? decodeText(readFileSync(file)) : "";
      texts.set(file, { stamp, text });
      return text;
    });
  }

  module(path: string): Module {
    return remembered(this.#modules, path, () => {
      const text = this.text(path);
      const known = modules.get(join(this.root, path));
      const module = known?.text === text ? known : this.parse(path, text);
      if (module) modules.set(join(this.root, path), module);
      if (module) return module;
      throw new Unreadable(`${path} has syntax that the parser cannot read`);
    });
  }

  /** Nothing, if the text has syntax errors. */
  parse(path: string, text: string): Module | undefined {
    const dialect = languageOf(path) === "python" ? PYTHON : SCRIPT;
    // Python ends a line at a lone CR, but its grammar does not, and would take code for part of a comment.
    if (dialect === PYTHON && /\r(?!\n)/.test(text)) return undefined;
    const tree = Node.parse(this.#parserFor(path), text);
    return tree && new Module({ ...tree, path, text, hash: contentHash(text), dialect });
  }

  parses(path: string, text: string): boolean {
    const tree = soundTree(this.#parserFor(path), text);
    tree?.delete();
    return tree !== undefined;
  }

  /** The files in the language of `path`, or in one that can import it. */
  relativesOf(path: string): string[] {
    const family = grammarsFor(path);
    const isRelative = (file: string): boolean =>
      family.length > 0 ? family.includes(languageOf(file)) : posix.extname(file) === posix.extname(path);
    return this.#files.filter(isRelative);
  }

  /** The text of the nearest file of that name above `path`. Empty if there is none. */
  textAbove(path: string, name: string): string {
    return (
      foldersAbove(path)
        .map((folder) => this.text(posix.join(folder, name)))
        .find(Boolean) ?? ""
    );
  }

  /** Components, such as Vue's, whose scripts can import `path` but which the backend cannot edit. */
  componentsBeside(path: string): string[] {
    return languageOf(path) === "python" ? [] : this.#files.filter((file) => /\.(vue|svelte|astro|mdx)$/.test(file));
  }

  /** The files that a specifier in `from` can mean, the one that holds the code first. */
  resolve(specifier: string, from: string): string[] {
    return remembered(this.#resolved, `${from}\n${specifier}`, () => {
      this.#project ??= this.#describe(this.#files);
      const exact = filesFor(specifier, from, this.#project);
      const paths = exact.length === 0 && /^\.\.?\//.test(specifier) ? this.#resolveFolded(specifier, from) : exact;
      const rank = (file: string): number =>
        file.endsWith(posix.basename(specifier))
          ? 0
          : /\.d\.[cm]?ts$/.test(file)
            ? 3
            : /\.[cm]?tsx?$/.test(file)
              ? 1
              : 2;
      return paths.sort((a, b) => rank(a) - rank(b));
    });
  }

  /** The module that a specifier in `from` means, if that is one of the project's. */
  moduleAt(specifier: string, from: Module): Module | undefined {
    const [path] = this.resolve(specifier, from.path);
    return path && this.#parsers.has(languageOf(path)) ? this.module(path) : undefined;
  }

  #parserFor(path: string): Parser {
    return this.#parsers.get(languageOf(path)) ?? decline(`${path} is in another language`);
  }

  /** On Windows and macOS an import finds its file in any case, and on macOS with accents composed or not. */
  #resolveFolded(specifier: string, from: string): string[] {
    this.#folded ??= this.#describe(this.#files.map(folded));
    const found = filesFor(folded(specifier), folded(from), this.#folded);
    return found.flatMap((path) => this.#files.find((file) => folded(file) === path) ?? []);
  }

  #describe(files: readonly string[]): Project {
    const providers = new Multimap();
    for (const file of files) providers.add(keysOf(file, []), file);
    const derived = new Map<string, unknown>();
    const read = (path: string): string | undefined => this.text(path) || undefined;
    return {
      rootName: basename(this.root),
      find: (key) => providers.get(key),
      configsNamed: (name) => providers.get(KEY.name(name)),
      fromConfig: (id, derive) => remembered(derived, id, () => derive(read)) as ReturnType<typeof derive>,
    };
  }
}

function filesFor(specifier: string, from: string, project: Project): string[] {
  const keys = RESOLVERS[languageOf(from)]?.(specifier, from, project) ?? [];
  return keys.map((key) => key.slice(KEY.file("").length));
}

function folded(path: string): string {
  return path.normalize().toLowerCase();
}
