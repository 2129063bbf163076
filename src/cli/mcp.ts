import { once } from "node:events";
import { sampleMemory } from "../log/memory.ts";
import { ProjectLink } from "../mcp/project-link.ts";
import { canonicalPath } from "../platform/paths.ts";
import { takeEnvironmentTrust } from "../platform/trust.ts";
import { atMost, type Command, EXIT, type Invocation, UsageError, wholeNumber } from "./command.ts";
import { launchHubInProcess } from "./in-process-hub.ts";

const MAX_PORT = 65_535;

export const mcp: Command = {
  name: "mcp",
  usage: "[folder] [--http [--port N]]",
  summary: "Serve every tool over MCP: this folder's on stdio, or with --http those of any number of projects.",
  options: { http: { type: "boolean" }, port: { type: "string" } },
  async run(invocation) {
    const { positionals, values } = invocation;
    const port = wholeNumber(invocation, "port", 0);
    if (port !== undefined && !values.http) throw new UsageError("--port needs --http");
    if (port !== undefined && port > MAX_PORT) throw new UsageError(`--port takes a number up to ${MAX_PORT}`);
    const [folder = "."] = atMost(1, positionals);
    try {
      process.chdir(folder);
    } catch {
      throw new UsageError(`"${folder}" is no folder`);
    }
    sampleMemory("mcp", () => ({ project: process.cwd() }));
    await (values.http ? overHttp(invocation, port) : overStdio(invocation));
    return EXIT.ok;
  },
};

async function overStdio({ values, signal }: Invocation): Promise<void> {
  const link = new ProjectLink({ cwd: process.cwd(), trusted: values.trust === true, launchHub: launchHubInProcess });
  try {
    await (await import("../mcp/stdio.ts")).serveOverStdio(link, signal);
  } finally {
    await link.close();
  }
}

async function overHttp({ values, json, signal }: Invocation, port: number | undefined): Promise<void> {
  const folder = canonicalPath(process.cwd());
  const trusted = takeEnvironmentTrust(folder) || values.trust === true;
  const { serveOverHttp } = await import("../mcp/http/server.ts");
  const { url, tokenFile, close } = await serveOverHttp({ folder, trusted, port });
  console.log(json ? JSON.stringify({ url, tokenFile }) : `Serving MCP at ${url}\nThe bearer token is in ${tokenFile}`);
  if (!signal.aborted) await once(signal, "abort");
  await close();
}
