import { existsSync } from "node:fs";
import { VERSION } from "../../install.ts";
import { findOnPath, pathFolders } from "../../platform/executables.ts";
import { agentDir, piManifest } from "../../platform/state.ts";
import { lockFolder } from "../../protocol/lockfile.ts";
import type { SessionDescription } from "../../protocol/session-methods.ts";
import type { WindowLink } from "../../protocol/window-link.ts";
import type { Settings } from "../../settings/schema.ts";
import { error, type Note, ok, warning } from "./note.ts";

const WITHOUT_EDITOR = "Until then, Pi runs a hub of its own, without the selection and the language servers.";

/** What `link` met, which is what a Pi in the same folder meets. */
export async function editorNotes(link: WindowLink): Promise<Note[]> {
  const { endpoints, passedOver } = await link.discover();
  const { window } = link;
  const others = endpoints.filter(({ file }) => file !== window?.endpoint.file);
  const reasons = [
    ...passedOver.map(({ file, reason }) => {
      const level = window ? ok : endpoints.some((endpoint) => endpoint.file === file) ? error : warning;
      return level(`${file} was passed over: ${reason}.`);
    }),
    ...others
      .filter(({ file }) => !passedOver.some((other) => other.file === file))
      .map(({ file, root }) => ok(`${file} has ${root} open too, but is no closer match.`)),
  ];
  if (!window) {
    const cause =
      endpoints.length > 0
        ? "A window has this folder open, but cannot be reached. Reload it."
        : passedOver.length > 0
          ? "No window has this folder open. Open it, or a folder above it, in the editor."
          : `No editor has a lockfile in ${lockFolder()}. Open this folder in one that has the extension and runs on this machine, as this user.`;
    return [warning(`${cause} ${WITHOUT_EDITOR}`), ...reasons];
  }
  const { ide, capabilities } = window.info;
  const name = [ide?.name ?? window.endpoint.lock.ide ?? "An editor", ide?.version].filter(Boolean).join(" ");
  const found = ok(`${name} has ${window.endpoint.root} open and answers (${window.endpoint.file}).`);
  return [found, versionNote(capabilities?.hub), ...reasons];
}

function versionNote(hubVersion: string | undefined): Note {
  if (hubVersion === VERSION) return ok(`The editor and this command both run Pi Hub ${VERSION}.`);
  return warning(
    hubVersion === undefined
      ? "It speaks the Pi IDE Protocol without Pi Hub: it shares the selection, and a hub of Pi's own does the rest."
      : `The editor runs Pi Hub ${hubVersion} and this command is ${VERSION}. Update the older one, then reload the window.`,
  );
}

export function piNotes({ others, editor }: SessionDescription, settings: Settings["ide"]): Note[] {
  const clients = others.filter(({ mode }) => mode !== "cli");
  const connected = clients.map(({ mode, pid, version }) => {
    const client = `${mode === "mcp" ? "An MCP server" : "Pi"} is connected (process ${pid})`;
    return version === undefined || version === VERSION
      ? ok(`${client}.`)
      : warning(`${client} with version ${version}, not ${VERSION}. Restart it.`);
  });
  if (clients.some(({ mode }) => mode !== "mcp")) return connected;
  const [program] = findOnPath("pi", pathFolders());
  const notes = [
    editor &&
      warning("No Pi is connected for this folder. Start it here, or type /reload and then /ide in a running one."),
    program ? ok(`Pi is installed at ${program}.`) : warning("There is no pi command on PATH."),
    existsSync(piManifest(agentDir()))
      ? ok(`The editor has registered Pi Hub with Pi in ${agentDir()}.`)
      : warning(
          `No editor has registered Pi Hub in ${agentDir()}. Run Pi once and keep piHub.registerWithPi on, unless you added Pi Hub with pi install.`,
        ),
    !settings.autoConnectOnStartup && warning("ide.autoConnectOnStartup is off, so Pi connects only with /ide."),
    !settings.autoReconnect && warning("ide.autoReconnect is off, so after a reload Pi connects only with /ide."),
  ];
  return [...connected, ...notes.filter((note) => !!note)];
}

export function trustNote({ trust, editor, root }: SessionDescription): Note {
  if (trust === "granted") return ok(`The tools of ${root} may run.`);
  const remedy = editor
    ? "the workspace is not trusted in the editor. Use Workspaces: Manage Workspace Trust."
    : `${trust === "refused" ? "that was refused" : "nobody has allowed that yet"}. Use /ide in Pi, --trust or PI_HUB_TRUST=1.`;
  return warning(`The tools of ${root} do not run, because ${remedy}`);
}
