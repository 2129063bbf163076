import { basename, join } from "node:path";
import { LRUCache } from "lru-cache";
import type { FileFacts, IndexedFile } from "../indexed-file.ts";
import { type Language, languageOf } from "../parse/languages.ts";
import { tryToRead } from "../snapshot.ts";
import { Multimap } from "./multimap.ts";
import { packageMatesOf } from "./package-mates.ts";
import { isManifest, KEY, keysOf, type Project } from "./project.ts";
import { RESOLVERS } from "./resolvers.ts";

const MAX_CONFIG_BYTES = 1024 * 1024;
const MAX_FORMER = { files: 10_000, modulesOfEach: 64 };

/** Which file imports which. After a change, only the imports that could be affected are resolved again. */
export class ImportGraph {
  readonly #root: string;
  readonly #files: ReadonlyMap<string, IndexedFile>;
  readonly #providers = new Multimap();
  readonly #importers = new Multimap();
  /** For each key, the files whose resolution looked for it, found or not. */
  readonly #seekers = new Multimap();
  readonly #resolved = new Map<string, { sought: string[]; targets: string[] }>();
  readonly #unresolved = new Set<string>();
  readonly #derived = new Map<string, unknown>();
  /** The files that those were derived from, or would have been. A `tsconfig.json` may extend one of any name. */
  readonly #configs = new Set<string>();
  /** The files that have changed since the last `resolve`, as they were then. */
  readonly #changed = new Map<string, FileFacts | undefined>();
  /** The modules that each file has ceased to declare, because their importers are what that broke. */
  readonly #former = new LRUCache<string, string[]>({ max: MAX_FORMER.files });

  constructor(root: string, files: ReadonlyMap<string, IndexedFile>) {
    this.#root = root;
    this.#files = files;
  }

  update(path: string, before: IndexedFile | undefined, after: IndexedFile | undefined): void {
    if (!this.#changed.has(path)) this.#changed.set(path, before?.facts);
    const lost = without(before?.facts.modules ?? [], after?.facts.modules ?? []);
    if (lost.length === 0) return;
    const former = new Set([...lost, ...(this.#former.get(path) ?? [])]);
    this.#former.set(path, [...former].slice(0, Math.max(lost.length, MAX_FORMER.modulesOfEach)));
  }

  /** The files that import `path` directly. */
  importersOf(path: string): string[] {
    this.resolve();
    const importers = this.#importersUnder(keysOf(path, this.#files.get(path)?.facts.modules ?? []));
    return importers.filter((importer) => importer !== path).sort();
  }

  /**
   * The files that a change to `paths` can break at first hand: their importers, those that imported what has been
   * deleted or renamed there, and the others of their packages.
   */
  dependentsOf(paths: string[]): string[] {
    this.resolve();
    const members = [...new Set(paths)].map((path) => {
      const facts = this.#files.get(path)?.facts;
      const modules = [...(facts?.modules ?? []), ...(this.#former.get(path) ?? [])];
      return { path, language: facts?.language ?? languageOf(path), modules, actual: facts?.modules };
    });
    for (const { path, modules, actual } of members) this.#provide(path, actual, modules);
    this.resolve();
    const importers = members.flatMap(({ path, modules }) =>
      this.#importersUnder(keysOf(path, modules)).filter((importer) => importer !== path),
    );
    for (const { path, modules, actual } of members) this.#provide(path, modules, actual);
    const asked = new Set(paths);
    const mates = packageMatesOf(members, this.#files).filter((path) => !asked.has(path));
    return [...new Set([...importers, ...mates])].sort();
  }

  importsOf(path: string): string[] {
    this.resolve();
    const files = new Set(this.#resolved.get(path)?.targets.flatMap((key) => [...this.#providers.get(key)]));
    files.delete(path);
    return [...files].sort();
  }

  /** How much `file` is imported. An import of a whole package is shared among the package's files. */
  popularity({ path, facts }: IndexedFile): number {
    this.resolve();
    const share = (key: string): number => this.#importers.get(key).size / this.#providers.get(key).size;
    return keysOf(path, facts.modules).reduce((sum, key) => sum + (share(key) || 0), 0);
  }

  /** Does the work that changes have left, which otherwise falls to the next question. */
  resolve(): void {
    if (this.#changed.size > 0) this.#takeInChanges();
    if (this.#unresolved.size === 0) return;
    for (const path of this.#unresolved) {
      const previous = this.#resolved.get(path);
      if (previous) {
        this.#seekers.delete(previous.sought, path);
        this.#importers.delete(previous.targets, path);
        this.#resolved.delete(path);
      }
      const facts = this.#files.get(path)?.facts;
      const resolver = RESOLVERS[facts?.language as Language];
      if (!facts || !resolver || facts.imports.length === 0) continue;
      const sought = new Set<string>();
      const project = this.#projectNoting(sought);
      const targets = facts.imports.flatMap((specifier) => resolver(specifier, path, project));
      this.#resolved.set(path, { sought: [...sought], targets });
      this.#seekers.add(sought, path);
      this.#importers.add(targets, path);
    }
    this.#unresolved.clear();
  }

  #takeInChanges(): void {
    for (const [path, before] of this.#changed) {
      this.#provide(path, before?.modules, this.#files.get(path)?.facts.modules);
      this.#unresolved.add(path);
      if (this.#derived.size === 0 || !(this.#configs.has(path) || isManifest(path))) continue;
      this.#configs.clear();
      this.#derived.clear();
      for (const file of this.#resolved.keys()) this.#unresolved.add(file);
    }
    this.#changed.clear();
  }

  #importersUnder(keys: string[]): string[] {
    return [...new Set(keys.flatMap((key) => [...this.#importers.get(key)]))];
  }

  /** Replaces the keys under which `path` is found. Without modules, the file does not exist. */
  #provide(path: string, oldModules: string[] | undefined, newModules: string[] | undefined): void {
    const before = oldModules ? keysOf(path, oldModules) : [];
    const after = newModules ? keysOf(path, newModules) : [];
    const [lost, gained] = [without(before, after), without(after, before)];
    this.#providers.delete(lost, path);
    this.#providers.add(gained, path);
    if (this.#resolved.size === 0) return;
    for (const key of [...lost, ...gained]) for (const seeker of this.#seekers.get(key)) this.#unresolved.add(seeker);
  }

  #projectNoting(sought: Set<string>): Project {
    const read = (path: string): string | undefined => {
      this.#configs.add(path);
      return this.#files.has(path) ? tryToRead(join(this.#root, path), MAX_CONFIG_BYTES)?.lines.text : undefined;
    };
    return {
      rootName: basename(this.#root),
      find: (key) => {
        sought.add(key);
        return this.#providers.get(key);
      },
      configsNamed: (name) => this.#providers.get(KEY.name(name)),
      fromConfig: (id, derive) => {
        if (!this.#derived.has(id)) this.#derived.set(id, derive(read));
        return this.#derived.get(id) as ReturnType<typeof derive>;
      },
    };
  }
}

function without(items: string[], others: string[]): string[] {
  if (items.length === 0 || others.length === 0) return items;
  const unwanted = new Set(others);
  return items.filter((item) => !unwanted.has(item));
}
