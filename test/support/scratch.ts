import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

const base = realpathSync.native(mkdtempSync(join(tmpdir(), "pi-hub-test-")));
process.on("exit", () => {
  try {
    rmSync(base, { recursive: true, force: true, maxRetries: 3 });
  } catch {
    // A child that is just ending has written there again. What is left is in the system's temporary folder.
  }
});

/** A new folder that holds `files`, removed when the process exits. */
export function scratchFolder(files: Record<string, string | Uint8Array> = {}) {
  const folder = mkdtempSync(join(base, "f"));
  writeFiles(folder, files);
  return folder;
}

export function writeFiles(folder: string, files: Record<string, string | Uint8Array>) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

/** The environment of a process that lives in `home` and sees nothing of the real user's Pi. */
export function homeEnvironment(home: string): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(PI_|XDG_|VSCODE_)/.test(name));
  return {
    ...Object.fromEntries(inherited),
    HOME: home,
    USERPROFILE: home,
    PI_OFFLINE: "1",
    PI_TELEMETRY: "0",
    DO_NOT_TRACK: "1",
  };
}

/** Moves this process, and all that it starts, into a new empty home. */
export function useScratchHome() {
  const home = scratchFolder();
  const environment = homeEnvironment(home);
  for (const name of Object.keys(process.env)) if (!(name in environment)) delete process.env[name];
  Object.assign(process.env, environment);
  return home;
}
