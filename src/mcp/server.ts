import type { Tool as ListedTool, Server, ServerContext } from "@modelcontextprotocol/server";
import { VERSION } from "../install.ts";
import { logEvent } from "../log/log.ts";
import { validParams } from "../protocol/validate.ts";
import { outcomeOf } from "../tools/tool.ts";
import { withProgress } from "../tools/waiting.ts";
import { listed } from "./listing.ts";
import { sdk } from "./sdk.ts";
import type { Binding, Call, McpTool } from "./tools.ts";

/** Makes the SDK's servers for a set of tools: one for a stdio connection, or one for each HTTP request. */
export function serverFactory<B extends Binding>(
  tools: readonly McpTool<B>[],
  instructions: string,
): (bindingOf: (context: ServerContext) => B) => Server {
  const { Server, ProtocolError, ProtocolErrorCode } = sdk();
  let listing: ListedTool[] | undefined;
  return (bindingOf) => {
    const server = new Server({ name: "pi-hub", version: VERSION }, { capabilities: { tools: {} }, instructions });
    server.setRequestHandler("tools/list", () => {
      listing ??= tools.map(listed);
      logEvent("tools_offered", { tools: tools.map(({ name }) => name) });
      return { tools: listing };
    });
    server.setRequestHandler("tools/call", async ({ params }, context) => {
      const tool = tools.find(({ name }) => name === params.name);
      if (!tool) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `Unknown tool ${params.name}`);
      logEvent("tool_called", { tool: tool.name });
      const run = async () => {
        const call = {
          binding: bindingOf(context),
          signal: context.mcpReq.signal,
          track: tracker(tool.label, context),
        };
        const valid = validParams(tool.parameters, params.arguments ?? {});
        return tool.run({ ...call, params: valid });
      };
      const { text, structured, isError } = await outcomeOf(run());
      return { content: [{ type: "text", text }], structuredContent: structured, isError };
    });
    return server;
  };
}

/** The progress is the time spent, since it must grow and no total is known. */
function tracker(label: string, { mcpReq }: ServerContext): Call<Binding>["track"] {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return (_project, work) => work;
  const report = (message: string, progress: number): void => {
    mcpReq.notify({ method: "notifications/progress", params: { progressToken, progress, message } }).catch(() => {});
  };
  return ({ hub }, work) => withProgress({ label, hub, report }, work);
}
