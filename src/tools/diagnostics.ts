import { Type } from "typebox";
import { CHECK_METHODS } from "../protocol/check-methods.ts";
import { defineTool } from "./tool.ts";

const MAX_TOKENS = 3500;

export const diagnostics = defineTool({
  name: "diagnostics",
  label: "Diagnostics",
  description: "List all current problems (types, lint, format), old ones too. Edits are checked automatically.",
  parameters: Type.Object({
    paths: Type.Optional(Type.Array(Type.String(), { description: "Files or folders; default: the whole project" })),
  }),
  result: CHECK_METHODS.fullCheck.result,
  readOnly: true,
  async run(hub, { paths }, signal) {
    const { text, ...report } = await hub.call("fullCheck", { files: paths, maxTokens: MAX_TOKENS }, signal);
    return { text, structured: report };
  },
});
