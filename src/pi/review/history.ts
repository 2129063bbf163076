import type { ExtensionAPI, ExtensionContext, SessionEntry } from "@earendil-works/pi-coding-agent";
import { ellipsize, errorMessage, plural, printable } from "../../platform/text.ts";
import { promptText } from "../context/stored-context.ts";
import type { PiSession } from "../session.ts";
import { countInjected } from "../usage.ts";

const NEWS_MESSAGE = "pi-hub-review";
const NEWS_TIMEOUT_MS = 5000;
const TITLE_LENGTH = 80;
const FILES_SHOWN = 10;

/** Ties the hub's review records to the conversation: which prompt made a change, what was undone, and going back. */
export function registerHistory(pi: ExtensionAPI, currentSession: () => PiSession): void {
  let isPromptKnown = false;
  let promptsBeforeJump: string[] = [];

  pi.on("agent_start", () => currentSession().hub.report({ isWorking: true }));
  pi.on("agent_settled", () => currentSession().hub.report({ isWorking: false }));
  pi.on("message_end", ({ message }) => {
    if (message.role === "user") isPromptKnown = false;
  });
  // A prompt has an id only once it is in the session, which it is by its first tool call.
  pi.on("tool_call", (_event, ctx) => {
    const prompt = isPromptKnown ? undefined : promptsOn(ctx.sessionManager.getBranch()).at(-1);
    isPromptKnown = true;
    if (prompt) currentSession().hub.report({ prompt });
  });

  pi.on("before_agent_start", async (_event, ctx) => {
    if (!hasUsedTools(ctx)) return undefined;
    const news = await currentSession()
      .hub.call("review/news", {}, AbortSignal.timeout(NEWS_TIMEOUT_MS))
      .catch(() => undefined);
    countInjected("review", news?.text);
    return news?.text ? { message: { customType: NEWS_MESSAGE, content: news.text, display: true } } : undefined;
  });

  pi.on("session_before_tree", (_event, ctx) => {
    promptsBeforeJump = promptIdsOn(ctx.sessionManager.getBranch());
  });
  pi.on("session_tree", (_event, ctx) =>
    offerRewind(currentSession(), ctx, promptsBeforeJump, ctx.sessionManager.getBranch()),
  );
  pi.on("session_before_fork", async ({ entryId, position }, ctx) => {
    const kept = ctx.sessionManager.getBranch(entryId).slice(0, position === "before" ? -1 : undefined);
    await offerRewind(currentSession(), ctx, promptIdsOn(ctx.sessionManager.getBranch()), kept);
  });
}

async function offerRewind(
  { hub }: PiSession,
  ctx: ExtensionContext,
  before: string[],
  kept: SessionEntry[],
): Promise<void> {
  const keptIds = new Set(promptIdsOn(kept));
  const prompts = before.filter((id) => !keptIds.has(id));
  if (!ctx.hasUI || prompts.length === 0 || !hasUsedTools(ctx)) return;
  try {
    const { files } = await hub.call("review/rewind", { prompts });
    if (files.length === 0) return;
    if (!(await ctx.ui.confirm("Put the files back to this point too?", listOf(files)))) return;
    const { files: changed, conflicts, left } = await hub.call("review/rewind", { prompts, apply: true });
    if (conflicts.length > 0) {
      ctx.ui.notify(
        `No file was put back, as these have changed since or have unsaved text:\n${listOf(conflicts)}`,
        "warning",
      );
      return;
    }
    const unknown = left.length > 0 ? `\nThese stay, as their earlier content is not known:\n${listOf(left)}` : "";
    ctx.ui.notify(`Put back ${plural(changed.length, "file")}.${unknown}`, "info");
  } catch (error) {
    ctx.ui.notify(`No file was put back: ${errorMessage(error)}`, "error");
  }
}

/** A session that has not cannot have changed anything, and need not start a hub to find that out. */
function hasUsedTools({ sessionManager }: ExtensionContext): boolean {
  return sessionManager.getEntries().some((entry) => entry.type === "message" && entry.message.role === "toolResult");
}

function promptsOn(branch: SessionEntry[]): { id: string; title: string }[] {
  return branch.flatMap((entry) => {
    if (entry.type !== "message" || entry.message.role !== "user") return [];
    return [
      { id: entry.id, title: ellipsize(promptText(entry.message.content), TITLE_LENGTH).replace(/\s+/g, " ").trim() },
    ];
  });
}

function promptIdsOn(branch: SessionEntry[]): string[] {
  return promptsOn(branch).map(({ id }) => id);
}

function listOf(files: string[]): string {
  const more = files.length > FILES_SHOWN ? [`… and ${files.length - FILES_SHOWN} more`] : [];
  return [...files.slice(0, FILES_SHOWN).map(printable), ...more].join("\n");
}
