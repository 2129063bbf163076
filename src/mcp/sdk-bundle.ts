// The entry of dist/mcp-sdk.code.cjs. The SDK is a bundle of its own, so that no other command pays for loading it.
export {
  CLIENT_INFO_META_KEY,
  createMcpHandler,
  isLegacyRequest,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
export { serveStdio } from "@modelcontextprotocol/server/stdio";

/** It brings in Node's `fetch` and HTTP/2, which a stdio server need not wait for. */
export const loadNodeAdapter = (): Promise<typeof import("@modelcontextprotocol/node")> =>
  import("@modelcontextprotocol/node");
