// Runs beside Pi Hub in the extension host. It notes each time that the event loop stood still, and profiles meanwhile.
const { readFileSync, writeFileSync } = require("node:fs");
const { createServer } = require("node:http");
const { Session } = require("node:inspector/promises");
const { homedir } = require("node:os");
const { join } = require("node:path");

const NOTABLE_MS = 8;

/** Both in milliseconds: the profiler's clock, and how long this thread has waited for a free core. */
const clocks = () => ({
  at: Number(process.hrtime.bigint()) / 1e6,
  waited: Number(readFileSync("/proc/thread-self/schedstat", "utf8").split(" ")[1]) / 1e6,
});

exports.activate = () => {
  const inspector = new Session();
  inspector.connect();
  let [timer, stalls] = [undefined, []];
  const actions = {
    async "/start"() {
      await inspector.post("Profiler.enable");
      await inspector.post("Profiler.start");
      let last = clocks();
      stalls = [];
      timer = setInterval(() => {
        const now = clocks();
        const blockedMs = now.at - last.at - (now.waited - last.waited);
        if (blockedMs > NOTABLE_MS) stalls.push({ from: last.at, to: now.at, blockedMs });
        last = now;
      }, 1);
      return {};
    },
    async "/stop"() {
      clearInterval(timer);
      const { profile } = await inspector.post("Profiler.stop");
      await inspector.post("Profiler.disable");
      return { stalls, profile };
    },
    async "/heap"() {
      await inspector.post("HeapProfiler.collectGarbage");
      return process.memoryUsage();
    },
  };
  const server = createServer(async ({ url }, response) => response.end(JSON.stringify(await actions[url]())));
  server.listen(0, "127.0.0.1", () => writeFileSync(join(homedir(), "stall-meter"), String(server.address().port)));
};
