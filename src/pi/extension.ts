import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { sampleMemory } from "../log/memory.ts";
import { holdOwnCopy } from "../platform/copies.ts";
import { registerChecks } from "./checks/hooks.ts";
import { PANEL_ENTRY, renderPanel } from "./checks/panel.ts";
import { registerPromptContext } from "./context/prompt-context.ts";
import { registerIdeCommand } from "./ide/command.ts";
import { blockIfApprovalIsDue, registerApproval } from "./review/approval.ts";
import { registerHistory } from "./review/history.ts";
import { PiSession } from "./session.ts";
import { registerSourcelensCommand } from "./sourcelens-command.ts";
import { registerTools } from "./tools.ts";
import { registerUsageLog } from "./usage.ts";

/** Every release of Pi Hub must keep this channel and its probe, to find the others. */
const PRESENCE_CHANNEL = "pi-hub:presence";

export default function piHub(pi: ExtensionAPI): void {
  if (!isFirstCopy(pi)) return;
  holdOwnCopy();
  let session: PiSession | undefined;
  let stopSampling: (() => void) | undefined;
  let ownTools: Set<string> | undefined;
  const isOwnTool = (name: string): boolean => ownTools?.has(name) === true;
  const started = (): PiSession => {
    if (!session) throw new Error("Pi Hub's session has not started.");
    return session;
  };

  pi.on("session_start", (_event, ctx) => {
    void session?.close();
    session = new PiSession(ctx, pi.getSessionName());
    stopSampling ??= sampleMemory("pi", () => ({
      project: session?.cwd,
      hubPid: session?.hub.link.window?.endpoint.lock.pid,
    }));
    if (ownTools) return;
    ownTools = registerTools(pi, started);
    // Not sooner: a program that embeds Pi may never start the session, and a hook that throws blocks every tool.
    // In this order: a change is recorded under its prompt, and only once it is approved.
    registerHistory(pi, started);
    registerApproval(pi, started);
    registerChecks(pi, started, isOwnTool);
  });
  pi.on("session_info_changed", ({ name }) => session?.hub.rename(name));
  pi.on("session_shutdown", async () => {
    const ending = session;
    session = undefined;
    stopSampling?.();
    stopSampling = undefined;
    await ending?.close();
  });
  registerUsageLog(pi, isOwnTool);
  registerPromptContext(pi, () => session);
  pi.on("tool_call", (event, ctx) => (session ? undefined : blockIfApprovalIsDue(event, ctx)));
  pi.registerEntryRenderer(PANEL_ENTRY, renderPanel);
  registerIdeCommand(pi, started);
  registerSourcelensCommand(pi, () => started().hub);
}

/** The editor's copy and an installed package may both load. The second stands down. */
function isFirstCopy(pi: ExtensionAPI): boolean {
  const probe = { answered: false };
  pi.events.emit(PRESENCE_CHANNEL, probe);
  if (probe.answered) return false;
  pi.events.on(PRESENCE_CHANNEL, (later) => {
    (later as typeof probe).answered = true;
  });
  return true;
}
