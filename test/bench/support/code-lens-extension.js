// A Pi extension that has the code-lens daemon check each edit, with its prettier, linter and LSP checks on.
import { pathToFileURL } from "node:url";

export default async function codeLens(pi) {
  const { ensureDaemon, getSocketPath, sendRequest, stopDaemon } = await import(
    pathToFileURL(process.env.CODE_LENS_CLIENT).href
  );
  pi.on("session_start", (_event, { cwd }) => ensureDaemon(cwd));
  pi.on("session_shutdown", (_event, { cwd }) => stopDaemon(cwd));
  pi.on("tool_result", async ({ toolName, input, content }, { cwd }) => {
    if (toolName !== "edit") return undefined;
    const params = { files: [input.path], config: { prettier: true, linters: true, lsp: true } };
    const result = await sendRequest(getSocketPath(cwd), { jsonrpc: "2.0", id: 1, method: "fullCheck", params });
    return { content: [...content, ...result.content] };
  });
}
