// Logs what Pi Hub costs the model: sizes and counts, never the text.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { logEvent } from "../log/log.ts";
import type { Report } from "../protocol/check-methods.ts";

const MAX_REMEMBERED_FINDINGS = 5000;
const bytesThisTurn = new Map<string, number>();
const toldFindings = new Set<string>();

export function registerUsageLog(pi: ExtensionAPI, isOwnTool: (name: string) => boolean): void {
  pi.on("session_start", () => toldFindings.clear());
  pi.on("agent_start", () => logEvent("tools_offered", { tools: pi.getActiveTools().filter(isOwnTool) }));
  pi.on("tool_result", ({ toolName, content }) => {
    if (!isOwnTool(toolName)) return;
    logEvent("tool_called", { tool: toolName });
    for (const part of content) if (part.type === "text") countInjected(toolName, part.text);
  });
  pi.on("turn_end", endTurn);
  pi.on("agent_settled", endTurn);
}

export function countInjected(source: string, text: string | undefined): void {
  if (text) bytesThisTurn.set(source, (bytesThisTurn.get(source) ?? 0) + Buffer.byteLength(text));
}

/** A repeat is a finding that the model was told before, with no fix in between. */
export function countReport({ text, findings, counts }: Report): void {
  countInjected("checks", text);
  if (counts.fixed > 0 || toldFindings.size > MAX_REMEMBERED_FINDINGS) toldFindings.clear();
  if (findings.length === 0) return;
  const keys = findings.map(({ path, message, sourceLine }) => `${path}\n${message}\n${sourceLine}`);
  logEvent("findings_told", { count: keys.length, repeats: keys.filter((key) => toldFindings.has(key)).length });
  for (const key of keys) toldFindings.add(key);
}

function endTurn(): void {
  for (const [source, bytes] of bytesThisTurn) logEvent("context_injected", { source, bytes });
  bytesThisTurn.clear();
}
