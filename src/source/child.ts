// The entry of dist/source-child.cjs, the process that holds one root's index.
import pLimit from "p-limit";
import { sampleMemory } from "../log/memory.ts";
import { connectToParent } from "../protocol/child.ts";
import { caller, serve } from "../protocol/rpc.ts";
import type { ChildApi, Configuration, ParentApi } from "./api.ts";
import { childHandlers } from "./handlers.ts";
import { LiveIndex, type LiveIndexHost } from "./live-index.ts";

const CHANGE_INTERVAL_MS = 200;

let index: LiveIndex | undefined;
const connection = connectToParent(() => index?.close().catch(() => {}));

connection.onNotification("configure", (configuration: Configuration) => {
  if (index) return index.configure(configuration.settings);
  index = new LiveIndex(configuration.root, configuration.settings, hostFor(configuration));
  serve<ChildApi>(connection, childHandlers(index));
  const { root, catalog, builder } = index;
  sampleMemory("index", () => ({
    parentPid: process.ppid,
    project: root,
    indexBytes: catalog.bytes,
    workerHeapBytes: builder.threadMemory.map(({ heapBytes }) => heapBytes),
    parserBytes: builder.threadMemory.reduce((sum, { parserBytes }) => sum + parserBytes, 0),
  }));
});
connection.listen();

function tellParent(method: string, params: object): void {
  // A parent that has gone needs no telling.
  if (process.connected) connection.sendNotification(method, params).catch(() => {});
}

function hostFor({ careful, suspects }: Configuration): LiveIndexHost {
  const parent = caller<ParentApi>(connection);
  const oneAtATime = pLimit(1);
  let isChangeDue = false;
  return {
    notify: (message) => tellParent("notice", { message }),
    changed() {
      if (isChangeDue) return;
      isChangeDue = true;
      setTimeout(() => {
        isChangeDue = false;
        tellParent("changed", {});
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
