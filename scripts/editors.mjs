// Finds or fetches a real editor, and runs it with a profile of its own. `npm start` and the tests share this.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { downloadAndUnzipVSCode, resolveCliPathFromVSCodeExecutablePath } from "@vscode/test-electron";
import { execa } from "execa";
import which from "which";
import { condaPackages, hasMicromamba, TOOLS } from "./toolbox.mjs";

const CODE_SERVER = ["code-server=4.114.0"];
/** VS Code 1.99, the oldest that the manifest admits, on the Node that it came with. */
const OLDEST_CODE_SERVER = ["code-server=4.99.4", "nodejs=20"];

/** Keeps an editor off the network. */
export const QUIET_SETTINGS = {
  "telemetry.telemetryLevel": "off",
  "update.mode": "none",
  "extensions.autoUpdate": false,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "remote.autoForwardPorts": false,
};

/** The first of `names` that is installed. The command line of a remote window's terminal cannot open a profile. */
export function installedEditor(names) {
  for (const name of names) {
    const cli = which.sync(name, { all: true, nothrow: true })?.find((path) => !path.includes("remote-cli"));
    if (cli) return { kind: name === "code-server" ? "server" : "desktop", cli };
  }
}

export async function editorForTests() {
  if (process.env.TEST_OLDEST_EDITOR) return condaCodeServer("oldest-code-server", OLDEST_CODE_SERVER);
  return installedEditor(["code-server"]) ?? (await fetchEditor());
}

export async function fetchEditor() {
  if (hasMicromamba() && process.platform !== "win32") return condaCodeServer("code-server", CODE_SERVER);
  try {
    const executable = await downloadAndUnzipVSCode({ cachePath: join(TOOLS, "vscode") });
    return { kind: "desktop", executable, cli: resolveCliPathFromVSCodeExecutablePath(executable) };
  } catch (error) {
    throw new Error(
      `No editor was found, and VS Code could not be downloaded (${error.message}).\n` +
        "Install VS Code, Cursor, VSCodium or code-server and put its command on PATH, or install micromamba.",
    );
  }
}

/** The package's own launcher splits arguments at spaces, and takes whichever Node is on PATH. */
function condaCodeServer(name, packages) {
  const prefix = condaPackages(name, packages);
  const entry = join(prefix, "share", "code-server", "out", "node", "entry.js");
  return { kind: "server", cli: join(prefix, "bin", "node"), args: [entry] };
}

/** The arguments that give an editor the profile in `folder`. Settings that are there already are kept. */
export function profileArguments(editor, folder, settings) {
  // A server reads the settings that concern its machine from a file of their own.
  for (const scope of editor.kind === "server" ? ["User", "Machine"] : ["User"]) {
    const file = join(folder, "data", scope, "settings.json");
    mkdirSync(dirname(file), { recursive: true });
    if (!existsSync(file)) writeFileSync(file, JSON.stringify(settings, null, 2));
  }
  const profile = ["--user-data-dir", join(folder, "data"), "--extensions-dir", join(folder, "extensions")];
  return editor.kind === "server" ? [...profile, "--config", join(folder, "code-server.yaml")] : profile;
}

export async function installExtension(editor, profile, vsix, env) {
  await execa(editor.cli, [...(editor.args ?? []), ...profile, "--install-extension", vsix, "--force"], {
    env: serverEnv(env),
    extendEnv: false,
  });
}

/** Starts code-server on a free loopback port. */
export async function startCodeServer(editor, args, env) {
  const quiet = ["--bind-addr", "127.0.0.1:0", "--disable-telemetry", "--disable-update-check"];
  const server = spawn(editor.cli, [...(editor.args ?? []), ...quiet, ...args], {
    env: serverEnv(env),
    detached: true,
    stdio: ["ignore", "pipe", "pipe"],
  });
  const exited = once(server, "exit");
  const signal = (name) => {
    try {
      process.kill(-server.pid, name);
    } catch {
      // Its process group has ended already.
    }
  };
  const kill = () => signal("SIGKILL");
  process.on("exit", kill);
  let output = "";
  const origin = await new Promise((resolve, reject) => {
    const read = (data) => {
      output = (output + data).slice(-4000);
      const address = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(output);
      if (address) resolve(address[1]);
    };
    server.stdout.on("data", read);
    server.stderr.on("data", read);
    exited.then(() => reject(new Error(`code-server did not start:\n${output}`)), reject);
  });
  const stop = async () => {
    signal("SIGTERM");
    await exited;
    kill();
    process.off("exit", kill);
  };
  return { origin, exited, stop };
}

/** Without what would turn code-server into a client of the window that we were started from, or move its port. */
function serverEnv({ VSCODE_IPC_HOOK_CLI, CODE_SERVER_PARENT_PID, PORT, HASHED_PASSWORD, ...env }) {
  return { EXTENSIONS_GALLERY: "{}", ...env };
}
