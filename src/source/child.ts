// The entry of dist/source-child.cjs, the process that holds one root's index.
import { sampleMemory } from "../log/memory.ts";
import { connectToParent } from "../protocol/child.ts";
import { serveIndex } from "./serve.ts";

const close: () => Promise<void> = serveIndex(
  connectToParent(() => close()),
  {
    onOpen({ root, catalog, builder }) {
      sampleMemory("index", () => ({
        parentPid: process.ppid,
        project: root,
        indexBytes: catalog.bytes,
        workerHeapBytes: builder.threadMemory.map(({ heapBytes }) => heapBytes),
        parserBytes: builder.threadMemory.reduce((sum, { parserBytes }) => sum + parserBytes, 0),
      }));
    },
  },
);
