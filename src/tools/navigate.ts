import { NAVIGATION_METHODS, NavigateParams } from "../protocol/navigation-methods.ts";
import { defineTool } from "./tool.ts";

export const navigate = defineTool({
  name: "navigate",
  label: "Navigate",
  description: "Follow a symbol that a file declares or uses. More exact than grep.",
  parameters: NavigateParams,
  result: NAVIGATION_METHODS.navigate.result,
  readOnly: true,
  async run(hub, params, signal) {
    const { text, ...structured } = await hub.call("navigate", params, signal);
    return { text, structured };
  },
});
