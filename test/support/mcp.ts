import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { distFile } from "../../src/install.ts";

/** Client options for the current revision of the protocol. Without them, a client speaks the session-based one. */
export const CURRENT_REVISION = { versionNegotiation: { mode: { pin: "2026-07-28" } } };

/** An MCP client of a server that it starts in `cwd`: `pi-hub mcp`, unless another command is given. */
export async function startMcp(
  cwd: string,
  env = process.env,
  command = [process.execPath, distFile("cli.cjs"), "mcp"],
  options = {},
) {
  const transport = new StdioClientTransport({
    command: command[0],
    args: command.slice(1),
    cwd,
    env,
    stderr: "ignore",
  });
  return { ...(await connect(transport, options)), pid: transport.pid };
}

/** `pi-hub mcp --http`, started in `cwd`. */
export async function startHttpMcp(cwd: string, { port = 0, args = [], env = process.env } = {}) {
  const command = [distFile("cli.cjs"), "mcp", "--http", "--json", "--port", String(port), ...args];
  const child = spawn(process.execPath, command, { cwd, env, stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit");
  const [line] = await once(createInterface(child.stdout), "line");
  const announced = JSON.parse(line);
  if (announced.error) throw new Error(announced.error.message);
  const authorization = `Bearer ${readFileSync(announced.tokenFile, "utf8")}`;
  return {
    ...announced,
    announced,
    authorization,
    pid: child.pid,
    port: Number(new URL(announced.url).port),
    async connect(headers = {}, options = {}) {
      const requestInit = { headers: { authorization, ...headers } };
      const transport = new StreamableHTTPClientTransport(new URL(announced.url), { requestInit });
      return { ...(await connect(transport, options)), transport };
    },
    /** Resolves with the exit code. */
    async close(signal: NodeJS.Signals = "SIGTERM") {
      child.kill(signal);
      return (await exited)[0];
    },
  };
}

async function connect(transport, options) {
  const client = new Client({ name: "test", version: "1" }, options);
  await client.connect(transport);
  return {
    client,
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
