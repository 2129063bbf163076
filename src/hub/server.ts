import { once } from "node:events";
import { createServer, type IncomingMessage, STATUS_CODES } from "node:http";
import type { AddressInfo } from "node:net";
import type { MessageConnection } from "vscode-jsonrpc/node";
import { WebSocketServer } from "ws";
import { isToken, newToken } from "../platform/tokens.ts";
import { hasTooManyValues, MAX_FRAME_BYTES } from "../protocol/frame-limits.ts";
import { TOKEN_HEADER } from "../protocol/ide.ts";
import { socketConnection } from "../protocol/socket.ts";

export interface Server {
  port: number;
  token: string;
  close(): void;
}

/** Listens on a free loopback port and hands over each connection that shows the token. */
export async function startServer(accept: (connection: MessageConnection) => void): Promise<Server> {
  const token = newToken();
  // One message to a turn of the event loop, so that a flood waits in the kernel's buffers and not in ours.
  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_FRAME_BYTES, allowSynchronousEvents: false });
  const server = createServer((request, response) => {
    response.writeHead(refusalStatus(request, token) ?? 426, { connection: "close" }).end();
  });
  server.on("upgrade", (request, socket, head) => {
    const status = refusalStatus(request, token);
    if (status === undefined) {
      sockets.handleUpgrade(request, socket, head, (webSocket) =>
        accept(socketConnection(webSocket, hasTooManyValues)),
      );
      return;
    }
    socket.on("error", () => {});
    socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`, () => socket.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    port: (server.address() as AddressInfo).port,
    token,
    close() {
      for (const socket of sockets.clients) socket.terminate();
      server.close();
      server.closeAllConnections();
    },
  };
}

function refusalStatus({ headers }: IncomingMessage, token: string): number | undefined {
  // Browsers always send an origin, and no other client has a reason to.
  if (headers.origin !== undefined || headers["sec-websocket-origin"] !== undefined) return 403;
  return isToken(String(headers[TOKEN_HEADER] ?? ""), token) ? undefined : 401;
}
