// How one file names another in an import.
import { posix } from "node:path";
import { foldersAbove } from "../../../../source/relations/project.ts";
import { decline } from "../../../job.ts";
import { isIdentifier } from "../../../layout.ts";
import { PYTHON } from "../parsing/python.ts";
import type { Workspace } from "../parsing/workspace.ts";

const EXTENSION = /(\.d)?\.[cm]?[jt]sx?$/;

/** A specifier in the manner of `model`, if that can lead to the file. It is tried out before it is used. */
export function specifierFor(workspace: Workspace, from: string, to: string, model?: string): string {
  const project = workspace.including(to);
  const candidates = to.endsWith(".py")
    ? pythonCandidates(workspace, from, to, model)
    : scriptCandidates(workspace, from, to, model);
  return (
    candidates.find((specifier) => project.resolve(specifier, from)[0] === to) ??
    decline(`${from} has no way to import ${to}`)
  );
}

export function isRelative(specifier: string): boolean {
  return specifier.startsWith(".");
}

export function relativePath(from: string, to: string): string {
  const path = posix.relative(posix.join("/", posix.dirname(from)), posix.join("/", to));
  return /^\.\.(\/|$)/.test(path) ? path : `./${path}`;
}

function scriptCandidates(workspace: Workspace, from: string, to: string, model: string | undefined): string[] {
  const example = model && (isRelative(model) || EXTENSION.test(model)) ? model : relativeExample(workspace, from);
  const spelt = (like: string): string[] => {
    if (!EXTENSION.test(like) && !/\.[cm][jt]s$/.test(to))
      return [to.replace(EXTENSION, "").replace(/\/index$/, ""), to.replace(EXTENSION, "")];
    return [/\.[cm]?tsx?$/.test(like) ? to : to.replace(/(?:\.d)?\.([cm]?)tsx?$/, ".$1js")];
  };
  const relatives = spelt(example).map((path) => relativePath(from, path).replace(/^\.\/$/, "."));
  if (!model || isRelative(model)) return relatives;
  // An alias stands for some folder: each start of the model is tried with each end of the path.
  const starts = model.split("/").map((_, index, parts) => parts.slice(0, index).join("/"));
  const ends = spelt(model).flatMap((path) => path.split("/").map((_, index, parts) => parts.slice(index).join("/")));
  return [model, ...starts.flatMap((start) => ends.map((end) => posix.join(start, end))), ...relatives];
}

/** A relative import that shows whether the project writes extensions: the file's own, a neighbour's, or a made-up one. */
function relativeExample(workspace: Workspace, from: string): string {
  const isTyped = (path: string): boolean => /tsx?$/.test(path);
  const near = (path: string): number => Number(posix.dirname(path) === posix.dirname(from));
  const others = workspace.relativesOf(from).filter((path) => isTyped(path) === isTyped(from));
  for (const path of [from, ...others.sort((a, b) => near(b) - near(a))]) {
    const found = /\bfrom\s*["'](\.\.?\/(?:[^"'\n]*\/)?[^"'.\n]+(?:\.[cm]?[jt]sx?)?)["']/.exec(
      workspace.text(path),
    )?.[1];
    if (found) return found;
  }
  const config = workspace.textAbove(from, "tsconfig.json");
  if (/"(allowImportingTsExtensions|rewriteRelativeImportExtensions)"\s*:\s*true/.test(config)) return "./a.ts";
  return !isTyped(from) || /"node(next|\d+)"/i.test(config) ? "./a.js" : "./a";
}

function pythonCandidates(workspace: Workspace, from: string, to: string, model: string | undefined): string[] {
  const partsOf = (path: string): string[] =>
    path
      .replace(/(^|\/)__init__\.py$|\.py$/, "")
      .split("/")
      .filter(Boolean);
  const isPackage = (folder: string): boolean => workspace.exists(posix.join(folder, "__init__.py"));
  const parts = [posix.basename(workspace.root.replaceAll("\\", "/")), ...partsOf(to)];
  const topPackage = foldersAbove(to).findLast(isPackage);
  const first = topPackage === undefined ? 1 : topPackage === "." ? 0 : topPackage.split("/").length;
  const tails = parts
    .map((_, index) => parts.slice(index))
    .filter((tail) => tail.every((part) => isIdentifier(part) && !PYTHON.reserved.has(part)));
  // A script's own folder is on the path too, so outside packages the shortest name that leads there is the surest.
  const absolute = tails
    .filter((tail) => (topPackage === undefined ? tail.length < parts.length : tail.length >= parts.length - first))
    .reverse()
    .map((tail) => tail.join("."));
  const path = relativePath(from, to).replace(/^\.\//, "");
  const ups = path.split("/").filter((part) => part === "..").length;
  const down = partsOf(path).slice(ups);
  const staysInPackage =
    foldersAbove(from)
      .slice(0, ups + 1)
      .every(isPackage) && down.every(isIdentifier);
  const relative = staysInPackage ? [".".repeat(ups + 1) + down.join(".")] : [];
  const likeModel = absolute.filter((name) => name.split(".")[0] === model?.split(".")[0]);
  return model && isRelative(model) ? [...relative, ...absolute] : [...likeModel, ...absolute, ...relative];
}
