import { Type } from "typebox";
import { SESSION_METHODS } from "../protocol/session-methods.ts";
import { TOOLS } from "../tools/all.ts";
import type { Tool, ToolAnswer } from "../tools/tool.ts";
import type { ProjectAccess } from "./project-link.ts";

/** Decides which project a call may touch. */
export interface Binding {
  /** Runs `work` on that project, or throws a refusal. */
  use(purpose: "read" | "change", work: (project: ProjectAccess) => Promise<ToolAnswer>): Promise<ToolAnswer>;
}

export interface Call<B extends Binding> {
  binding: B;
  params: Record<string, unknown>;
  signal: AbortSignal;
  /** Reports on `work` to a client that asked for progress. */
  track<T>(project: ProjectAccess, work: Promise<T>): Promise<T>;
}

export interface McpTool<B extends Binding = Binding> extends Omit<Tool, "run"> {
  run(call: Call<B>): Promise<ToolAnswer>;
}

/** Pi has no need of it, as it gets the selection with each prompt. */
const currentSelection: McpTool = {
  name: "current_selection",
  label: "Current selection",
  description: "The file, range and text that the user has selected in the editor now.",
  parameters: Type.Object({}),
  result: SESSION_METHODS["session/selection"].result,
  readOnly: true,
  run: ({ binding, signal }) =>
    binding.use("read", async ({ hub, toldSelection }) => {
      // The first answer of a hub shows that the search for a window is over.
      await hub.call("session/describe", {}, signal);
      const { text, ...structured } = await hub.call("session/selection", { told: toldSelection() }, signal);
      return { text, structured };
    }),
};

export const PROJECT_TOOLS: McpTool[] = [...TOOLS.map(served), currentSelection];

function served(tool: Tool): McpTool {
  return {
    ...tool,
    run: ({ binding, params, signal, track }) =>
      binding.use(tool.readOnly ? "read" : "change", (project) =>
        track(project, tool.run(project.hub, params, signal)),
      ),
  };
}
