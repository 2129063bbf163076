// Which modules may get something from another.
import { posix } from "node:path";
import { literalPattern } from "../../../layout.ts";
import type { Context } from "../context.ts";
import type { Module } from "../parsing/module.ts";
import type { Node } from "../parsing/tree.ts";
import { fileIn } from "./meaning.ts";

/** The modules whose text may import the file at `path`. With `name`, only those that may take that from it. */
export function possibleImporters({ workspace, module, importers }: Context, path: string, name = ""): Module[] {
  const stem = posix.basename(path).replace(/(\.d)?\.\w+$/, "");
  const folder = posix.dirname(path);
  const isEntry = stem === "index" || stem === "__init__";
  const words = isEntry ? [stem, posix.basename(posix.join(workspace.root.replaceAll("\\", "/"), folder))] : [stem];
  const spellings = words.flatMap((word) => [word.normalize("NFC"), word.normalize("NFD")]);
  const named = new RegExp([...new Set(spellings)].map(literalPattern).join("|"), module.isPython ? "" : "i");
  const mayImport = (file: string): boolean =>
    (path === module.path && importers.includes(file)) ||
    (isEntry && (folder === "." || file.startsWith(`${folder}/`))) ||
    named.test(workspace.text(file));
  const mayTake = (file: string): boolean =>
    workspace.text(file).includes(name) || /import *\*/.test(workspace.text(file));
  return workspace
    .relativesOf(path)
    .filter((file) => mayImport(file) && mayTake(file))
    .map((file) => workspace.module(file));
}

/** Whether another module may get `name` from this one. */
export function takesFrom(context: Context, module: Module, name: string): boolean {
  const { workspace, resolver } = context;
  return possibleImporters(context, module.path, name).some((other) => {
    const isImported = other.imports.some(
      (entry) => (entry.name === name || entry.name === "*") && workspace.moduleAt(entry.source, other) === module,
    );
    const isMember = other.occurrences(name).some((node) => {
      const object = other.dialect.objectOf(node);
      return object !== undefined && fileIn(resolver.meaningOf(other, object)) === module;
    });
    return isImported || isMember || dottedStrings(other).some((node) => node.text.endsWith(`.${name}`));
  });
}

/** The dotted names in a Python module's strings, such as the path of a class that is loaded by name. */
export function dottedStrings(module: Module): Node[] {
  return module.nodes.filter((node) => node.is("string_content") && /^[\w.]+[.:][\w.]+$/.test(node.text));
}
