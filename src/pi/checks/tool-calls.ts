import { homedir } from "node:os";
import { fileURLToPath } from "node:url";
import type { ExtensionAPI, ToolCallEvent } from "@earendil-works/pi-coding-agent";
import type { HubApi } from "../../protocol/methods.ts";

export type ChangingCall = HubApi["checks/begin"]["params"];

const READING_TOOLS = new Set(["read", "grep", "find", "ls", "tool_search"]);

/** What a tool call may change, or nothing if it only reads. A tool that we do not know may change anything. */
export function changingCall(pi: ExtensionAPI, event: ToolCallEvent): ChangingCall | undefined {
  const { toolName, toolCallId: id } = event;
  const input: Record<string, unknown> = event.input;
  const path = pathOf(input);
  const paths = path === undefined ? [] : [path];
  if (toolName === "write" || toolName === "edit") return { id, paths, anyFile: paths.length === 0 };
  if (toolName === "bash")
    return { id, anyFile: true, command: typeof input.command === "string" ? input.command : undefined };
  if (READING_TOOLS.has(toolName)) return undefined;
  const readsOnly = pi.getAllTools().find(({ name }) => name === toolName)?.annotations?.readOnlyHint;
  return readsOnly ? undefined : { id, paths, anyFile: true };
}

/** A tool's `path`, in any of the spellings that Pi's own tools take. */
export function pathOf({ path }: Record<string, unknown>): string | undefined {
  if (typeof path !== "string" || path === "") return undefined;
  try {
    return path.startsWith("file://") ? fileURLToPath(path) : path.replace(/^~(?=$|[\\/])/, homedir);
  } catch {
    return undefined;
  }
}
