import type { RequestId, Server, ServerContext } from "@modelcontextprotocol/server";
import { type Static, Type } from "typebox";
import { Check } from "typebox/value";
import { errorMessage } from "../../platform/text.ts";
import { sdk } from "../sdk.ts";
import { serverFactory } from "../server.ts";
import { PROJECT_TOOLS } from "../tools.ts";
import { HttpBinding, type Shared } from "./binding.ts";
import { ClientInfo } from "./journal.ts";
import { PROJECT_HEADERS, projectFolder, projectHeader } from "./project-name.ts";
import { SESSION_TOOLS } from "./session-tools.ts";
import type { Session } from "./sessions.ts";

const SESSION_HEADER = "mcp-session-id";
const INSTRUCTIONS = `This server has many projects. Unless the header ${PROJECT_HEADERS[0]} names yours, call activate_project with its absolute path first. Other paths are relative to it.`;

type Initialize = Static<typeof Initialize>;
const Initialize = Type.Object({
  id: Type.Union([Type.String(), Type.Number()]),
  method: Type.Literal("initialize"),
  params: Type.Object({
    protocolVersion: Type.String(),
    capabilities: Type.Object({}),
    clientInfo: ClientInfo,
    project: Type.Optional(Type.Unknown()),
  }),
});

const Success = Type.Object({ result: Type.Unknown() });

const Call = Type.Object({
  id: Type.Unknown(),
  method: Type.Literal("tools/call"),
  params: Type.Object({ _meta: Type.Optional(Type.Object({ progressToken: Type.Optional(Type.Unknown()) })) }),
});

/**
 * The MCP endpoint. The SDK answers every request on its own, in any revision of the protocol. Sessions are kept here
 * and not in its transport, so that one needs no more than its journal entry to outlast a restart.
 */
export class Endpoint {
  readonly #shared: Shared;
  readonly #create = serverFactory([...SESSION_TOOLS, ...PROJECT_TOOLS], INSTRUCTIONS);
  readonly #handler = sdk().createMcpHandler(({ requestInfo }) => this.#serverFor(requestInfo));
  readonly #sessionOf = new WeakMap<Request, Session>();
  /** The calls in flight. In a session, their cancellation arrives as another request. */
  readonly #running = new Map<string, Server>();

  constructor(shared: Shared) {
    this.#shared = shared;
  }

  async fetch(request: Request): Promise<Response> {
    const parsedBody: unknown = request.method === "POST" ? await request.json().catch(() => undefined) : null;
    if (parsedBody === undefined) return failure(400, -32700, "Parse error: the body is not JSON");
    const id = request.headers.get(SESSION_HEADER);
    // The current revision has no sessions.
    if (await sdk().isLegacyRequest(request, parsedBody)) {
      if (Check(Initialize, parsedBody)) return this.#initialize(request, parsedBody);
      const session = id === null ? undefined : this.#shared.sessions.find(id);
      if (id !== null && !session) return failure(404, -32001, "Session not found. Initialize a new one.");
      if (session) this.#sessionOf.set(request, session);
      if (session && request.method === "DELETE") return this.#shared.sessions.end(session).then(() => new Response());
      if (Check(Call, parsedBody) && parsedBody.params._meta?.progressToken === undefined) {
        return this.#answerInOnePiece(request, parsedBody);
      }
    }
    return this.#handler.fetch(request, { parsedBody });
  }

  close(): Promise<void> {
    return this.#handler.close();
  }

  async #initialize(request: Request, message: Initialize): Promise<Response> {
    const written = projectHeader((name) => request.headers.get(name)) ?? message.params.project ?? undefined;
    let project: string | undefined;
    try {
      project = written === undefined ? undefined : await projectFolder(written);
    } catch (error) {
      return failure(200, sdk().ProtocolErrorCode.InvalidParams, errorMessage(error), message.id);
    }
    const response = await this.#answerInOnePiece(request, message);
    if (
      !Check(
        Success,
        await response
          .clone()
          .json()
          .catch(() => undefined),
      )
    )
      return response;
    response.headers.set(SESSION_HEADER, await this.#shared.sessions.open(project, message.params.clientInfo));
    if (project) void this.#shared.projects.warmUp(project);
    return response;
  }

  /** In the session-based revisions the SDK's handler always streams, which costs both ends more than plain JSON. */
  async #answerInOnePiece(request: Request, parsedBody: unknown): Promise<Response> {
    const transport = new (sdk().WebStandardStreamableHTTPServerTransport)({ enableJsonResponse: true });
    const cancelled = new Promise<Response>((resolve) => {
      transport.onclose = () => resolve(new Response(null, { status: 202 }));
    });
    const server = this.#serverFor(request);
    await server.connect(transport);
    request.signal.addEventListener("abort", () => void server.close());
    try {
      return await Promise.race([transport.handleRequest(request, { parsedBody }), cancelled]);
    } finally {
      void server.close();
    }
  }

  #serverFor(request: Request | undefined): Server {
    const session = request && this.#sessionOf.get(request);
    const keyOf = (id: RequestId | undefined): string => JSON.stringify([session?.id, id]);
    const keys: string[] = [];
    const server = this.#create((context) => {
      if (session) {
        keys.push(keyOf(context.mcpReq.id));
        this.#running.set(keyOf(context.mcpReq.id), server);
        // A batch has many calls on one server.
        server.onclose = () => {
          for (const key of keys) if (this.#running.get(key) === server) this.#running.delete(key);
        };
      }
      const header = request && projectHeader((name) => request.headers.get(name));
      return new HttpBinding(this.#shared, session ?? { client: clientOf(context) }, header);
    });
    if (session) {
      server.setNotificationHandler("notifications/cancelled", ({ params }) =>
        this.#running.get(keyOf(params.requestId))?.close(),
      );
    }
    return server;
  }
}

function clientOf({ mcpReq }: ServerContext): ClientInfo | undefined {
  const meta: Record<string, unknown> = { ...mcpReq._meta, ...mcpReq.envelope };
  const client = meta[sdk().CLIENT_INFO_META_KEY];
  return Check(ClientInfo, client) ? { name: client.name, version: client.version } : undefined;
}

function failure(status: number, code: number, message: string, id: RequestId | null = null): Response {
  return Response.json({ jsonrpc: "2.0", id, error: { code, message } }, { status });
}
