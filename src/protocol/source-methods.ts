import { type Static, Type } from "typebox";
import { DEFAULT_MAX_TOKENS } from "./source-limits.ts";

// A model reads these schemas with every request, so the handlers check the limits that it need not know.
const Path = Type.String();
const MaxTokens = Type.Optional(Type.Integer({ minimum: 1, default: DEFAULT_MAX_TOKENS }));

const QueryParams = Type.Object({
  query: Type.String(),
  paths: Type.Optional(Type.Array(Path, { description: "Files, folders or globs" })),
  maxTokens: MaxTokens,
  maxDepth: Type.Optional(Type.Integer({ minimum: 0, description: "Relations to follow" })),
});

const ReadParams = Type.Object({
  path: Path,
  intent: Type.Optional(Type.String()),
  mode: Type.Optional(Type.Enum(["auto", "structure", "deep"])),
  maxTokens: MaxTokens,
});

const SpanParams = Type.Object({ path: Path, startLine: Type.Integer(), endLine: Type.Integer() });

const IndexParams = Type.Object({
  path: Type.Optional(Path),
  mode: Type.Optional(Type.Enum(["structure", "deep"])),
  force: Type.Optional(Type.Boolean()),
});

const StatusParams = Type.Object({ path: Type.Optional(Path) });

const Range = { startLine: Type.Integer(), endLine: Type.Integer() };

const Evidence = Type.Object({
  path: Path,
  ...Range,
  symbol: Type.Optional(Type.String()),
  kind: Type.Optional(Type.String()),
  why: Type.String(),
  /** Exactly these lines. Absent if the answer only points at them. */
  text: Type.Optional(Type.String()),
});

/** Every answer has its `text` for a model or a person, beside the same facts as data. */
const QueryResult = Type.Object({ text: Type.String(), evidence: Type.Array(Evidence), partial: Type.Boolean() });

const Capsule = Type.Object({
  purpose: Type.Optional(Type.String()),
  keySymbols: Type.Array(Type.String()),
  responsibilities: Type.Array(Type.String()),
});

const ReadResult = Type.Object({
  text: Type.String(),
  path: Path,
  lines: Type.Integer(),
  capsule: Capsule,
  evidence: Type.Array(Evidence),
  omitted: Type.Array(Type.Object(Range)),
});

const SpanResult = Type.Object({
  text: Type.String(),
  path: Path,
  ...Range,
  content: Type.String(),
  changed: Type.Boolean(),
  truncated: Type.Boolean(),
});

const StatusResult = Type.Object({
  text: Type.String(),
  path: Path,
  state: Type.Enum(["scanning", "building", "ready", "refused", "skipped"]),
  /** Why it was refused or skipped. */
  reason: Type.Optional(Type.String()),
  files: Type.Integer(),
  /** Files that wait for analysis. With none, the index is fresh. */
  pending: Type.Integer(),
  lines: Type.Integer(),
  regions: Type.Integer(),
  symbols: Type.Integer(),
  /** The share of files that are indexed, and of their lines that lie in symbols and not in fallback regions. */
  coverage: Type.Object({ files: Type.Number(), symbolLines: Type.Number() }),
  languages: Type.Record(Type.String(), Type.Integer()),
  errors: Type.Array(Type.Object({ path: Path, message: Type.String() })),
  errorCount: Type.Integer(),
  skipped: Type.Array(Type.Object({ path: Path, reason: Type.String() })),
  skippedCount: Type.Integer(),
});

const TextResult = Type.Object({ text: Type.String() });

export type Evidence = Static<typeof Evidence>;
export type Capsule = Static<typeof Capsule>;
export type IndexStatus = Static<typeof StatusResult>;

export const SOURCE_METHODS = {
  "source/query": { params: QueryParams, result: QueryResult },
  "source/read": { params: ReadParams, result: ReadResult },
  "source/span": { params: SpanParams, result: SpanResult },
  "source/index": { params: IndexParams, result: StatusResult },
  "source/status": { params: StatusParams, result: StatusResult },
  "source/start": { params: Type.Object({}), result: Type.Object({}) },
  "source/invalidate": { params: Type.Object({ path: Path }), result: TextResult },
  "source/stats": { params: Type.Object({}), result: TextResult },
  "source/config": { params: Type.Object({}), result: TextResult },
};
