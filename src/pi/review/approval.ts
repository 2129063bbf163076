import { readFile } from "node:fs/promises";
import {
  createEditToolDefinition,
  type ExtensionAPI,
  type ExtensionContext,
  type ExtensionToolContext,
  getAgentDir,
  isToolCallEventType,
  type ToolCallEvent,
  type ToolCallEventResult,
} from "@earendil-works/pi-coding-agent";
import { canonicalPath, displayPath } from "../../platform/paths.ts";
import { standaloneRoot } from "../../platform/roots.ts";
import { errorMessage, printable } from "../../platform/text.ts";
import { rejectionText, type Verdict } from "../../review/approval.ts";
import { SettingsStore } from "../../settings/store.ts";
import { access, fileNamedBy } from "../checks/tool-calls.ts";
import type { PiSession } from "../session.ts";

/** With `review.askBeforeEdits`, no write or edit lands without a yes. Whatever goes wrong counts as a no. */
export function registerApproval(pi: ExtensionAPI, currentSession: () => PiSession): void {
  pi.on("tool_call", async (event, ctx) => {
    const session = currentSession();
    if (!isEdit(event) || !session.settings.current.review.askBeforeEdits) return undefined;
    try {
      const path = await fileNamedBy(event, ctx);
      if (path === undefined) return unapproved("Its path names no file.");
      const text = await proposedText(event, ctx);
      const verdict = await ask(session, ctx, path, text);
      return verdict.approved ? undefined : { block: true, reason: rejectionText(verdict) };
    } catch (error) {
      return unapproved(errorMessage(error));
    }
  });
}

/** For a session that was never started, and so has no hub to ask through. */
export function blockIfApprovalIsDue(event: ToolCallEvent, { cwd }: ExtensionContext): ToolCallEventResult | undefined {
  if (!isEdit(event)) return undefined;
  const settings = new SettingsStore({ agentDir: getAgentDir(), root: standaloneRoot(canonicalPath(cwd)) }, () => {});
  if (!settings.current.review.askBeforeEdits) return undefined;
  return unapproved("review.askBeforeEdits is on, and the program that runs Pi has not called bindExtensions.");
}

function isEdit({ toolName }: ToolCallEvent): boolean {
  return toolName === "write" || toolName === "edit";
}

function unapproved(cause: string): ToolCallEventResult {
  return { block: true, reason: `The change was not approved, and nothing was written: ${cause}` };
}

/** Pi's own edit tool works the text out, with its write caught. */
async function proposedText(event: ToolCallEvent, ctx: ExtensionContext): Promise<string> {
  if (isToolCallEventType("write", event)) return event.input.content;
  let proposed = "";
  const writeFile = async (_path: string, text: string): Promise<void> => {
    proposed = text;
  };
  const dryRun = createEditToolDefinition(ctx.cwd, {
    operations: { readFile: (path) => readFile(path), access, writeFile },
  });
  if (isToolCallEventType("edit", event))
    await dryRun.execute(event.toolCallId, event.input, ctx.signal, undefined, ctx as ExtensionToolContext);
  return proposed;
}

async function ask({ hub }: PiSession, ctx: ExtensionContext, path: string, text: string): Promise<Verdict> {
  if (hub.link.window?.info.capabilities?.hub || !ctx.hasUI)
    return hub.call("review/propose", { path, text }, ctx.signal);
  // With no editor, Pi's own view of the call shows the change.
  const options = { signal: ctx.signal };
  const approved = await ctx.ui.confirm("Apply this change?", printable(displayPath(ctx.cwd, path)), options);
  return approved ? { approved } : { approved, reason: await ctx.ui.input("Why not? (optional)", "", options) };
}
