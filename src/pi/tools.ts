import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { TOOLS } from "../tools/all.ts";
import { runTool } from "../tools/tool.ts";
import type { PiSession } from "./session.ts";

type JsonValue = string | number | boolean | null | JsonValue[] | { [key: string]: JsonValue };

/**
 * Call this once the session has started. Pi exits if two extensions register one name while they load; by now we can
 * see the others' names and step aside.
 */
export function registerTools(pi: ExtensionAPI, session: () => PiSession): void {
  const taken = new Set(pi.getAllTools().map(({ name }) => name));
  for (const tool of TOOLS) {
    pi.registerTool({
      name: taken.has(tool.name) ? `hub_${tool.name}` : tool.name,
      label: tool.label,
      description: tool.description,
      parameters: tool.parameters,
      annotations: { readOnlyHint: tool.readOnly },
      async execute(_id, params, signal) {
        const { text, structured, isError } = await runTool(tool, session().hub, params, signal);
        const structuredContent = structured as JsonValue;
        return { content: [{ type: "text", text }], details: undefined, structuredContent, isError };
      },
    });
  }
}
