// What the extension and the panel say to each other. Each side validates what arrives.
import { type Static, type TSchema, Type } from "typebox";
import { Readout } from "../../monitor/shape.ts";

const Count = Type.Integer({ minimum: 0 });
const LineNumber = Type.Integer({ minimum: 1 });
const Text = Type.String();
const OptionalText = Type.Optional(Text);
const Lines = { startLine: LineNumber, endLine: LineNumber };

const TABS = ["diagnostics", "index", "sessions", "monitor"] as const;
export type Tab = (typeof TABS)[number];

/** The worst first. */
export const SEVERITIES = ["error", "warning", "info"] as const;
const Severity = Type.Enum(SEVERITIES);

export type Problem = Static<typeof Problem>;
const Problem = Type.Object({
  line: LineNumber,
  column: LineNumber,
  severity: Severity,
  message: Text,
  source: OptionalText,
  code: OptionalText,
  /** An agent's change brought it in. */
  introduced: Type.Boolean(),
});

export type ProblemFile = Static<typeof ProblemFile>;
const ProblemFile = Type.Object({ uri: Text, label: Text, problems: Type.Array(Problem), isCut: Type.Boolean() });

export type Filter = Static<typeof Filter>;
const Filter = Type.Object({ text: Text, source: Text, hidden: Type.Array(Severity), onlyIntroduced: Type.Boolean() });

export type CheckEntry = Static<typeof CheckEntry>;
const CheckEntry = Type.Object({
  id: Text,
  time: Type.Number(),
  session: Text,
  verdict: Type.Enum(["clean", "issues", "incomplete"]),
  durationMs: Type.Number(),
  fileCount: Count,
  problemCount: Count,
  rows: Type.Array(
    Type.Object({ name: Text, status: Type.Enum(["clean", "issues", "error", "skipped", "pending"]), detail: Text }),
  ),
  /** What the model was told. */
  text: Text,
});

export type IndexedFile = Static<typeof IndexedFile>;
const IndexedFile = Type.Object({
  path: Text,
  language: Text,
  bytes: Count,
  lines: Count,
  symbols: Count,
  symbolLines: Count,
  state: Type.Enum(["fresh", "pending", "leftOut"]),
  reason: OptionalText,
});

export type PanelSymbol = Static<typeof PanelSymbol>;
const PanelSymbol = Type.Object({ name: Text, kind: Text, ...Lines, depth: Count });

export type PanelSession = Static<typeof PanelSession>;
const PanelSession = Type.Object({
  id: Text,
  label: Text,
  program: Text,
  pid: Type.Number(),
  folder: Text,
  state: Type.Enum(["working", "waiting", "connected"]),
  getsSelection: Type.Boolean(),
  prompt: OptionalText,
  lastRequest: Type.Optional(Type.Object({ method: Text, at: Type.Number() })),
});

export type SharedSelection = Static<typeof SharedSelection>;
const SharedSelection = Type.Object({
  state: Type.Enum(["shared", "none", "paused", "secret"]),
  place: OptionalText,
  text: OptionalText,
});

/** A long list travels as its changes, in pieces. */
export interface Patch<T> {
  /** Forget the list first. */
  reset: boolean;
  changed: T[];
  removed: string[];
  /** Another piece follows. */
  more: boolean;
}

function patchOf<T extends TSchema>(item: T) {
  return { reset: Type.Boolean(), changed: Type.Array(item), removed: Type.Array(Text), more: Type.Boolean() };
}

export type ToPanel = Static<typeof ToPanel>;
export const ToPanel = Type.Union([
  Type.Object({ type: Type.Literal("problems"), ...patchOf(ProblemFile) }),
  Type.Object({ type: Type.Literal("files"), ...patchOf(IndexedFile) }),
  Type.Object({ type: Type.Literal("checks"), checks: Type.Array(CheckEntry) }),
  Type.Object({
    type: Type.Literal("roots"),
    roots: Type.Array(Type.Object({ root: Text, name: Text })),
    shown: OptionalText,
  }),
  Type.Object({
    type: Type.Literal("progress"),
    state: Type.Enum(["scanning", "building", "ready", "refused"]),
    reason: OptionalText,
    done: Count,
    total: Count,
  }),
  Type.Object({
    type: Type.Literal("outline"),
    path: Text,
    symbols: Type.Array(PanelSymbol),
    regions: Type.Array(Type.Object({ ...Lines, symbol: OptionalText })),
  }),
  Type.Object({
    type: Type.Literal("modules"),
    modules: Type.Array(Type.Object({ path: Text, files: Count, lines: Count })),
    edges: Type.Array(Type.Object({ from: Text, to: Text, weight: Count })),
    cycles: Type.Array(Type.Array(Text)),
  }),
  Type.Object({
    type: Type.Literal("answer"),
    query: Text,
    text: Text,
    tokens: Count,
    evidence: Type.Array(Type.Object({ path: Text, ...Lines, symbol: OptionalText })),
  }),
  Type.Object({ type: Type.Literal("sessions"), sessions: Type.Array(PanelSession), selection: SharedSelection }),
  Type.Object({ type: Type.Literal("readout"), readout: Readout }),
  /** The tab's data could not be had. */
  Type.Object({ type: Type.Literal("failure"), message: Text }),
]);

export type FromPanel = Static<typeof FromPanel>;
export const FromPanel = Type.Union([
  /** The tab on show. Only its data is sent. */
  Type.Object({ type: Type.Literal("show"), tab: Type.Enum(TABS), root: OptionalText }),
  Type.Object({
    type: Type.Literal("run"),
    command: Type.Enum(["piHub.startPi", "piHub.toggleSharing", "piHub.writeReadout", "piHub.doctor"]),
  }),
  Type.Object({ type: Type.Literal("openProblem"), uri: Text, line: LineNumber, column: LineNumber }),
  /** All that pass the filter, or those of one file, or just one. */
  Type.Object({ type: Type.Literal("sendProblems"), filter: Filter, uri: OptionalText, only: Type.Optional(Problem) }),
  Type.Object({ type: Type.Literal("openIndexed"), path: Text, line: LineNumber }),
  Type.Object({ type: Type.Literal("getOutline"), path: Text }),
  Type.Object({ type: Type.Literal("getModules") }),
  Type.Object({ type: Type.Literal("search"), query: Text }),
  Type.Object({ type: Type.Literal("refresh") }),
  Type.Object({ type: Type.Literal("invalidate"), path: Text }),
]);
