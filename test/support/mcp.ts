import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { distFile } from "../../src/install.ts";

/** An MCP client of a server that it starts in `cwd`: `pi-hub mcp`, unless another command is given. */
export async function startMcp(
  cwd: string,
  env = process.env,
  command = [process.execPath, distFile("cli.cjs"), "mcp"],
) {
  const client = new Client({ name: "test", version: "1" });
  const transport = new StdioClientTransport({
    command: command[0],
    args: command.slice(1),
    cwd,
    env,
    stderr: "ignore",
  });
  await client.connect(transport);
  return {
    client,
    pid: transport.pid,
    close: () => client.close(),
    /** Calls a tool, and again for as long as the index is not ready. */
    async call(name: string, params: object = {}) {
      for (;;) {
        const { content, structuredContent, isError } = await client.callTool({ name, arguments: params });
        if (structuredContent?.error?.code !== "index_not_ready") {
          return { text: content[0].text, data: structuredContent, isError };
        }
      }
    },
  };
}
