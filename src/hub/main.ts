// The entry of dist/hub.cjs, the child that a client starts when no window has its folder open.
import { sampleMemory } from "../log/memory.ts";
import { connectToParent } from "../protocol/child.ts";
import type { Hub } from "./hub.ts";
import { serveStandalone } from "./standalone.ts";

const hub: Hub = serveStandalone(
  connectToParent(() => hub.dispose()),
  JSON.parse(process.argv[2] ?? ""),
);
sampleMemory("hub", () => ({ parentPid: process.ppid, project: hub.host.folders()[0] }));
