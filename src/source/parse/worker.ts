// The entry of dist/source-worker.cjs: a thread that reads and analyses files, one at a time.
import { constants, setPriority } from "node:os";
import { getHeapStatistics, setFlagsFromString } from "node:v8";
import { parentPort, workerData } from "node:worker_threads";
import { errorMessage } from "../../platform/text.ts";
import { Snapshot } from "../snapshot.ts";
import { NO_STAMP } from "../stamp.ts";
import { analyse } from "./analyse.ts";
import { loadRuntime } from "./grammars.ts";
import { languageOf } from "./languages.ts";
import type { Outcome, Task, WorkerData } from "./pool.ts";

/** Prose and notebooks have long lines by nature. */
const NEVER_MINIFIED = new Set(["markdown", "notebook"]);

const { background, runtime } = workerData as WorkerData;

// Only Linux gives a thread a priority of its own; elsewhere this would slow the answers too.
if (background && process.platform === "linux") {
  try {
    setPriority(constants.priority.PRIORITY_BELOW_NORMAL);
  } catch {
    // It runs at a lower priority already.
  }
}

// Only the runtime, which is compiled already, may be optimised. A grammar's huge functions take longer to optimise
// than that saves, and can make the optimiser abort the process.
setFlagsFromString("--no-wasm-tier-up --no-wasm-dynamic-tiering");
void loadRuntime(runtime);

let previous = Promise.resolve();
parentPort?.on("message", (task: Task) => {
  // A failure is left unhandled, to end the thread: an aborted parser cannot be trusted with another file.
  previous = previous.then(async () => {
    const outcome = await perform(task);
    const arrays = outcome.kind === "analysed" ? [outcome.analysis.outline, outcome.analysis.terms] : [];
    const { used_heap_size: heapBytes, external_memory: parserBytes } = getHeapStatistics();
    parentPort?.postMessage(
      { outcome, memory: { heapBytes, parserBytes } },
      arrays.map(({ buffer }) => buffer as ArrayBuffer),
    );
  });
});

async function perform({ file, path, maxBytes, knownHash, parserFault }: Task): Promise<Outcome> {
  let snapshot: Snapshot;
  try {
    snapshot = Snapshot.read(file, maxBytes);
  } catch (error) {
    return { kind: "skipped", stamp: NO_STAMP, reason: `unreadable: ${errorMessage(error)}` };
  }
  const { stamp } = snapshot;
  if (snapshot.hash === knownHash) return { kind: "unchanged", stamp };
  if (snapshot.isBinary) return { kind: "skipped", stamp, reason: "binary" };
  if (snapshot.isMinified && !NEVER_MINIFIED.has(languageOf(path)))
    return { kind: "skipped", stamp, reason: "minified" };
  return { kind: "analysed", stamp, analysis: await analyse(path, snapshot, parserFault) };
}
