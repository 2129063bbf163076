// The entry of dist/mcp-server.cjs. It is a bundle of its own so that no other command pays for loading the SDK.
import { ProtocolError, ProtocolErrorCode, Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { VERSION } from "../install.ts";
import type { Tool, ToolAnswer } from "../tools/tool.ts";

export type ToolRunner = (
  tool: Tool,
  params: Record<string, unknown>,
  signal: AbortSignal,
) => Promise<ToolAnswer & { isError: boolean }>;

/** Serves `tools` on stdio until the client hangs up or `signal` aborts. */
export async function serveTools(tools: readonly Tool[], run: ToolRunner, signal: AbortSignal): Promise<void> {
  const handle = serveStdio(() => createServer(tools, run), {
    onerror: (error) => console.error(`pi-hub mcp: ${error.message}`),
  });
  await new Promise((resolve) => {
    process.stdin.once("end", resolve).once("close", resolve);
    signal.addEventListener("abort", resolve);
  });
  await handle.close();
}

/** The hub validates parameters and names what is wrong with them, so the SDK's plain server is enough. */
function createServer(tools: readonly Tool[], run: ToolRunner): Server {
  const server = new Server({ name: "pi-hub", version: VERSION }, { capabilities: { tools: {} } });
  server.setRequestHandler("tools/list", () => ({
    tools: tools.map(({ name, label, description, parameters, readOnly }) => ({
      name,
      title: label,
      description,
      inputSchema: JSON.parse(JSON.stringify(parameters)),
      annotations: { readOnlyHint: readOnly, openWorldHint: false },
    })),
  }));
  server.setRequestHandler("tools/call", async ({ params }, context) => {
    const tool = tools.find(({ name }) => name === params.name);
    if (!tool) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `Unknown tool ${params.name}`);
    const { text, structured, isError } = await run(tool, params.arguments ?? {}, context.mcpReq.signal);
    return { content: [{ type: "text", text }], structuredContent: structured, isError };
  });
  return server;
}
