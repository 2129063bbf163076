// The files through which a JavaScript or TypeScript project is run or used from outside.
import { posix } from "node:path";
import type { Request } from "../answers/request.ts";
import type { IndexedFile } from "../indexed-file.ts";
import { jsonOf, stringsIn } from "../relations/config-json.ts";
import { isScript } from "./code-text.ts";
import { isFolderEntry } from "./file-roles.ts";
import { readNamed } from "./reading.ts";

const MANIFEST_FIELDS = ["main", "module", "browser", "types", "typings", "source", "bin", "exports"];
const BUILD_FOLDERS = /^((dist|build|out|lib|src|esm\d*|cjs|types)\/)+/;
const CONVENTIONAL = /^(src\/)?(index|main|cli|app|server|extension)$/;
/** Tools and frameworks load these by where they are. */
const LOADED_BY_PLACE = /(^|\/)(pages|app|routes|bin|scripts|examples?)\/|\.(config|stories|d)\.\w+$|(^|\/)\./;

/** The entry points, and all that they pass on with `export *`. What these export is public. */
export function publicScripts(request: Request): Set<string> {
  const { files, imports } = request.index.catalog;
  const scripts = [...files.values()].filter(({ facts }) => isScript(facts.language));
  const manifests = [...files.values()].filter(({ path }) => posix.basename(path) === "package.json");
  const packages = [{ folder: "", named: [] }, ...manifests.map((manifest) => packageOf(request, manifest))];
  const isEntry = (path: string): boolean =>
    packages.some(({ folder, named }) => {
      if (!path.startsWith(folder)) return false;
      const stem = stemOf(path.slice(folder.length));
      return CONVENTIONAL.test(stem) || named.some((pattern) => pattern.test(stem.replace(BUILD_FOLDERS, "")));
    });
  // An index file that nothing here imports is there for others.
  const isOffered = (file: IndexedFile): boolean => isFolderEntry(file.path) && imports.popularity(file) === 0;
  const entries = scripts.filter((file) => LOADED_BY_PLACE.test(file.path) || isEntry(file.path) || isOffered(file));
  const found = new Set(entries.map(({ path }) => path));
  for (const path of found) {
    const file = files.get(path);
    const text = (file && readNamed(request, file)?.lines.text) ?? "";
    const passedOn = [...text.matchAll(/\bexport\s+(?:type\s+)?\*[^"']{0,200}["']([^"']+)/g)];
    const names = new Set(passedOn.map(([, specifier = ""]) => posix.basename(stemOf(specifier))));
    const isPassedOn = (target: string): boolean =>
      stemOf(target)
        .split("/")
        .slice(-2)
        .some((name) => names.has(name));
    for (const target of names.size > 0 ? imports.importsOf(path) : []) if (isPassedOn(target)) found.add(target);
  }
  return found;
}

export function stemOf(path: string): string {
  return path.replace(/(\.d)?\.([cm]?[jt]sx?|py)$/, "");
}

/** A manifest names build output, so its paths and the sources' are compared without their first folders. */
function packageOf(request: Request, manifest: IndexedFile): { folder: string; named: RegExp[] } {
  const json = jsonOf(readNamed(request, manifest)?.lines.text);
  const named = stringsIn(MANIFEST_FIELDS.map((field) => json[field])).map((path) => {
    const [before = "", after] = stemOf(posix.normalize(path)).replace(BUILD_FOLDERS, "").split("*");
    const literal = (text: string): string => text.replace(/\W/g, "\\$&");
    // A bundle is named after its entry, which may lie in any folder.
    return new RegExp(
      `${before === "index" ? "^" : "(^|/)"}${literal(before)}${after === undefined ? "" : `.*${literal(after)}`}$`,
    );
  });
  return { folder: manifest.path.slice(0, -"package.json".length), named };
}
