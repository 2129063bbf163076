// The questions about relations that the index's child answers, because they need its data in bulk.
import type { AnalysisName } from "../../protocol/analysis-methods.ts";
import type { NavigateResult, Relation } from "../../protocol/navigation-methods.ts";
import type { FoundSymbol, SymbolAddress } from "./find-symbol.ts";
import type { Position } from "./named-file.ts";

export interface Location extends Position {
  /** Absolute and canonical. */
  path: string;
}

export interface Question {
  relation: Relation;
  symbol: FoundSymbol;
}

/** What a language server said. It sees the `unsaved` files as the editor has them, not as the disk does. */
export interface ProvidedAnswer extends Question {
  locations: Location[];
  hover?: string;
  unsaved: string[];
}

export interface Report {
  summary: string[];
  sections: Record<string, { about: string; rows: string[] }>;
}

/** A module is a folder, without the folders in it that are modules themselves. Tests are left out. */
export interface ModuleGraph {
  /** A module imports only from lower layers, and from its own cycle. Paths are relative to the root, which is "". */
  modules: { path: string; files: number; lines: number; layer: number }[];
  /** The weight is the number of imports. */
  edges: { from: string; to: string; weight: number }[];
  /** Each is a group of modules that all reach one another, the largest first. */
  cycles: string[][];
}

export interface GraphApi {
  "graph/symbol": { params: { address: SymbolAddress; uses: boolean }; result: FoundSymbol };
  "graph/justWritten": { params: { language: string }; result: string[] };
  "graph/provided": { params: ProvidedAnswer; result: NavigateResult };
  /** `why` says why no language server is used. */
  "graph/byName": { params: Question & { why: string }; result: NavigateResult };
  "graph/analyse": { params: { analysis: AnalysisName; path?: string }; result: Report };
  "graph/modules": { params: object; result: ModuleGraph };
}
