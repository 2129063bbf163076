import { NAVIGATION_METHODS } from "../protocol/navigation-methods.ts";
import { forwarding, type Tool } from "./tool.ts";

export const navigate: Tool = {
  name: "navigate",
  label: "Navigate",
  description: "Follow a symbol that a file declares or uses. More exact than grep.",
  readOnly: true,
  ...forwarding(NAVIGATION_METHODS, "navigate"),
};
