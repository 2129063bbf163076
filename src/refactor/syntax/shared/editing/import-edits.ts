import { groupBy, remembered } from "../../../../platform/collections.ts";
import { indentAt, lineStartAt } from "../../../layout.ts";
import type { Import } from "../parsing/dialect.ts";
import type { Module } from "../parsing/module.ts";
import { IMPORT_STATEMENTS, isDocstring } from "../parsing/python.ts";
import type { Node } from "../parsing/tree.ts";
import { type Changes, withComments } from "./changes.ts";
import { quoteOf, semicolonOf } from "./style.ts";

export interface NewImport {
  source: string;
  /** Nothing for the module itself. */
  name?: string;
  /** Nothing for an import that is there for its effect, or a Python module that goes by its own name. */
  local?: string;
  typeOnly?: boolean;
  /** Passes it on under the name `local`, and does not bind it. */
  reexport?: boolean;
  /** The statement that it follows. By default, the last of the imports at the top. */
  after?: Node;
  /** What follows the source, such as `with { type: "json" }`. */
  attributes?: string;
}

/** Collects imports to add and to drop, and then writes each statement once. */
export class ImportEdits {
  readonly #modules = new Map<Module, { added: NewImport[]; dropped: Set<Import> }>();

  add(module: Module, entry: NewImport): void {
    const { added } = this.#of(module);
    const keyOf = ({ after, ...rest }: NewImport): string =>
      JSON.stringify([
        after?.isIn("block") ? after.start : null,
        Object.entries(rest)
          .filter(([, value]) => value)
          .sort(),
      ]);
    const twin = added.find((other) => keyOf(other) === keyOf(entry));
    if (!twin) added.push({ ...entry });
    else if (entry.after && twin.after && entry.after.start < twin.after.start) twin.after = entry.after;
  }

  drop(module: Module, entry: Import): void {
    this.#of(module).dropped.add(entry);
  }

  addsTo(module: Module): boolean {
    return this.#of(module).added.length > 0;
  }

  isDropped(module: Module, entry: Import): boolean {
    return this.#of(module).dropped.has(entry);
  }

  /** Whether all of the entry's statement is dropped. */
  isGone(module: Module, { statement }: Import): boolean {
    return module.imports.every((entry) => entry.statement !== statement || this.isDropped(module, entry));
  }

  /** `style` is the file to take after for one that is empty. */
  write(changes: Changes, style: Module): void {
    for (const [module, { added, dropped }] of this.#modules) {
      const last = leadingImports(module).at(-1);
      const byPlace = groupBy(added, ({ after }) => after ?? last);
      const linesAt = (place: Node | undefined): string[] =>
        statementsFor(byPlace.get(place) ?? [], module.text ? module : style);
      for (const statement of new Set([...byPlace.keys(), ...[...dropped].map((entry) => entry.statement)])) {
        const lines = linesAt(statement);
        if (!statement) {
          insertAtTop(changes, module, lines);
          continue;
        }
        const entries = module.imports.filter((entry) => entry.statement === statement);
        const kept = entries.filter((entry) => !dropped.has(entry));
        const separator = `\n${indentAt(module.text, statement.start)}`;
        if (entries.length > 0 && kept.length === 0) {
          const isOnlyOne = statement.isIn("block") && statement.parent?.children.length === 1;
          if (lines.length > 0 || isOnlyOne) changes.replace(module, statement, lines.join(separator) || "pass");
          else
            changes.remove(
              module,
              { start: statement.start, end: withComments(module, statement).end },
              statement.start === 0 && last === statement,
            );
          continue;
        }
        dropItems(changes, module, entries, kept);
        changes.insert(module, withComments(module, statement).end, lines.map((line) => separator + line).join(""));
      }
    }
  }

  #of(module: Module): { added: NewImport[]; dropped: Set<Import> } {
    return remembered(this.#modules, module, () => ({ added: [], dropped: new Set() }));
  }
}

/** The imports that come before any other code. */
export function leadingImports({ root }: Module): Node[] {
  const isImport = (node: Node): boolean =>
    node.is(...IMPORT_STATEMENTS) || (node.is("export_statement") && node.get("source") !== undefined);
  const firstCode = root.children.findIndex((node) => !isImport(node) && !isPrologue(node));
  return root.children.slice(0, firstCode < 0 ? undefined : firstCode).filter(isImport);
}

function isPrologue(statement: Node): boolean {
  return isDocstring(statement) || (statement.is("expression_statement") && statement.children[0]?.type === "string");
}

function insertAtTop(changes: Changes, module: Module, lines: string[]): void {
  const first = module.root.children.find((statement) => !isPrologue(statement));
  const at = first ? lineStartAt(module.text, withComments(module, first).start) : module.text.length;
  const lead = !first && /[^\r\n]$/.test(module.text) ? "\n" : "";
  changes.insert(module, at, `${lead}${lines.join("\n")}\n${module.isPython ? "\n\n" : "\n"}`);
}

function dropItems(changes: Changes, module: Module, entries: Import[], kept: Import[]): void {
  if (kept.length === entries.length) return;
  for (const [list, own] of groupBy(entries, ({ item }) => item.parent as Node)) {
    // The braces beside a default import go when they are empty, and the default import goes with its comma.
    const items = list.is("import_clause") ? list.children : own.map(({ item }) => item);
    const stays = (item: Node): boolean => kept.some((entry) => entry.item === item || entry.item.parent === item);
    if (!items.some(stays)) continue;
    const lastKept = items.findLastIndex(stays);
    for (const [index, item] of items.entries()) {
      if (index < lastKept && !stays(item))
        changes.replace(module, { start: item.start, end: items[index + 1]?.start ?? item.end }, "");
    }
    const [from, to] = [items[lastKept], items.at(-1)];
    if (from && to && from !== to) changes.replace(module, { start: from.end, end: to.end }, "");
  }
}

function statementsFor(entries: NewImport[], style: Module): string[] {
  const isListed = ({ name }: NewImport): boolean => name !== undefined && (name !== "default" || style.isPython);
  const keyOf = (entry: NewImport, index: number): string =>
    JSON.stringify([entry.source, !entry.typeOnly, !entry.reexport, isListed(entry) || entry.reexport || index]);
  const groups = groupBy(entries.entries(), ([index, entry]) => keyOf(entry, index));
  return [...groups.values()].map((indexed) => {
    const group = indexed.map(([, entry]) => entry);
    const [{ source, name, local, typeOnly, reexport, attributes }] = group as [NewImport];
    const list = group.map(({ name, local }) => (local === name ? name : `${name} as ${local}`)).join(", ");
    if (style.isPython)
      return name ? `from ${source} import ${list}` : `import ${source}${local ? ` as ${local}` : ""}`;
    const clause =
      name === undefined ? local && `* as ${local}` : name === "default" && !reexport ? local : `{ ${list} }`;
    const from = `${quoteOf(style)}${source}${quoteOf(style)}${attributes ? ` ${attributes}` : ""}${semicolonOf(style)}`;
    return `${reexport ? "export" : "import"} ${typeOnly ? "type " : ""}${clause ? `${clause} from ` : ""}${from}`;
  });
}
