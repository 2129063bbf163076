import type { Tool as ListedTool } from "@modelcontextprotocol/server";
import type { TObject } from "typebox";
import type { Tool } from "../tools/tool.ts";

const FAILURE = {
  type: "object",
  properties: { code: { type: "string" }, message: { type: "string" }, retry_after_ms: { type: "number" } },
  required: ["code", "message"],
};
const UNBOUND = { type: "object", properties: { bound: { type: "boolean" } } };

/** A tool as `tools/list` gives it. */
export function listed(tool: Omit<Tool, "run">): ListedTool {
  const { name, label, description, parameters, result, readOnly } = tool;
  return {
    name,
    title: label,
    description,
    inputSchema: JSON.parse(JSON.stringify(parameters)),
    outputSchema: JSON.parse(JSON.stringify(outputSchema(result))),
    annotations: { readOnlyHint: readOnly, destructiveHint: !readOnly, openWorldHint: false },
  };
}

/** Some clients check a refusal against the schema too, so it admits either the result or an `error`. */
function outputSchema(result: TObject | undefined): object {
  const { text: _, ...properties } = result?.properties ?? {};
  const required = (result?.required ?? []).filter((key) => key !== "text");
  return {
    type: "object",
    properties: { ...properties, error: FAILURE, project_binding: UNBOUND },
    anyOf: [{ required }, { required: ["error"] }],
  };
}
