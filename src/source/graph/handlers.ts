import type { AnalysisName } from "../../protocol/analysis-methods.ts";
import type { Request } from "../answers/request.ts";
import type { GraphApi, Report } from "./api.ts";
import { reviewArchitecture } from "./architecture.ts";
import { reportBoundaries } from "./boundaries.ts";
import { reportDeadCode } from "./dead-code.ts";
import { findSymbol } from "./find-symbol.ts";
import { Modules } from "./modules.ts";
import { answerAsProvided, answerByName, justWritten } from "./navigate.ts";

const ANALYSES: Record<AnalysisName, (request: Request, scope: string) => Promise<Report>> = {
  review_architecture: reviewArchitecture,
  module_boundary_report: reportBoundaries,
  dead_code_report: reportDeadCode,
};

export const GRAPH_ANSWERS: {
  [M in keyof GraphApi]: (request: Request, params: GraphApi[M]["params"]) => Promise<GraphApi[M]["result"]>;
} = {
  "graph/symbol": (request, { address, uses }) => findSymbol(request, address, uses),
  "graph/justWritten": (request, { language }) => justWritten(request, language),
  "graph/provided": answerAsProvided,
  "graph/byName": (request, { why, ...question }) => answerByName(request, question, why),
  async "graph/analyse"(request, { analysis, path }) {
    const scope = path === undefined ? "" : request.locate(path);
    await request.index.ready(request.signal, () => true);
    return ANALYSES[analysis](request, scope);
  },
  async "graph/modules"(request) {
    await request.index.catchUp();
    return (await Modules.of(request, "")).graph;
  },
};
