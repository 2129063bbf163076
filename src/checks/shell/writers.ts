import { statSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { parseArgs } from "node:util";
import { fdir } from "fdir";
import { MAX_FILES, pathOf, type Word } from "./words.ts";

/** The paths that a command writes, given its arguments. They may be relative to `cwd`. */
type Writer = (args: Word[], cwd: Word) => Word[];

/** Stands in for an unknown word, which keeps its place among the arguments. `pathOf` refuses it. */
const UNKNOWN = "\0";

const remove: Writer = (args, cwd) => {
  const { operands, has } = parse(args);
  return has("r", "R", "recursive") ? operands.flatMap((operand) => filesAt(operand, cwd)) : operands;
};

const move: Writer = (args, cwd) => transfers(args, cwd).flat();
const copy: Writer = (args, cwd) => transfers(args, cwd).map(([, target]) => target);

const sed: Writer = (args) => {
  // The backup suffix is glued to -i, except on macOS, where it is the next word and usually empty.
  const plain = args.filter((arg) => arg !== "").map((arg) => arg?.replace(/^(-[nErsuz]*[iI]).+/, "$1"));
  const { operands, has } = parse(plain, { expression: "e", file: "f", "line-length": "l" });
  return has("i", "I", "in-place") ? operands.slice(has("expression", "file") ? 0 : 1) : [];
};

const perl: Writer = (args) => {
  const plain = args.map((arg) => arg?.replace(/^(-[\dalnpsw]*i).+/, "$1"));
  const { operands, has } = parse(plain, { e: "e", E: "E", I: "I", M: "M", m: "m" });
  return has("i") ? operands.slice(has("e", "E") ? 0 : 1) : [];
};

const git: Writer = ([verb, ...args], cwd) => {
  if (verb === "mv") return move(args, cwd);
  if (verb === "rm") return remove(args, cwd);
  if (verb === "restore") return parse(args, { source: "s" }).operands;
  return verb === "checkout" && args.includes("--") ? args.slice(args.indexOf("--") + 1) : [];
};

export const WRITERS = new Map<string, Writer>(
  Object.entries({
    cp: copy,
    dd: (args) => args.map((arg) => (arg?.startsWith("of=") ? arg.slice(3) : undefined)),
    git,
    gsed: sed,
    install: copy,
    mv: move,
    perl,
    rm: remove,
    ruby: perl,
    sed,
    sponge: (args) => parse(args).operands,
    tee: (args) => parse(args).operands,
    touch: (args) => parse(args, { date: "d", reference: "r", t: "t" }).operands,
    truncate: (args) => parse(args, { size: "s", reference: "r" }).operands,
    unlink: remove,
  } satisfies Record<string, Writer>),
);

/** `valued` maps the long name of each option that takes a value to its letter. */
function parse(args: Word[], valued: Record<string, string> = {}) {
  const options = Object.entries(valued).map(([name, short]) => [name, { type: "string", short }] as const);
  const { values, positionals } = parseArgs({
    args: args.map((arg) => arg ?? UNKNOWN),
    options: Object.fromEntries(options),
    strict: false,
  });
  return { operands: positionals, values, has: (...names: string[]) => names.some((name) => name in values) };
}

/** Each file that `cp` or `mv` takes, with the place where it ends up. */
function transfers(args: Word[], cwd: Word): [source: Word, target: Word][] {
  const { operands, values, has } = parse(args, { "target-directory": "t", suffix: "S", mode: "m" });
  const folder = values["target-directory"];
  const target = typeof folder === "string" ? folder : (operands.pop() ?? UNKNOWN);
  const intoFolder = folder || operands.length > 1 || (!has("T") && isFolder(target, cwd));
  return operands.flatMap((source) => {
    const from = pathOf(source, cwd);
    const slashed = target.endsWith("/") && !isFolder(source, cwd);
    const to = intoFolder || slashed ? `${target}/${basename(source)}` : target;
    if (!from) return [[undefined, to]];
    return filesAt(from, cwd).map((file): [Word, Word] => [file, pathOf(to, cwd) && join(to, relative(from, file))]);
  });
}

/** The files in a folder, or else the word itself. Installed packages and history are nobody's edit. */
function filesAt(word: string, cwd: Word): string[] {
  const path = pathOf(word, cwd);
  if (!path || !isFolder(path, cwd)) return [word];
  const passedOver = (name: string): boolean => name === "node_modules" || name === ".git";
  if (passedOver(basename(path))) return [];
  const crawler = new fdir({ excludeSymlinks: true }).withFullPaths().withMaxFiles(MAX_FILES).exclude(passedOver);
  return crawler.crawl(path).sync();
}

export function isFolder(word: Word, cwd: Word): boolean {
  try {
    return statSync(pathOf(word, cwd) ?? "").isDirectory();
  } catch {
    return false;
  }
}
