// The entry of dist/language-client.cjs, which is loaded only when a server has to be started.
import { execa } from "execa";
import * as vscode from "vscode";
import {
  CloseAction,
  type DynamicFeature,
  ErrorAction,
  LanguageClient,
  Message,
  type PublishDiagnosticsParams,
  RevealOutputChannelOn,
  type StaticFeature,
  type StreamInfo,
  type TextDocumentItem,
} from "vscode-languageclient/node";
import type { ServerLaunch } from "../../checks/servers/find-server.ts";
import type { Recipe } from "../../checks/servers/recipes.ts";
import { endProcessTree, OWN_PROCESS_GROUP } from "../../platform/processes.ts";
import { watchProcessGroup } from "../../platform/watchdog.ts";

/**
 * A server's commands have one name in every root, and the editor refuses a name twice. Code lenses only run commands.
 * Nor should a server that the user never asked for change the files that they save.
 */
const UNWANTED_FEATURES = ["workspace/executeCommand", "textDocument/codeLens", "textDocument/willSaveWaitUntil"];

class GuestClient extends LanguageClient {
  override registerFeature(feature: StaticFeature | DynamicFeature<unknown>): void {
    const isUnwanted = "registrationType" in feature && UNWANTED_FEATURES.includes(feature.registrationType.method);
    if (!isUnwanted) super.registerFeature(feature);
  }
}

export interface RunningServer {
  /** Rejects if the server does not start. */
  started: Promise<void>;
  ended: Promise<unknown>;
  reportedAt(uri: vscode.Uri): number | undefined;
  stop(): Promise<void>;
}

export function startServer(
  recipe: Recipe,
  launch: ServerLaunch,
  root: vscode.Uri,
  output: vscode.LogOutputChannel,
): RunningServer {
  const { command, args, argv0, env } = launch;
  const server = execa(command, args, {
    ...OWN_PROCESS_GROUP,
    // On Windows it would replace the name of the shell that runs a batch file.
    argv0: /\.(cmd|bat)$/i.test(command) ? undefined : argv0,
    env,
    extendEnv: false,
    cwd: root.fsPath,
    buffer: false,
    reject: false,
    stderr: "ignore",
  });
  watchProcessGroup(server.pid, server);
  const names = recipe.files.map((name) => (name.startsWith(".") ? `*${name}` : name));
  const reports = new Map<string, number>();
  const versions = new Map<string, number>();
  const baseUri = root.toString();
  const client = new GuestClient(
    `piHub.${recipe.languageIds[0]}`,
    `Pi Hub: ${recipe.language}`,
    async (): Promise<StreamInfo> => ({ reader: server.stdout, writer: server.stdin }),
    {
      documentSelector: [
        ...recipe.languageIds.map((language) => ({ scheme: "file", language, pattern: { baseUri, pattern: "**" } })),
        { scheme: "file", language: "plaintext", pattern: { baseUri, pattern: `**/{${names.join(",")}}` } },
      ],
      workspaceFolder: { uri: root, name: recipe.language, index: 0 },
      outputChannel: output,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => ({ action: CloseAction.DoNotRestart, handled: true }),
      },
      connectionOptions: {
        messageStrategy: {
          handleMessage: (message, next) => (isOutdated(message, versions) ? undefined : next(message)),
        },
      },
      middleware: {
        handleDiagnostics(uri, diagnostics, next) {
          reports.set(uri.toString(), performance.now());
          next(uri, diagnostics);
        },
        async provideDiagnostics(document, resultId, token, next) {
          const report = await next(document, resultId, token);
          // A cancelled request may be answered with an empty list, which would pass for a clean file.
          if (token.isCancellationRequested) throw new vscode.CancellationError();
          const uri = document instanceof vscode.Uri ? document : document.uri;
          if (report?.kind === "full") reports.set(uri.toString(), performance.now());
          return report;
        },
        // A project's own settings could name a program for the server to run.
        workspace: { configuration: ({ items }) => items.map(() => ({})) },
        sendNotification(type, next, params) {
          const { textDocument } = (params ?? {}) as { textDocument?: Partial<TextDocumentItem> };
          if (textDocument?.uri && textDocument.version) versions.set(textDocument.uri, textDocument.version);
          // Without an extension for it, the editor takes the language for plain text.
          if (textDocument?.languageId === "plaintext") textDocument.languageId = recipe.languageIds[0];
          return next(type, params);
        },
      },
    },
  );
  return {
    started: client.start(),
    ended: server,
    reportedAt: (uri) => (client.isRunning() ? reports.get(uri.toString()) : undefined),
    async stop() {
      await client.dispose(1000).catch(() => {});
      if (server.pid !== undefined && server.exitCode === null) endProcessTree(server.pid);
    },
  };
}

/** Whether these are diagnostics of a text that has changed since. The library ignores their version. */
function isOutdated(message: Message, versions: Map<string, number>): boolean {
  if (!Message.isNotification(message) || message.method !== "textDocument/publishDiagnostics") return false;
  const { uri, version } = (message.params ?? {}) as Partial<PublishDiagnosticsParams>;
  // Servers spell a URI in their own way, as with a capital drive letter.
  return !!uri && !!version && version < (versions.get(vscode.Uri.parse(uri).toString()) ?? 0);
}
