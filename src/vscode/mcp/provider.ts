import * as vscode from "vscode";
import { distFile, VERSION } from "../../install.ts";
import { errorMessage } from "../../platform/text.ts";
import { WINDOW_VARIABLE } from "../../protocol/lockfile.ts";
import { outputChannel } from "../messages.ts";

/** The editor's MCP API, which came after the oldest version that we support. */
interface McpApi {
  McpStdioServerDefinition?: new (
    label: string,
    command: string,
    args: string[],
    env: Record<string, string>,
    version: string,
  ) => object;
  lm?: {
    registerMcpServerDefinitionProvider?(
      id: string,
      provider: { onDidChangeMcpServerDefinitions: vscode.Event<unknown>; provideMcpServerDefinitions(): object[] },
    ): vscode.Disposable;
  };
}

/** Offers the editor's own agents one server for each workspace folder, if it has the API. */
export function offerToEditorAgents(window: string): vscode.Disposable {
  try {
    return registerProvider(window);
  } catch (error) {
    // An editor in which the API is only a proposal has the function, and throws when it is called.
    outputChannel().info(`This editor's agents are not offered the tools: ${errorMessage(error)}`);
    return vscode.Disposable.from();
  }
}

function registerProvider(window: string): vscode.Disposable {
  const { lm, McpStdioServerDefinition } = vscode as McpApi;
  if (!lm?.registerMcpServerDefinitionProvider || !McpStdioServerDefinition) return vscode.Disposable.from();
  return lm.registerMcpServerDefinitionProvider("piHub.mcp", {
    onDidChangeMcpServerDefinitions: vscode.workspace.onDidChangeWorkspaceFolders,
    provideMcpServerDefinitions() {
      const folders = (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === "file");
      const env = { ELECTRON_RUN_AS_NODE: "1", [WINDOW_VARIABLE]: window };
      return folders.map(({ name, uri }) => {
        // The editor tells servers apart by their labels.
        const isAmbiguous = folders.some((other) => other.name === name && other.uri !== uri);
        const label = folders.length > 1 ? `Pi Hub (${isAmbiguous ? uri.fsPath : name})` : "Pi Hub";
        const args = [distFile("cli.cjs"), "mcp", uri.fsPath];
        return new McpStdioServerDefinition(label, process.execPath, args, env, VERSION);
      });
    },
  });
}
