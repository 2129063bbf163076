import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import which from "which";

/** What Windows can start. Its own PATHEXT adds scripts such as `.js`, which only a shell opens. */
const PROGRAM_ENDINGS = ".com;.exe;.bat;.cmd";

/** The absolute entries of PATH. A relative one would mean whatever folder a tool runs in. */
export function pathFolders(): string[] {
  return (process.env.PATH ?? "")
    .split(delimiter)
    .map((entry) => entry.replace(/^"(.*)"$/, "$1"))
    .filter((entry) => isAbsolute(entry));
}

/** Where package managers put programs. An editor that was not started from a shell often lacks them on its PATH. */
function usualFolders(): string[] {
  const inHome = [".local/bin", ".cargo/bin", "go/bin", ".dotnet/tools", ".ghcup/bin", ".bun/bin", ".deno/bin"];
  const ofSystem =
    process.platform === "win32"
      ? [join(homedir(), "AppData/Roaming/npm"), join(homedir(), "scoop/shims")]
      : ["/opt/homebrew/bin", "/home/linuxbrew/.linuxbrew/bin", "/usr/local/bin", "/usr/local/go/bin", "/usr/bin"];
  return [...inHome.map((folder) => join(homedir(), folder)), ...ofSystem];
}

/** Where to look for a program: the user's extra folders, then PATH, then the usual ones. */
export function searchFolders(extraPath: readonly string[]): string[] {
  return [...new Set([...extraPath.filter((folder) => isAbsolute(folder)), ...pathFolders(), ...usualFolders()])];
}

/** Our environment for another's program: with `folders` as its PATH, and without what makes Electron act as Node. */
export function programEnvironment(folders: readonly string[]): NodeJS.ProcessEnv {
  // Windows spells it `Path`.
  const kept = Object.entries(process.env).filter(([name]) => !/^(path|electron_run_as_node)$/i.test(name));
  return { ...Object.fromEntries(kept), PATH: folders.join(delimiter) };
}

/** Each executable called `name` in `folders`, in order. Unlike a Windows shell, it never tries the current folder. */
export function* findOnPath(name: string, folders: readonly string[]): Generator<string> {
  for (const folder of folders) {
    const found = isAbsolute(folder) && which.sync(join(folder, name), { nothrow: true, pathExt: PROGRAM_ENDINGS });
    if (found) yield found;
  }
}
