import { serveStandalone } from "../hub/standalone.ts";
import type { Child } from "../protocol/child.ts";
import { startInProcess } from "../protocol/in-process.ts";
import type { LaunchedHub, StandaloneOptions } from "../protocol/own-hub.ts";
import { serveIndex } from "../source/serve.ts";

/** The command line has no host to protect, so it saves the start of a process and runs its own hub itself. */
export function launchHubInProcess(options: StandaloneOptions, launchIndex?: () => Child): LaunchedHub {
  return startInProcess((connection) => {
    const hub = serveStandalone(connection, options, launchIndex);
    return () => hub.dispose();
  });
}

/** A command that ends with its answer holds the index too. A server leaves it in a child that it can start again. */
export function launchHubWithIndex(options: StandaloneOptions): LaunchedHub {
  return launchHubInProcess(options, () => startInProcess((connection) => serveIndex(connection, { isBrief: true })));
}
