import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { agentDir } from "../../platform/state.ts";
import { errorMessage } from "../../platform/text.ts";
import { isToken } from "../../platform/tokens.ts";
import type { Settings } from "../../settings/schema.ts";
import { SettingsStore } from "../../settings/store.ts";
import { sdk } from "../sdk.ts";
import { Endpoint } from "./endpoint.ts";
import { projectFolder, projectHeader } from "./project-name.ts";
import { Projects } from "./projects.ts";
import { Sessions } from "./sessions.ts";
import { keptToken } from "./token.ts";

const PATH = "/mcp";
const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d{1,5})?$/i;

export interface HttpOptions {
  /** The canonical folder that the server started in. */
  folder: string;
  /** A person allowed that folder's tools to run. It says nothing of any other, not even one below it. */
  trusted: boolean;
  port?: number;
}

export interface HttpServer {
  url: string;
  tokenFile: string;
  close(): Promise<void>;
}

/** Serves any number of projects on loopback, to clients that show the token. */
export async function serveOverHttp({ folder, trusted, port }: HttpOptions): Promise<HttpServer> {
  const complain = (problem: unknown): void => console.error(`pi-hub mcp: ${errorMessage(problem)}`);
  const store = new SettingsStore({ agentDir: agentDir() }, complain);
  const settings = (): Settings["mcp"] => store.current.mcp;
  const { token, file } = await keptToken();
  const sessions = new Sessions(settings);
  const projects = new Projects(settings, trusted ? folder : undefined);
  let endpoint: Endpoint | undefined;
  let adapter: typeof import("@modelcontextprotocol/node") | undefined;
  // The SDK is loaded for the first request, while the hub of that request's project starts.
  const answer = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    const project = endpoint ? undefined : projectHeader((name) => request.headers[name]);
    if (project)
      await projectFolder(project).then(
        (folder) => projects.warmUp(folder),
        () => {},
      );
    endpoint ??= new Endpoint({ sessions, projects, settings, defaultProject: folder });
    adapter ??= await sdk().loadNodeAdapter();
    await adapter.toNodeHandler(endpoint, { onerror: complain })(request, response);
  };

  const server = createServer((request, response) => {
    const refused = refusalOf(request, token);
    if (!refused) return void answer(request, response).catch(complain);
    const { status, message } = refused;
    const challenge = status === 401 && { "www-authenticate": "Bearer" };
    response.writeHead(status, { "content-type": "application/json", connection: "close", ...challenge });
    response.end(JSON.stringify({ jsonrpc: "2.0", id: null, error: { code: -32000, message } }));
  });
  const wanted = port ?? settings().port;
  await once(server.listen(wanted, "127.0.0.1"), "listening").catch((error) => {
    throw error.code === "EADDRINUSE" ? new Error(`Port ${wanted} is in use. Choose another with --port.`) : error;
  });
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${PATH}`,
    tokenFile: file,
    async close() {
      server.close();
      server.closeAllConnections();
      sessions.dispose();
      await endpoint?.close();
      await projects.dispose();
    },
  };
}

function refusalOf(
  { headers, url = "" }: IncomingMessage,
  token: string,
): { status: number; message: string } | undefined {
  if (!LOOPBACK_HOST.test(headers.host ?? "") || !URL.canParse(`http://${headers.host}`)) {
    return { status: 403, message: "The Host header must name this machine." };
  }
  // We serve no page, so any other origin is somebody else's, even one on this machine.
  if (headers.origin !== undefined && headers.origin !== `http://${headers.host}`) {
    return { status: 403, message: "Web pages may not call this server." };
  }
  if (!isToken(/^Bearer +(.*)$/i.exec(headers.authorization ?? "")?.[1] ?? "", token)) {
    return { status: 401, message: "Send the content of the server's token file as Authorization: Bearer <token>." };
  }
  return url.replace(/\/?(\?.*)?$/, "") === PATH ? undefined : { status: 404, message: `The endpoint is ${PATH}.` };
}
