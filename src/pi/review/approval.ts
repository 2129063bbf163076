import { readFile } from "node:fs/promises";
import {
  createEditToolDefinition,
  type ExtensionAPI,
  type ExtensionContext,
  type ExtensionToolContext,
  isToolCallEventType,
  type ToolCallEvent,
} from "@earendil-works/pi-coding-agent";
import { errorMessage, printable } from "../../platform/text.ts";
import { rejectionText, type Verdict } from "../../review/approval.ts";
import { pathOf } from "../checks/tool-calls.ts";
import type { PiSession } from "../session.ts";

/** With `review.askBeforeEdits`, no write or edit lands without a yes. Whatever goes wrong counts as a no. */
export function registerApproval(pi: ExtensionAPI, currentSession: () => PiSession): void {
  pi.on("tool_call", async (event, ctx) => {
    const session = currentSession();
    const path = event.toolName === "write" || event.toolName === "edit" ? pathOf(event.input) : undefined;
    if (path === undefined || !session.settings.current.review.askBeforeEdits) return undefined;
    try {
      const text = await proposedText(event, ctx);
      const verdict = await ask(session, ctx, path, text);
      return verdict.approved ? undefined : { block: true, reason: rejectionText(verdict) };
    } catch (error) {
      return { block: true, reason: `The change was not approved, and nothing was written: ${errorMessage(error)}` };
    }
  });
}

/** Pi's own edit tool works the text out, with its write caught. */
async function proposedText(event: ToolCallEvent, ctx: ExtensionContext): Promise<string> {
  if (isToolCallEventType("write", event)) return event.input.content;
  let proposed = "";
  const writeFile = async (_path: string, text: string): Promise<void> => {
    proposed = text;
  };
  const dryRun = createEditToolDefinition(ctx.cwd, {
    operations: { readFile: (path) => readFile(path), access: async () => {}, writeFile },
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
  const approved = await ctx.ui.confirm("Apply this change?", printable(path), options);
  return approved ? { approved } : { approved, reason: await ctx.ui.input("Why not? (optional)", "", options) };
}
