import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { logError, timed } from "../../log/log.ts";
import { errorMessage, printable } from "../../platform/text.ts";
import { rememberTrust, trustQuestion } from "../../platform/trust.ts";
import type { Report } from "../../protocol/check-methods.ts";
import type { PiSession } from "../session.ts";
import { countReport } from "../usage.ts";
import { PANEL_ENTRY, panelData } from "./panel.ts";
import { type ChangingCall, changingCall, fileNamedBy } from "./tool-calls.ts";

const LATE_MESSAGE = "pi-hub-late-checks";
/** On top of the hub's own limit. It covers a window that is reloading, and is reached only if the hub is stuck. */
const HUB_SLACK_MS = 8000;

const MAX_UNCHECKED_CALLS = 500;

type Told = Pick<Report, "text"> & Partial<Report>;

/** Tells the model what each of its changes broke: in the tool's result, or late if a check is slow. */
export function registerChecks(
  pi: ExtensionAPI,
  currentSession: () => PiSession,
  isOwnTool: (name: string) => boolean,
): void {
  const running = new Map<string, ChangingCall>();
  let finished: ChangingCall[] = [];
  let isPending = false;
  let hadExtraRound = false;
  let undisplayed: Report[] = [];

  const patience = (ctx: ExtensionContext, waitMs = currentSession().settings.current.checks.waitMs): AbortSignal =>
    AbortSignal.any([AbortSignal.timeout(waitMs + HUB_SLACK_MS), ...(ctx.signal ? [ctx.signal] : [])]);

  /** A hub that fails costs the model one line, and never the edit. */
  const ask = async (ctx: ExtensionContext, request: () => Promise<Report>): Promise<Told> => {
    try {
      const report = await request();
      isPending = report.pending;
      const isShown = report.text !== "" || report.fileCount > 0;
      if (isShown && currentSession().settings.current.checks.piLensRenderer) undisplayed.push(report);
      countReport(report);
      return report;
    } catch (error) {
      if (!ctx.signal?.aborted) logError("edit_checked", error);
      isPending = false;
      return { text: ctx.signal?.aborted ? "" : `Checks: not checked (${printable(errorMessage(error))})` };
    }
  };

  const checkFinished = async (ctx: ExtensionContext): Promise<Report> => {
    const { hub } = currentSession();
    const calls = finished.map(({ id, paths }) => ({ id, paths }));
    const report = await hub.call("fullCheck", { calls, canAskTrust: ctx.hasUI }, patience(ctx));
    // If the hub went away, the calls stay for the next one to check and to list for review.
    finished = finished.filter(({ id }) => !calls.some((call) => call.id === id));
    if (!report.askTrust) return report;
    const granted = await ctx.ui.confirm("Run this project's checks?", trustQuestion(report.askTrust), {
      signal: ctx.signal,
    });
    ctx.signal?.throwIfAborted();
    await rememberTrust(report.askTrust, granted);
    return hub.call("fullCheck", { calls }, patience(ctx));
  };

  /** What the call changed is noted at once, before the user can add to it. Only its check may have to wait. */
  const finish = (id: string, isCheckedNow: boolean): void => {
    const call = running.get(id);
    running.delete(id);
    if (!call) return;
    finished = [...finished, call].slice(-MAX_UNCHECKED_CALLS);
    if (!isCheckedNow)
      currentSession()
        .hub.call("checks/end", { id, paths: call.paths })
        .catch(() => {});
  };

  pi.on("tool_call", async (event, ctx) => {
    const { hub } = currentSession();
    const read = event.toolName === "read" ? await fileNamedBy(event, ctx) : undefined;
    if (read) hub.call("checks/warm", { path: read }).catch(() => {});
    // The hub checks what our own tools change, as part of their answer.
    const call = isOwnTool(event.toolName) ? undefined : await changingCall(pi, event, ctx);
    if (!call) return;
    running.set(call.id, call);
    // A throw would block the tool. The check goes on without a baseline, and says so.
    await hub.call("checks/begin", call, patience(ctx)).catch(() => {});
  });

  pi.on("tool_result", async (event, ctx) => {
    // The model reads a batch's results together, so the last one carries the report. Nested results it never reads.
    const carriesReport = running.size === Number(running.has(event.toolCallId)) && !event.parentToolCallId;
    finish(event.toolCallId, carriesReport && !ctx.signal?.aborted);
    if (isOwnTool(event.toolName))
      isPending ||= (event.structuredContent as { checks?: Partial<Report> } | undefined)?.checks?.pending === true;
    if (!carriesReport || ctx.signal?.aborted || (finished.length === 0 && !isPending)) return undefined;
    const request = (): Promise<Report> =>
      finished.length > 0
        ? checkFinished(ctx)
        : currentSession().hub.call("checks/late", { mode: "ready" }, patience(ctx));
    const { text } = await timed("edit_checked", { tool: event.toolName }, () => ask(ctx, request));
    if (!text) return undefined;
    return { content: [...event.content, { type: "text", text }], structuredContent: event.structuredContent };
  });

  // A call that was blocked or aborted has no result.
  pi.on("tool_execution_end", ({ toolCallId }) => finish(toolCallId, false));

  pi.on("turn_end", () => {
    for (const report of undisplayed) pi.appendEntry(PANEL_ENTRY, panelData(report));
    undisplayed = [];
  });

  pi.on("agent_before_settle", async ({ entries, outcome }, ctx) => {
    if (hadExtraRound || outcome !== "completed") return undefined;
    const { hub, settings } = currentSession();
    const { prettierTimeoutMs, linterTimeoutMs, tscTimeoutMs } = settings.current.checks;
    const longest = 3 * Math.max(prettierTimeoutMs, linterTimeoutMs, tscTimeoutMs);
    const told = finished.length > 0 ? [await ask(ctx, () => checkFinished(ctx))] : [];
    if (isPending) told.push(await ask(ctx, () => hub.call("checks/late", { mode: "wait" }, patience(ctx, longest))));
    const content = told
      .map(({ text }) => text)
      .filter(Boolean)
      .join("\n");
    if (!content) return undefined;
    // Only findings are worth another round. The rest waits in the history for the next prompt.
    hadExtraRound = told.some(({ verdict }) => verdict === "issues");
    const message = { type: "custom_message", customType: LATE_MESSAGE, content, display: true } as const;
    return { entries: [...entries, message], ...(hadExtraRound && { continue: true }) };
  });

  pi.on("agent_settled", ({ aborted }) => {
    hadExtraRound = false;
    if (!aborted || !isPending) return;
    isPending = false;
    currentSession()
      .hub.call("checks/late", { mode: "cancel" })
      .catch(() => {});
  });
}
