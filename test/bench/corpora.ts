// The public source trees that the benchmarks run on, fetched once into .tools.
import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { npm, provision, run } from "../../scripts/toolbox.mjs";

const CORPORA = {
  rxjs: () => npmSources("rxjs", "rxjs@7.8.2"),
  django: () => join(debianFiles("django", "python3-django"), "usr/lib/python3/dist-packages/django"),
  effect: () => npmSources("effect", "effect@4.2.3"),
  go: () => join(debianFiles("go", "golang-1.19-src"), "usr/share/go-1.19/src"),
};

export type CorpusName = keyof typeof CORPORA;
export const CORPUS_NAMES = Object.keys(CORPORA) as CorpusName[];

/** The sources of a corpus. The folder is shared and git ignores it, so work on a copy. */
export function corpusFolder(name: CorpusName): string {
  return CORPORA[name]();
}

/** The folder into which an npm package is unpacked, without its dependencies. */
export function npmFiles(name: string, spec: string): string {
  return unpacked(name, spec, {
    download: (cwd) => npm(["pack", "--silent", spec], { cwd, stdio: ["ignore", "ignore", "inherit"] }),
    unpack: (archive, cwd) => run("tar", ["-xzf", archive, "--strip-components=1"], { cwd }),
  });
}

/** The folder into which a Debian package is unpacked. It needs Debian 12's apt, but not root. */
export function debianFiles(name: string, spec: string): string {
  return unpacked(name, spec, {
    download: (cwd) => run("apt-get", ["download", "--quiet", "--quiet", spec], { cwd }),
    unpack: (archive, cwd) => run("dpkg-deb", ["--extract", archive, "."], { cwd }),
  });
}

function npmSources(name: string, spec: string) {
  return join(npmFiles(name, spec), "src");
}

function unpacked(name: string, spec: string, { download, unpack }): string {
  return provision(`corpus-${name}`, spec, (folder: string) => {
    mkdirSync(folder, { recursive: true });
    download(folder);
    const [archive] = readdirSync(folder);
    unpack(archive, folder);
    rmSync(join(folder, archive));
  });
}
