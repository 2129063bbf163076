import pLimit from "p-limit";
import type { MessageConnection } from "vscode-jsonrpc/node";
import { caller, notify, serve } from "../protocol/rpc.ts";
import type { ChildApi, Configuration, ParentApi } from "./api.ts";
import { childHandlers } from "./handlers.ts";
import { LiveIndex, type LiveIndexHost } from "./live-index.ts";

const CHANGE_INTERVAL_MS = 200;

export interface ServeOptions {
  /** It will probably end after one answer, so it watches the disk only if it is asked again. */
  isBrief?: boolean;
  onOpen?(index: LiveIndex): void;
}

/** Holds one root's index for the hub at the other end of `connection`. It gives what saves and closes the index. */
export function serveIndex(
  connection: MessageConnection,
  { isBrief = false, onOpen }: ServeOptions = {},
): () => Promise<void> {
  let index: LiveIndex | undefined;
  connection.onNotification("configure", (configuration: Configuration) => {
    if (index) return index.configure(configuration.settings);
    index = new LiveIndex(configuration.root, configuration.settings, {
      ...hostFor(connection, configuration),
      isBrief,
    });
    serve<ChildApi>(connection, childHandlers(index));
    onOpen?.(index);
  });
  connection.listen();
  return async () => index?.close().catch(() => {});
}

function hostFor(connection: MessageConnection, { careful, suspects }: Configuration): Omit<LiveIndexHost, "isBrief"> {
  const parent = caller<ParentApi>(connection);
  const oneAtATime = pLimit(1);
  let isChangeDue = false;
  return {
    notify: (message) => notify(connection, "notice", { message }),
    changed() {
      if (isChangeDue) return;
      isChangeDue = true;
      setTimeout(() => {
        isChangeDue = false;
        notify(connection, "changed", {});
      }, CHANGE_INTERVAL_MS);
    },
    supervise(task, run) {
      if (suspects.includes(task.path)) return run({ ...task, parserFault: "the parser crashed the index" });
      if (!careful) return run(task);
      return oneAtATime(async () => {
        const announce = (path?: string): Promise<unknown> => parent.call("parsing", { path }).catch(() => {});
        await announce(task.path);
        return run(task).finally(announce);
      });
    },
  };
}
