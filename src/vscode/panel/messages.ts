// What the extension and the panel say to each other. Each side validates what arrives.
import { type Static, Type } from "typebox";

const Count = Type.Integer({ minimum: 0 });
const LineNumber = Type.Integer({ minimum: 1 });

export const TABS = ["diagnostics", "index"] as const;
export type Tab = (typeof TABS)[number];

export type Problem = Static<typeof Problem>;
const Problem = Type.Object({
  line: LineNumber,
  column: LineNumber,
  severity: Type.Enum(["error", "warning", "info"]),
  message: Type.String(),
  source: Type.Optional(Type.String()),
  code: Type.Optional(Type.String()),
  /** An agent's change brought it in. */
  introduced: Type.Boolean(),
});

export type ProblemFile = Static<typeof ProblemFile>;
const ProblemFile = Type.Object({ uri: Type.String(), label: Type.String(), problems: Type.Array(Problem) });

export type IndexedRoot = Static<typeof IndexedRoot>;
const IndexedRoot = Type.Object({
  root: Type.String(),
  name: Type.String(),
  state: Type.Enum(["scanning", "building", "ready", "refused"]),
  reason: Type.Optional(Type.String()),
  done: Count,
  total: Count,
  files: Type.Array(Type.Object({ path: Type.String(), language: Type.String(), lines: Count, symbols: Count })),
});

export type PanelSymbol = Static<typeof PanelSymbol>;
const PanelSymbol = Type.Object({
  name: Type.String(),
  kind: Type.String(),
  startLine: LineNumber,
  endLine: LineNumber,
  depth: Count,
});

const IndexedFile = { root: Type.String(), path: Type.String() };

export type ToPanel = Static<typeof ToPanel>;
export const ToPanel = Type.Union([
  Type.Object({ type: Type.Literal("problems"), files: Type.Array(ProblemFile) }),
  Type.Object({ type: Type.Literal("index"), roots: Type.Array(IndexedRoot) }),
  Type.Object({ type: Type.Literal("symbols"), ...IndexedFile, symbols: Type.Array(PanelSymbol) }),
]);

export type FromPanel = Static<typeof FromPanel>;
export const FromPanel = Type.Union([
  /** The tab on show. Only its data is sent. */
  Type.Object({ type: Type.Literal("show"), tab: Type.Enum(TABS) }),
  Type.Object({ type: Type.Literal("openProblem"), uri: Type.String(), line: LineNumber, column: LineNumber }),
  Type.Object({ type: Type.Literal("openIndexed"), ...IndexedFile, line: LineNumber }),
  Type.Object({ type: Type.Literal("getSymbols"), ...IndexedFile }),
]);
