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

/** The schemas and the work of a tool that is just one of the hub's methods. */
export function forwarding<M extends keyof HubApi>(
  methods: Record<M, { params: TObject; result: TObject }>,
  method: M,
): Pick<Tool, "parameters" | "result" | "run"> {
  return {
    parameters: methods[method].params,
    result: methods[method].result,
    async run(hub, params, signal) {
      const answer = await hub.call(method, params as HubApi[M]["params"], signal);
      const { text, ...structured } = answer as { text: string };
      return { text, structured };
    },
  };
}

/** Turns a tool's failure into an answer that names its code. */
export function outcomeOf(running: Promise<ToolAnswer>): Promise<ToolAnswer & { isError: boolean }> {
  return running.then((answer) => ({ isError: false, ...answer }), failureAnswer);
}

export function failureAnswer(error: unknown): ToolAnswer & { isError: true } {
  const data = refusalData(error) ?? { code: "failed" };
  const message = errorMessage(error);
  return { text: `${data.code}: ${message}`, structured: { error: { ...data, message } }, isError: true };
}
