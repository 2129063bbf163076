import { join } from "node:path";
import { canonicalPath, displayPath, isWithin } from "../platform/paths.ts";
import { refusal } from "../protocol/refusal.ts";
import type { Handlers } from "../protocol/rpc.ts";
import { namedRegions, outlineTree, overview, survey } from "./answers/overview.ts";
import { query } from "./answers/query.ts";
import { read } from "./answers/read.ts";
import { Request } from "./answers/request.ts";
import { Sightings } from "./answers/sightings.ts";
import { span } from "./answers/span.ts";
import { config, indexPath, invalidate, stats, status } from "./answers/status.ts";
import type { Asker, ChildApi } from "./api.ts";
import { GRAPH_ANSWERS } from "./graph/handlers.ts";
import type { LiveIndex } from "./live-index.ts";

export function childHandlers(index: LiveIndex): Handlers<ChildApi> {
  const { root } = index;
  const sightings = new Sightings();
  const answering =
    <P, R>(answer: (request: Request, params: P) => R) =>
    ({ asker, params }: { asker: Asker; params: P }, signal: AbortSignal): R =>
      answer(new Request(index, asker, sightings, signal), params);

  return {
    "source/query": answering(query),
    "source/read": answering(read),
    "source/span": answering(span),
    "source/index": answering(indexPath),
    "source/status": answering(status),
    "source/invalidate": answering(invalidate),
    "source/stats": answering(stats),
    "source/config": answering(config),
    "graph/symbol": answering(GRAPH_ANSWERS["graph/symbol"]),
    "graph/justWritten": answering(GRAPH_ANSWERS["graph/justWritten"]),
    "graph/provided": answering(GRAPH_ANSWERS["graph/provided"]),
    "graph/byName": answering(GRAPH_ANSWERS["graph/byName"]),
    "graph/analyse": answering(GRAPH_ANSWERS["graph/analyse"]),
    "graph/modules": answering(GRAPH_ANSWERS["graph/modules"]),
    async start() {
      await index.sync();
      index.catalog.imports.resolve();
    },
    async overview() {
      await index.catchUp();
      return overview(index);
    },
    async outline({ path }, signal) {
      const request = new Request(index, { cwd: root, sessionId: "" }, sightings, signal);
      return outlineTree((await request.open(path)).file);
    },
    async survey() {
      await index.sync(false);
      return survey(index);
    },
    async regions({ path }, signal) {
      const request = new Request(index, { cwd: root, sessionId: "" }, sightings, signal);
      return namedRegions((await request.open(path)).file);
    },
    async importers({ paths }) {
      await index.catchUp();
      const inRoot = paths.map(canonicalPath).filter((path) => isWithin(root, path));
      const dependents = index.catalog.imports.dependentsOf(inRoot.map((path) => displayPath(root, path)));
      return dependents.map((path) => join(root, path));
    },
    mark: async () => ((await index.sync()) ? index.journal.mark() : null),
    async changes({ mark }) {
      if (!(await index.sync())) throw refusal("unavailable", `${root} is no longer scanned.`);
      return index.journal.since(mark);
    },
  };
}
