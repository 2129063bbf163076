import { decline } from "../../../job.ts";
import { checkCanBeModule } from "../analysis/globals.ts";
import { checkNotPatched } from "../analysis/hidden-uses.ts";
import { takesFrom } from "../analysis/importers.ts";
import { filesLoadedBy, hasLoadEffects, isLoadTimeImport, tiedToFile, withPackages } from "../analysis/loading.ts";
import { bindingIn, fileIn } from "../analysis/meaning.ts";
import type { Context } from "../context.ts";
import type { Import } from "../parsing/dialect.ts";
import type { Binding, Module } from "../parsing/module.ts";
import { directivesOf, isJsx, TYPE_DECLARATIONS } from "../parsing/script.ts";
import { holds, type Node } from "../parsing/tree.ts";
import { ImportEdits, leadingImports, type NewImport } from "./import-edits.ts";
import { isRelative, relativePath, specifierFor } from "./specifiers.ts";

export interface Destination {
  module: Module;
  /** Where the code will stand. */
  place: Node;
  /** The import that new ones follow. */
  after?: Node;
}

/** Keeps the names in code that leaves its place meaning what they did. */
export class Linker {
  readonly imports = new ImportEdits();
  readonly #context: Context;
  readonly #home: Module;
  readonly #exported = new Set<Binding>();
  readonly #unpatched = new Set<Binding>();

  constructor(context: Context, home: Module) {
    this.#context = context;
    this.#home = home;
  }

  /** Makes the free names of `code` work at a destination. Returns the files that it must now import for that. */
  link(code: Node[], to: Destination, isOwn: (binding: Binding) => boolean): string[] {
    const home = this.#home;
    const tied = to.module === home ? undefined : tiedToFile(home, code);
    if (tied) decline(`${home.place(tied)} means something else in another file`);
    if (home.isTypeScript && !to.module.isTypeScript) decline(`${to.module.path} cannot hold TypeScript`);
    const directives = (module: Module): string =>
      directivesOf(module.root)
        .filter((text) => text !== "use strict")
        .join();
    if (!home.isPython && to.module.text && directives(home) !== directives(to.module))
      decline(
        `${home.path} and ${to.module.path} do not start with the same "${directives(home) || directives(to.module)}"`,
      );
    const factory = to.module !== home && code.some((part) => part.walk().some(isJsx)) ? home.jsxFactory : undefined;
    const isFree = (binding: Binding | undefined): boolean =>
      !binding || (!isOwn(binding) && !binding.declarations.some((name) => code.some((part) => holds(part, name))));
    const loaded = [...home.namesIn(...code), ...(factory ? [factory] : [])]
      .filter((name) => isFree(home.bindingOf(name)))
      .flatMap((name) => this.#provide(name, to));
    return [...new Set(loaded)];
  }

  /** Drops the imports of `module` that only `gone` used, unless another module relies on them. */
  dropUnused(module: Module, gone: (use: Node) => boolean): void {
    const { workspace } = this.#context;
    const factory = module.jsxFactory;
    for (const entry of module.imports) {
      const binding = entry.local && module.bindingOf(entry.local);
      const named = binding?.uses.filter((use) => !binding.declarations.includes(use)) ?? [];
      const uses = factory && entry.local === factory ? [...named, ...module.nodes.filter(isJsx)] : named;
      if (!binding || uses.length === 0 || !uses.every(gone) || gone(entry.statement) || this.#exported.has(binding))
        continue;
      if (module.isPython && this.#isPassedOn(module, binding)) continue;
      this.imports.drop(module, entry);
      const [path] = filesLoadedBy(workspace, module, entry);
      const isNeeded =
        !entry.typeOnly && path && /\.(py|[cm]?[jt]sx?)$/.test(path) && hasLoadEffects(workspace.module(path));
      if (isNeeded && this.imports.isGone(module, entry)) this.keepLoading(module, entry);
    }
  }

  /** Keeps a dropped import's module loading, for what it does as it loads. */
  keepLoading(module: Module, { source, statement, name }: Import): void {
    if (!module.isPython) this.imports.add(module, { source, after: statement });
    else if (name === undefined || !isRelative(source)) this.imports.add(module, { source, after: statement });
    else {
      const [, parent = "", last = ""] = /^(\.+(?:.*(?=\.))?)\.?(\w*)$/.exec(source) ?? [];
      if (last && module.occurrences(last).some(module.dialect.isName))
        decline(`${module.path} would stop loading ${source}`);
      if (last) this.imports.add(module, { source: parent, name: last, local: last, after: statement });
    }
  }

  /** A TypeScript file that loses its last import and export would share its names with every other such script. */
  keepModule(removed: Node[]): void {
    const home = this.#home;
    const left = home.root.children.filter((statement) => !removed.includes(statement));
    const marks = (statement: Node): boolean => statement.is("import_statement", "export_statement");
    const isDropped = (statement: Node): boolean =>
      home.imports.some((entry) => entry.statement === statement && this.imports.isGone(home, entry));
    const staysModule =
      this.#exported.size > 0 ||
      this.imports.addsTo(home) ||
      left.some((statement) => marks(statement) && !isDropped(statement));
    if (home.isTypeScript && home.root.children.some(marks) && !staysModule)
      this.#context.changes.insert(home, home.text.length, "export {};\n");
  }

  /** Makes a name at the home's top level one that others can import, and says under which name. */
  export(binding: Binding): string {
    const home = this.#home;
    const known = [...home.exports].find(([, local]) => home.bindingOf(local) === binding)?.[0];
    const isNew = !this.#exported.has(binding);
    this.#exported.add(binding);
    if (home.isPython || known || !isNew) return known ?? binding.name;
    checkCanBeModule(this.#context, home);
    if (this.#context.resolver.exported(home, binding.name)) decline(`${home.path} exports another ${binding.name}`);
    for (const statement of new Set(binding.declarations.map((name) => home.statementOf(name)))) {
      const declared = home.namesIn(statement).filter((name) => home.dialect.scopeDeclaredBy(name) === home.root);
      if (!/declaration$|signature$/.test(statement.type))
        decline(`${binding.name} cannot be exported where it is declared`);
      for (const name of declared) this.#exported.add(home.bindingOf(name) ?? binding);
      this.#context.changes.insert(home, statement.start, "export ");
    }
    return binding.name;
  }

  #provide(name: Node, { module, place, after }: Destination): string[] {
    const { resolver, workspace } = this.#context;
    const home = this.#home;
    const binding = home.bindingOf(name);
    const there = module.lookUp(name.text, place);
    if (module === home && there === binding) return [];
    const clash = `${name.text} means something else at ${module.place(place)}`;
    if (module === home) decline(clash);
    if (binding && binding.scope !== home.root) decline(`${name.text} is local to a function`);
    if (binding && home.isReassigned(binding) && (home.isPython || home.dialect.isWrite(name)))
      decline(`${name.text} is assigned again, so it cannot be imported`);
    if (binding && !this.#unpatched.has(binding)) checkNotPatched(this.#context, home, name.text);
    if (binding) this.#unpatched.add(binding);
    const [entry] = binding ? home.importsOf(binding) : [];
    if (there || resolver.starredName(module, name.text)) {
      if (!this.#isSame(name, entry, module, there)) decline(clash);
      return [];
    }
    const isStarred = (file: Module): boolean =>
      file.isPython && file.imports.some((other) => other.name === "*" && !workspace.moduleAt(other.source, file));
    if (!binding && !resolver.starredName(home, name.text))
      return isStarred(home) || isStarred(module) ? decline(`${name.text} may come from a star import`) : [];
    if (module.occurrences(name.text).some((other) => module.dialect.isName(other) && !module.bindingOf(other)))
      decline(`${module.path} uses a global called ${name.text}`);

    // An import further down may be conditional, or placed there to break a circle.
    const entries = binding ? home.importsOf(binding) : [];
    const isRepeatable =
      entries.length > 0 &&
      entries.every(({ statement }) =>
        home.isPython ? leadingImports(home).includes(statement) : !statement.text.includes("require("),
      );
    if (!isRepeatable) {
      if (entries.some((other) => !isLoadTimeImport(home, other)))
        decline(`${name.text} is imported only for type checking`);
      const typeOnly = binding?.declarations.every((node) => node.isIn(...TYPE_DECLARATIONS));
      const source = specifierFor(
        workspace,
        module.path,
        home.path,
        module.imports.find((other) => other.statement === after)?.source,
      );
      this.imports.add(module, {
        source,
        name: binding ? this.export(binding) : name.text,
        local: name.text,
        typeOnly,
        after,
      });
      return typeOnly ? [] : withPackages(workspace, home.path, module.path);
    }
    return entries.flatMap((original) => {
      this.imports.add(module, { ...this.#repeat(original, module), after });
      return original.typeOnly
        ? []
        : filesLoadedBy(workspace, home, original).flatMap((path) => withPackages(workspace, path, module.path));
    });
  }

  #repeat({ source, name, local, typeOnly, item, statement }: Import, module: Module): NewImport {
    const { workspace } = this.#context;
    const home = this.#home;
    const [path] = workspace.resolve(source, home.path);
    const isScript = path !== undefined && /\.(py|[cm]?[jt]sx?)$/.test(path);
    const staysValid = !isRelative(source) && workspace.resolve(source, module.path)[0] === path;
    if (!staysValid && !isScript && home.isPython) decline(`${source} cannot be followed from ${home.path}`);
    const asWritten = (): string => relativePath(module.path, `${home.path}/../${source}`);
    const moved = staysValid ? source : isScript ? specifierFor(workspace, module.path, path, source) : asWritten();
    const keepsOwnName = home.isPython && name === undefined && !item.get("alias");
    if (keepsOwnName && moved !== source) decline(`${module.path} cannot import ${source} by that name`);
    const attributes = statement.children.find((node) => node.is("import_attribute"))?.text;
    return { source: moved, name, local: keepsOwnName ? undefined : local?.text, typeOnly, attributes };
  }

  #isSame(name: Node, entry: Import | undefined, module: Module, there: Binding | undefined): boolean {
    const { resolver } = this.#context;
    const home = this.#home;
    const theirs = there ? module.importsOf(there) : [];
    if (there && theirs.length > 0 && theirs.length < there.declarations.length) return false;
    if (
      theirs.some((other) => !isLoadTimeImport(module, other) && module.runnerOf(other.statement) === module.root) &&
      !name.is("type_identifier")
    )
      return false;
    if (there && there.scope !== module.root && module.isPython) return false;
    const [ours, other] = [
      resolver.meaningOf(home, name),
      there ? resolver.followed(module, there) : resolver.starredName(module, name.text),
    ];
    if (bindingIn(ours) && bindingIn(ours) === bindingIn(other)) return true;
    const own = home.bindingOf(name);
    const isRepeated = (mine: Import): boolean =>
      theirs.some(
        (their) =>
          their.name === mine.name &&
          (isRelative(mine.source)
            ? fileIn(ours) !== undefined && fileIn(ours) === fileIn(other)
            : their.source === mine.source),
      );
    return entry !== undefined && own !== undefined && home.importsOf(own).every(isRepeated);
  }

  /** Any Python module can import what another has imported. */
  #isPassedOn(module: Module, binding: Binding): boolean {
    if (binding.scope !== module.root) return false;
    if (module.path.endsWith("__init__.py") || new RegExp(`["']${binding.name}["']`).test(module.text)) return true;
    return takesFrom(this.#context, module, binding.name);
  }
}
