// What the hub and the index's child say to each other.
import type { ApiOf } from "../protocol/methods.ts";
import type { SOURCE_METHODS } from "../protocol/source-methods.ts";
import type { Settings } from "../settings/schema.ts";
import type { GraphApi } from "./graph/api.ts";
import type { LineRange, SymbolKind } from "./outline.ts";

export type IndexSettings = Settings["index"] & Pick<Settings["ide"], "secretPatterns">;

/** The requests that clients make, which the child answers in full. */
export type SourceApi = Omit<ApiOf<typeof SOURCE_METHODS>, "source/start">;
export type ParamsOf<M extends keyof SourceApi> = SourceApi[M]["params"];
export type ResultOf<M extends keyof SourceApi> = SourceApi[M]["result"];

/** Who asks. Paths in the request and in the answer are relative to `cwd`. */
export interface Asker {
  cwd: string;
  sessionId: string;
}

export interface Progress {
  state: "scanning" | "building" | "ready" | "refused";
  /** Why the root was refused. */
  reason?: string;
  /** Files analysed, of those found. */
  done: number;
  total: number;
}

export interface FileSummary {
  /** Relative to the root, with forward slashes. */
  path: string;
  language: string;
  lines: number;
  bytes: number;
  symbols: number;
}

export interface Overview extends Progress {
  totals: { files: number; lines: number; bytes: number; symbols: number };
  /** Sorted by path. */
  files: FileSummary[];
}

export interface SurveyedFile extends FileSummary {
  state: "fresh" | "pending" | "leftOut";
  /** How many lines lie in symbols, and not in fallback regions. */
  symbolLines: number;
  /** Why it is left out. Such a path may be a folder's. */
  reason?: string;
}

export interface Survey extends Progress {
  files: SurveyedFile[];
}

export interface NamedRegion extends LineRange {
  /** The symbol that holds it. A fallback region has none. */
  symbol?: string;
}

export interface OutlineSymbol extends LineRange {
  name: string;
  kind: SymbolKind;
  children: OutlineSymbol[];
}

/** A moment in the history of the disk, for `changesSince`. */
export interface Mark {
  journal: string;
  position: number;
  time: number;
}

export interface DiskChange {
  /** Absolute. */
  path: string;
  kind: "created" | "changed" | "deleted";
  /** The `contentHash` of the bytes at the mark, where that is known. */
  previousHash?: string;
}

export type ChildApi = {
  [M in keyof SourceApi]: { params: { asker: Asker; params: ParamsOf<M> }; result: ResultOf<M> };
} & {
  [M in keyof GraphApi]: { params: { asker: Asker; params: GraphApi[M]["params"] }; result: GraphApi[M]["result"] };
} & {
  start: { params: object; result: unknown };
  overview: { params: object; result: Overview };
  survey: { params: object; result: Survey };
  regions: { params: { path: string }; result: NamedRegion[] };
  outline: { params: { path: string }; result: OutlineSymbol[] };
  importers: { params: { paths: string[] }; result: string[] };
  mark: { params: object; result: Mark | null };
  changes: { params: { mark: Mark }; result: DiskChange[] };
};

/** The first notification that a child gets, and again whenever the settings change. */
export interface Configuration {
  root: string;
  settings: IndexSettings;
  /** An earlier child crashed, so this one says which file it is about to parse. */
  careful: boolean;
  /** The files that were being parsed when a careful child crashed. */
  suspects: string[];
}

export interface ParentApi {
  parsing: { params: { path?: string }; result: unknown };
}
