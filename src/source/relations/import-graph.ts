import { basename, join } from "node:path";
import type { IndexedFile } from "../indexed-file.ts";
import type { Language } from "../parse/languages.ts";
import { tryToRead } from "../snapshot.ts";
import { Multimap } from "./multimap.ts";
import { isConfigFile, KEY, keysOf, type Project } from "./project.ts";
import { RESOLVERS } from "./resolvers.ts";

const MAX_CONFIG_BYTES = 1024 * 1024;
const MAX_DEPARTED = 10_000;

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
  /** The modules that each deleted file declared, because its importers are what the deletion broke. */
  readonly #departed = new Map<string, string[]>();

  constructor(root: string, files: ReadonlyMap<string, IndexedFile>) {
    this.#root = root;
    this.#files = files;
  }

  update(path: string, before: IndexedFile | undefined, after: IndexedFile | undefined): void {
    this.#provide(path, before?.facts.modules, after?.facts.modules);
    this.#unresolved.add(path);
    if (this.#departed.size > MAX_DEPARTED) this.#departed.clear();
    if (before && !after) this.#departed.set(path, before.facts.modules);
    if (!isConfigFile(path) || this.#derived.size === 0) return;
    this.#derived.clear();
    for (const file of this.#resolved.keys()) this.#unresolved.add(file);
  }

  /** The files that import `path` directly, or that would if it still existed. */
  importersOf(path: string): string[] {
    const modules = this.#files.get(path)?.facts.modules;
    const assumed = modules ? undefined : (this.#departed.get(path) ?? []);
    this.#provide(path, undefined, assumed);
    this.resolve();
    const importers = new Set(keysOf(path, modules ?? assumed ?? []).flatMap((key) => [...this.#importers.get(key)]));
    this.#provide(path, assumed, undefined);
    importers.delete(path);
    return [...importers].sort();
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
    for (const path of this.#unresolved) {
      const previous = this.#resolved.get(path);
      this.#seekers.delete(previous?.sought ?? [], path);
      this.#importers.delete(previous?.targets ?? [], path);
      this.#resolved.delete(path);
      const facts = this.#files.get(path)?.facts;
      const resolver = RESOLVERS[facts?.language as Language];
      if (!facts || !resolver) continue;
      const sought = new Set<string>();
      const project = this.#projectNoting(sought);
      const targets = facts.imports.flatMap((specifier) => resolver(specifier, path, project));
      this.#resolved.set(path, { sought: [...sought], targets });
      this.#seekers.add(sought, path);
      this.#importers.add(targets, path);
    }
    this.#unresolved.clear();
  }

  /** Replaces the keys under which `path` is found. Without modules, the file does not exist. */
  #provide(path: string, oldModules: string[] | undefined, newModules: string[] | undefined): void {
    const [before, after] = [oldModules, newModules].map((modules) => new Set(modules && keysOf(path, modules))) as [
      Set<string>,
      Set<string>,
    ];
    this.#providers.delete(before, path);
    this.#providers.add(after, path);
    for (const key of [...before, ...after]) {
      if (before.has(key) !== after.has(key)) for (const seeker of this.#seekers.get(key)) this.#unresolved.add(seeker);
    }
  }

  #projectNoting(sought: Set<string>): Project {
    const read = (path: string): string | undefined =>
      this.#files.has(path) ? tryToRead(join(this.#root, path), MAX_CONFIG_BYTES)?.lines.text : undefined;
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
