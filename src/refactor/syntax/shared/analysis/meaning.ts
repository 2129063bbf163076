// What a name stands for, across imports.
import type { Import } from "../parsing/dialect.ts";
import type { Binding, Module } from "../parsing/module.ts";
import { listedNames } from "../parsing/python.ts";
import type { Node } from "../parsing/tree.ts";
import type { Workspace } from "../parsing/workspace.ts";

const MAY_HAVE_STAR = /\b(export|import)[\s\\]*(type\s*)?\*(?!\s*as\b)/;

export interface Definition {
  module: Module;
  binding: Binding;
}

/** A module as a value. A folder of Python files without `__init__.py` has no `file`. */
interface Namespace {
  file: Module | undefined;
  specifier: string;
  from: Module;
}

export type Meaning = Definition | Namespace;

export function bindingIn(meaning: Meaning | undefined): Binding | undefined {
  return meaning && "binding" in meaning ? meaning.binding : undefined;
}

export function fileIn(meaning: Meaning | undefined): Module | undefined {
  return meaning && "file" in meaning ? meaning.file : undefined;
}

export class Resolver {
  readonly #workspace: Workspace;
  /** The members being looked for, which stops a circle of imports. */
  readonly #sought = new Set<string>();

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  /** Nothing, if it is a global or depends on a value's type. */
  meaningOf(module: Module, node: Node): Meaning | undefined {
    const { dialect } = module;
    const entry = module.imports.find(({ nameNode }) => nameNode === node);
    if (entry) return this.imported(module, entry);
    if (dialect.isName(node)) {
      const binding = module.bindingOf(node);
      return binding ? this.followed(module, binding) : this.starredName(module, node.text);
    }
    const property = dialect.propertyOf(node);
    if (property) return this.meaningOf(module, property);
    const object = dialect.objectOf(node);
    const owner = object && this.meaningOf(module, object);
    return owner && "file" in owner ? this.#member(owner, node.text) : undefined;
  }

  /** What a binding imports, if that is in the project, or else the binding itself. */
  followed(module: Module, binding: Binding): Meaning {
    const meanings = module.importsOf(binding).flatMap((entry) => this.imported(module, entry) ?? []);
    return meanings.find(bindingIn) ?? meanings[0] ?? { module, binding };
  }

  imported(module: Module, entry: Import): Meaning | undefined {
    // Python's `import a.b` binds `a`.
    const bindsTop = module.isPython && entry.name === undefined && !entry.item.get("alias");
    const namespace = this.#namespace(bindsTop ? entry.source.replace(/\..*/, "") : entry.source, module);
    return entry.name === undefined ? namespace : this.#member(namespace, entry.name);
  }

  /** What another module gets when it imports `name` from this one. */
  exported(module: Module, name: string): Meaning | undefined {
    const key = `${module.path}\n${name}`;
    if (this.#sought.has(key)) return undefined;
    this.#sought.add(key);
    try {
      const local = module.exports.get(name);
      const binding = module.isPython ? module.topLevel(name) : local && module.bindingOf(local);
      if (binding) return this.followed(module, binding);
      const passed = module.imports.find(({ exportedAs }) => exportedAs === name);
      return passed ? this.imported(module, passed) : this.#throughStars(module, name)?.meaning;
    } finally {
      this.#sought.delete(key);
    }
  }

  /** The `from x import *` that gives a Python module this name. */
  starFor(module: Module, name: string): Import | undefined {
    return module.isPython ? this.#throughStars(module, name)?.entry : undefined;
  }

  starredName(module: Module, name: string): Meaning | undefined {
    return module.isPython ? this.#throughStars(module, name)?.meaning : undefined;
  }

  #throughStars(module: Module, name: string): { entry: Import; meaning: Meaning } | undefined {
    for (const entry of module.imports.filter((entry) => entry.name === "*").reverse()) {
      // A barrel may lead to hundreds of files, and most need no parsing to be ruled out.
      const [path] = this.#workspace.resolve(entry.source, module.path);
      const text = path ? this.#workspace.text(path) : "";
      if (!text.includes(name) && !MAY_HAVE_STAR.test(text)) continue;
      const file = this.#workspace.moduleAt(entry.source, module);
      const meaning = file && isStarred(file, name) ? this.exported(file, name) : undefined;
      if (meaning) return { entry, meaning };
    }
    return undefined;
  }

  #namespace(specifier: string, from: Module): Namespace {
    return { file: this.#workspace.moduleAt(specifier, from), specifier, from };
  }

  #member({ file, specifier, from }: Namespace, name: string): Meaning | undefined {
    const own = file && this.exported(file, name);
    if (!from.isPython || (own && !isOwnImport(own))) return own;
    const submodule = this.#namespace(`${specifier}${specifier.endsWith(".") ? "" : "."}${name}`, from);
    return submodule.file ? submodule : (own ?? (file ? undefined : submodule));
  }
}

/** An import that led nowhere, as a package's import of its own submodule does when it is followed in a circle. */
function isOwnImport(meaning: Meaning): boolean {
  return "binding" in meaning && meaning.module.importsOf(meaning.binding).length > 0;
}

function isStarred(file: Module, name: string): boolean {
  if (!file.isPython) return name !== "default";
  return listedNames(file.root)?.some((listed) => listed.text === name) ?? !name.startsWith("_");
}
