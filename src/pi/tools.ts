import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { Type } from "typebox";
import { groupBy } from "../platform/collections.ts";
import { TOOLS } from "../tools/all.ts";
import { outcomeOf, TOOL_GROUPS } from "../tools/tool.ts";
import type { PiSession } from "./session.ts";

type JsonValue = string | number | boolean | null | JsonValue[] | { [key: string]: JsonValue };

/**
 * Call this once the session has started. Pi exits if two extensions register one name while they load; by now we can
 * see the others' names and step aside. Returns the names that our tools got.
 */
export function registerTools(pi: ExtensionAPI, session: () => PiSession): Set<string> {
  const taken = new Set(pi.getAllTools().map(({ name }) => name));
  const nameOf = ({ name }: { name: string }): string => (taken.has(name) ? `hub_${name}` : name);
  for (const tool of TOOLS) {
    pi.registerTool({
      name: nameOf(tool),
      label: tool.label,
      description: tool.description,
      parameters: tool.parameters,
      annotations: { readOnlyHint: tool.readOnly },
      // Pi's edit reads a file and writes it back, which would undo what a refactoring wrote in between.
      executionMode: tool.readOnly ? undefined : "sequential",
      defaultActive: tool.group === undefined,
      async execute(_id, params, signal) {
        const { text, structured, isError } = await outcomeOf(tool.run(session().hub, params, signal));
        const structuredContent = structured as JsonValue;
        return { content: [{ type: "text", text }], details: undefined, structuredContent, isError };
      },
    });
  }
  const groups = groupBy(TOOLS, ({ group }) => group);
  const offered = [...groups.keys()].filter((group) => group !== undefined);
  const loader = nameOf({ name: "load_tools" });
  if (offered.length > 0) {
    pi.registerTool({
      name: loader,
      label: "Load tools",
      description: `Load more tools. ${offered.map((group) => `${group}: ${TOOL_GROUPS[group]}`).join(" ")}`,
      parameters: Type.Object({ group: Type.Enum(offered) }),
      annotations: { readOnlyHint: true },
      async execute(_id, { group }) {
        const names = (groups.get(group) ?? []).map(nameOf);
        pi.setActiveTools([...new Set([...pi.getActiveTools(), ...names])]);
        return { content: [{ type: "text", text: `Now available: ${names.join(", ")}` }], details: undefined };
      },
    });
  }
  return new Set([loader, ...TOOLS.map(nameOf)]);
}
