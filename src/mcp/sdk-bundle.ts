// The entry of dist/mcp-sdk.cjs. The SDK is a bundle of its own, so that no other command pays for loading it.
export { toNodeHandler } from "@modelcontextprotocol/node";
export {
  CLIENT_INFO_META_KEY,
  createMcpHandler,
  isLegacyRequest,
  localhostAllowedHostnames,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  validateHostHeader,
} from "@modelcontextprotocol/server";
export { serveStdio } from "@modelcontextprotocol/server/stdio";
