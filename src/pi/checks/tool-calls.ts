import { lstat } from "node:fs/promises";
import {
  createEditToolDefinition,
  createWriteToolDefinition,
  type ExtensionAPI,
  type ExtensionContext,
  type ExtensionToolContext,
  type ToolCallEvent,
} from "@earendil-works/pi-coding-agent";
import type { HubApi } from "../../protocol/methods.ts";

export type ChangingCall = HubApi["checks/begin"]["params"];

const READING_TOOLS = new Set(["read", "grep", "find", "ls", "tool_search"]);

/** What a tool call may change, or nothing if it only reads. A tool that we do not know may change anything. */
export async function changingCall(
  pi: ExtensionAPI,
  event: ToolCallEvent,
  ctx: ExtensionContext,
): Promise<ChangingCall | undefined> {
  const { toolName, toolCallId: id } = event;
  const { command }: Record<string, unknown> = event.input;
  if (toolName === "bash") return { id, anyFile: true, command: typeof command === "string" ? command : undefined };
  if (READING_TOOLS.has(toolName)) return undefined;
  if (pi.getAllTools().find(({ name }) => name === toolName)?.annotations?.readOnlyHint) return undefined;
  const file = await fileNamedBy(event, ctx);
  const isConfined = file !== undefined && (toolName === "write" || toolName === "edit");
  return { id, paths: file === undefined ? [] : [file], anyFile: !isConfined };
}

/**
 * The file that a call's `path` stands for. Pi takes many spellings, such as `/c/src` on Windows, and an edit finds a
 * name whose accents, quotes or spaces are written otherwise. So Pi's own tools are asked, with nothing to write with.
 */
export async function fileNamedBy(event: ToolCallEvent, ctx: ExtensionContext): Promise<string | undefined> {
  const { path }: Record<string, unknown> = event.input;
  if (typeof path !== "string" || path === "") return undefined;
  let file: string | undefined;
  const stopAt = async (found: string): Promise<never> => {
    file = found;
    throw new Error("Only the name was wanted.");
  };
  const rest = [ctx.signal, undefined, ctx as ExtensionToolContext] as const;
  if (event.toolName === "edit") {
    const edit = createEditToolDefinition(ctx.cwd, { operations: { access, readFile: stopAt, writeFile: stopAt } });
    await edit.execute("", { path, edits: [{ oldText: "a", newText: "b" }] }, ...rest).catch(() => {});
    if (file !== undefined) return file;
  }
  const write = createWriteToolDefinition(ctx.cwd, { operations: { mkdir: async () => {}, writeFile: stopAt } });
  await write.execute("", { path, content: "" }, ...rest).catch(() => {});
  return file;
}

/** How Pi's edit tool tells which spelling of a name exists. */
export async function access(path: string): Promise<void> {
  await lstat(path);
}
