// `npm start [folder]`: the packaged extension in a real editor with a separate profile, and Pi on its terminal's PATH.
import { randomBytes } from "node:crypto";
import { cpSync, mkdirSync, mkdtempSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { execa } from "execa";
import {
  fetchEditor,
  installExtension,
  installedEditor,
  profileArguments,
  QUIET_SETTINGS,
  startCodeServer,
} from "./editors.mjs";
import { PI_CLI, ROOT, TOOLS, VSIX } from "./toolbox.mjs";

export function folderToOpen(argument) {
  if (argument === undefined) {
    // Outside the checkout, whose own compiler and linter would otherwise apply to it.
    const sample = join(mkdtempSync(join(tmpdir(), "pi-hub-")), "shop");
    cpSync(join(ROOT, "test", "fixtures", "sample"), sample, { recursive: true });
    return sample;
  }
  const folder = resolve(process.env.INIT_CWD ?? ".", argument);
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`${folder} is not a folder.`);
  return folder;
}

export async function start(folder) {
  const editor = installedEditor(["code", "cursor", "codium", "code-server"]) ?? (await fetchEditor());
  // `npm run` puts this repository's own tools on PATH, where the opened project has no use for them.
  const inherited = process.env.PATH.split(delimiter).filter((entry) => !entry.includes("node_modules"));
  const env = { ...process.env, PATH: inherited.join(delimiter) };
  const system = { win32: "windows", darwin: "osx" }[process.platform] ?? "linux";
  const bin = writePiCommand();
  const settings = {
    ...QUIET_SETTINGS,
    // This profile's `pi` loads the checkout itself, so the user's own Pi is left as it is.
    "piHub.registerWithPi": false,
    // A login shell, as on macOS, may put the user's own `pi` first on PATH.
    "piHub.piCommand": system === "windows" ? "pi" : shellWord(join(bin, "pi")),
    [`terminal.integrated.env.${system}`]: { PATH: `${bin}${delimiter}\${env:PATH}` },
  };
  const profile = profileArguments(editor, join(TOOLS, `profile-${editor.kind}`), settings);
  await installExtension(editor, profile, VSIX, env);
  const next = "Run `pi` in the editor's terminal, or click Pi in the status bar.";

  if (editor.kind === "desktop") {
    await execa(editor.cli, [...profile, "--new-window", folder], { env, extendEnv: false, stdio: "inherit" });
    console.log(`Opened ${folder}. ${next}`);
    return;
  }
  const password = randomBytes(18).toString("base64url");
  const server = await startCodeServer(editor, [...profile, "--auth", "password", folder], {
    ...env,
    PASSWORD: password,
  });
  console.log(`\nOpen      ${server.origin}/?folder=${encodeURIComponent(folder)}\nPassword  ${password}\n`);
  console.log(`${next} Press Ctrl+C here to stop.`);
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, server.stop);
  await server.exited;
}

function writePiCommand() {
  const bin = join(TOOLS, "bin");
  const words = [process.execPath, PI_CLI];
  mkdirSync(bin, { recursive: true });
  writeFileSync(join(bin, "pi.cmd"), `@${words.map((word) => `"${word}"`).join(" ")} %* -e "${ROOT}"\r\n`);
  const script = `#!/bin/sh\nexec ${words.map(shellWord).join(" ")} "$@" -e ${shellWord(ROOT)}\n`;
  writeFileSync(join(bin, "pi"), script, { mode: 0o755 });
  return bin;
}

function shellWord(text) {
  return /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
