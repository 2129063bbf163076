// Seeded requests that a person could make of a corpus. They are drawn from its syntax, with no regard to the outcome.
import { posix } from "node:path";
import fc from "fast-check";
import { lineNumberAt, startsLine } from "../../../src/refactor/layout.ts";
import type { Module } from "../../../src/refactor/syntax/shared/parsing/module.ts";

export const KINDS = [
  "extractFunction",
  "inlineFunction",
  "moveToFile",
  "changeSignature",
  "rename",
  "moveFile",
  "quickFix",
];

export function sampleOf(kind: string, modules: Module[], size: number, seed: number) {
  const rolls = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 200_000 });
  const pick = <T>(items: T[]) => items[rolls.pop() % items.length];
  const candidates = modules.flatMap((module) =>
    CANDIDATES[kind](module, { modules, pick }).map((request) => ({ kind, path: module.path, ...request })),
  );
  const ranked = candidates.map((request) => ({ request, rank: rolls.pop() }));
  return ranked
    .sort((a, b) => a.rank - b.rank)
    .slice(0, size)
    .map(({ request }) => request);
}

const lineOf = (module: Module, offset: number) => lineNumberAt(module.text, offset);
const address = (module: Module, name) => ({ symbol: name.text, line: lineOf(module, name.start) });

function topLevel(module: Module, ...types: string[]) {
  return module.nodes.filter((node) => node.fills("name", ...types) && module.bindingOf(node)?.scope === module.root);
}

const functionsOf = (module: Module) => topLevel(module, "function_declaration", "function_definition");

const CANDIDATES = {
  /** One to four statements in a row, from each block of each function. */
  extractFunction: (module: Module, { pick }) =>
    module.nodes
      .filter((block) => block.is("statement_block", "block") && module.runnerOf(block) !== module.root)
      .flatMap((block) => {
        const statements = block.children.filter(
          (node) => startsLine(module.text, node.start) && !node.children[0]?.is("string"),
        );
        if (statements.length === 0) return [];
        const run = statements.slice(pick([...statements.keys()])).slice(0, pick([1, 2, 3, 4]));
        return { startLine: lineOf(module, run[0].start), endLine: lineOf(module, run.at(-1).end), name: "extracted" };
      }),

  /** The functions that something calls. */
  inlineFunction: (module: Module, { modules }) =>
    functionsOf(module)
      .filter((name) =>
        modules.some((other) => other.occurrences(name.text).some((node) => other.dialect.callOf(node))),
      )
      .map((name) => address(module, name)),

  /** Half go to a new file and half to a neighbour. */
  moveToFile: (module: Module, { modules, pick }) =>
    topLevel(
      module,
      "function_declaration",
      "function_definition",
      "class_declaration",
      "class_definition",
      "interface_declaration",
      "variable_declarator",
    ).map((name) => {
      const { dir, ext } = posix.parse(module.path);
      const neighbours = modules.filter(
        (other) => other !== module && posix.dirname(other.path) === posix.dirname(module.path),
      );
      return {
        ...address(module, name),
        to: pick([pick(neighbours)?.path, undefined]) ?? posix.join(dir, `moved${ext}`),
      };
    }),

  /** One of: add a parameter, rename one, swap two, remove one that is not used. */
  changeSignature: (module: Module, { pick }) =>
    functionsOf(module).map((name) => {
      const old = module.dialect.parametersOf(name.parent).filter(({ kind }) => kind !== "marker");
      const kept: object[] = old.map((parameter) => ({ name: parameter.name }));
      const required = old.filter(
        ({ kind, optional, keywordOnly }) => kind === "plain" && !optional && !keywordOnly,
      ).length;
      const plain = old.filter(({ kind }) => kind === "plain").length;
      const added = { name: "extra", type: module.isPython ? undefined : "number" };
      const named = old.findIndex(({ nameNode }) => nameNode);
      const pair = old.findIndex(
        (a, at) => old[at + 1]?.kind === "plain" && a.kind === "plain" && a.optional === old[at + 1].optional,
      );
      const unused = old.findIndex(({ nameNode }) => nameNode && module.bindingOf(nameNode)?.uses.length === 1);
      const changes = [
        pick([
          kept.toSpliced(required, 0, { ...added, value: "0" }),
          kept.toSpliced(plain, 0, { ...added, default: "0" }),
        ]),
        named >= 0 && kept.with(named, { name: "renamed", from: old[named].name }),
        pair >= 0 && kept.toSpliced(pair, 2, kept[pair + 1], kept[pair]),
        unused >= 0 && kept.toSpliced(unused, 1),
      ];
      return { ...address(module, name), parameters: pick(changes.filter(Boolean)) };
    }),

  /** Functions, classes, types, methods and variables. */
  rename: (module: Module) =>
    module.nodes
      .filter(
        (node) =>
          (node.field === "name" && /declarat|definition/.test(node.parent.type)) || node.fills("left", "assignment"),
      )
      .filter((name) => name.type.includes("identifier") && !/^(constructor|__.*__)$/.test(name.text))
      .map((name) => ({ ...address(module, name), name: `${name.text}Renamed` })),

  /** Half are renamed and half go to another folder. */
  moveFile(module: Module, { modules, pick }) {
    const { dir, name, ext } = posix.parse(module.path);
    return name === "__init__"
      ? []
      : [{ to: posix.join(pick([dir, posix.dirname(pick(modules).path)]), `moved_${name}${ext}`) }];
  },

  /** An import is blanked out, and the fix is asked for at its first use. */
  quickFix: (module: Module) =>
    module.imports
      .filter(({ statement, local }) => local && statement.text.includes("{") && !/[,\n]| as /.test(statement.text))
      .flatMap(({ statement, local, source }) => {
        const use = module.bindingOf(local).uses[1];
        const broken = module.text.slice(0, statement.start) + module.text.slice(statement.end);
        return use ? [{ line: lineOf(module, use.start), fix: "import", source, broken }] : [];
      }),
};
