import { constants, PerformanceObserver } from "node:perf_hooks";
import { VERSION } from "../install.ts";
import { logPhase, type Metadata } from "./log.ts";

const SAMPLE_INTERVAL_MS = 30_000;

/**
 * Logs a `memory_sample` soon and then periodically, until the returned function is called. Each one also says who the
 * process is, so that this outlasts a rotation. `facts` must take constant time.
 */
export function sampleMemory(role: string, facts: () => Metadata = () => ({})): () => void {
  let heapAfterGcBytes: number | undefined;
  let majorGcCount = 0;
  const collections = new PerformanceObserver((list) => {
    const details = list.getEntries().map((entry) => (entry as { detail?: { kind?: number } }).detail);
    const majors = details.filter((detail) => detail?.kind === constants.NODE_PERFORMANCE_GC_MAJOR).length;
    majorGcCount += majors;
    if (majors > 0) heapAfterGcBytes = process.memoryUsage().heapUsed;
  });
  const sample = (): void => {
    const started = performance.now();
    const { rss, heapUsed, external, arrayBuffers } = process.memoryUsage();
    const metadata = {
      role,
      version: VERSION,
      rssBytes: rss,
      heapUsedBytes: heapUsed,
      heapAfterGcBytes,
      majorGcCount,
      externalNonBufferBytes: Math.max(0, external - arrayBuffers),
      ...facts(),
    };
    logPhase("memory_sample", performance.now() - started, metadata);
  };
  const first = setImmediate(() => {
    collections.observe({ entryTypes: ["gc"] });
    sample();
  });
  const timer = setInterval(sample, SAMPLE_INTERVAL_MS).unref();
  return () => {
    clearImmediate(first);
    clearInterval(timer);
    collections.disconnect();
  };
}
