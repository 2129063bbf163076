import type { Static, TObject } from "typebox";
import { errorMessage } from "../platform/text.ts";
import type { HubApi } from "../protocol/methods.ts";
import { refusalData } from "../protocol/refusal.ts";
import type { Caller } from "../protocol/rpc.ts";

/** Tools that a request rarely needs. Pi loads a group when the model asks for it, so the rest cost no tokens. */
export const TOOL_GROUPS = {
  refactor: "extract or inline a function, move a symbol or file, change a signature, apply a quick fix.",
  analysis: "architecture, module boundaries, dead code.",
};

/** An agent tool, defined once for Pi, MCP and the command line. */
export interface Tool<P extends TObject = TObject> {
  name: string;
  label: string;
  description: string;
  parameters: P;
  /** The hub's result that `structured` is taken from, less its `text`. MCP clients get it as the output schema. */
  result?: TObject;
  readOnly: boolean;
  /** Whether it may overwrite or delete. Unless told otherwise, every tool that is not read-only may. */
  destructive?: boolean;
  group?: keyof typeof TOOL_GROUPS;
  run(hub: Caller<HubApi>, params: Static<P>, signal?: AbortSignal): Promise<ToolAnswer>;
}

export interface ToolAnswer {
  text: string;
  structured: Record<string, unknown>;
}

export function defineTool<P extends TObject>(tool: Tool<P>): Tool<P> {
  return tool;
}

/** Runs a tool and turns a failure into an answer that names its code. */
export async function runTool(
  tool: Tool,
  hub: Caller<HubApi>,
  params: Record<string, unknown>,
  signal?: AbortSignal,
): Promise<ToolAnswer & { isError: boolean }> {
  try {
    return { ...(await tool.run(hub, params, signal)), isError: false };
  } catch (error) {
    return failureAnswer(error);
  }
}

export function failureAnswer(error: unknown): ToolAnswer & { isError: true } {
  const data = refusalData(error) ?? { code: "failed" };
  const message = errorMessage(error);
  return { text: `${data.code}: ${message}`, structured: { error: { ...data, message } }, isError: true };
}
