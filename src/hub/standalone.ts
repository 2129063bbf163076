import type { MessageConnection } from "vscode-jsonrpc/node";
import { VERSION } from "../install.ts";
import { canonicalPath, isWithin } from "../platform/paths.ts";
import { standaloneRoot } from "../platform/roots.ts";
import { rememberedTrust } from "../platform/trust.ts";
import type { StandaloneOptions } from "../protocol/own-hub.ts";
import { notify } from "../protocol/rpc.ts";
import type { HubHost } from "./host.ts";
import { Hub } from "./hub.ts";

/** The hub with no editor plugged in, serving the one client that started it. */
export function serveStandalone(
  connection: MessageConnection,
  options: StandaloneOptions,
  launchIndex?: HubHost["launchIndex"],
): Hub {
  const root = standaloneRoot(canonicalPath(options.folder));
  const hub = new Hub({
    name: "Pi Hub",
    version: VERSION,
    agentDir: options.agentDir,
    folders: () => [root],
    rootOf: (cwd) => (isWithin(root, cwd) ? root : undefined),
    trustOf: () => (options.trusted ? "granted" : rememberedTrust(root)),
    launchIndex,
    notify: (message) => notify(connection, "notice", { message }),
  });
  hub.accept(connection);
  return hub;
}
