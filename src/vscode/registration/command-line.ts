// The `pi-hub` command for people who have only the extension. Its path never changes, and it runs on an editor's Node.
import { win32 } from "node:path";
import { statePath } from "../../platform/state.ts";

export function commandLinePath(): string {
  return statePath("bin", process.platform === "win32" ? "pi-hub.cmd" : "pi-hub");
}

/** What the command runs. The command's own text stays as it is, because Windows reads it on while it runs. */
export function entryPath(): string {
  return statePath("cli.cjs");
}

export function entryScript(buildHash: string): string {
  return `process.env.PI_HUB_DIR ||= __dirname;\nrequire("./copies/${buildHash}/dist/cli.cjs");\n`;
}

/** Takes the first of `runtimes` that is still there, as an editor's update may move its own, and else PATH's Node. */
export function shellScript(runtimes: string[]): string {
  const quoted = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;
  return `#!/bin/sh
for node in ${runtimes.map(quoted).join(" ")} node; do
  if command -v "$node" >/dev/null; then ELECTRON_RUN_AS_NODE=1 exec "$node" ${quoted(entryPath())} "$@"; fi
done
echo "pi-hub: the editor has moved. Start it once, or install Node." >&2
exit 127
`;
}

/** The same for Windows. Paths go from the script's folder, since the console's code page would garble a user's name. */
export function batchScript(runtimes: string[], folder = statePath("bin")): string {
  const fromScript = (path: string): string => {
    const relative = win32.relative(folder, path).replaceAll("%", "%%");
    return win32.isAbsolute(relative) ? relative : `%~dp0${relative}`;
  };
  const choices = runtimes.map(fromScript).map((node) => `if exist "${node}" set "PI_HUB_NODE=${node}"`);
  const lines = [
    "@echo off",
    "setlocal",
    "set ELECTRON_RUN_AS_NODE=1",
    "set NoDefaultCurrentDirectoryInExePath=1",
    "set PI_HUB_NODE=node",
    ...choices.reverse(),
    '"%PI_HUB_NODE%" "%~dp0..\\cli.cjs" %*',
  ];
  return `${lines.join("\r\n")}\r\n`;
}
