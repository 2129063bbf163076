// The Pi IDE Protocol, version 1. Every object tolerates fields that it does not name.
import { type Static, Type } from "typebox";

export const PROTOCOL_VERSION = 1;
export const TOKEN_HEADER = "x-pi-ide-authorization";

/** A path that a client names. Linux allows none longer, and resolving a far longer one would hold up the editor. */
export const ClientPath = Type.String({ minLength: 1, maxLength: 4096 });

const Offset = Type.Integer({ minimum: 0 });
const OptionalText = Type.Optional(Type.String());
const FileOrNull = Type.Union([Type.String(), Type.Null()]);

export type Position = Static<typeof Position>;
const Position = Type.Object({ line: Offset, character: Offset });

export type Range = Static<typeof Range>;
const Range = Type.Object({ start: Position, end: Position });

export type Cell = Static<typeof Cell>;
const Cell = Type.Object({ index: Type.Optional(Offset), id: OptionalText });

export type Excerpt = Static<typeof Excerpt>;
const Excerpt = Type.Object({
  head: Type.String(),
  tail: OptionalText,
  totalCharacters: Offset,
  totalLines: Type.Optional(Offset),
  headTruncated: Type.Optional(Type.Boolean()),
  tailTruncated: Type.Optional(Type.Boolean()),
});

export type Span = Static<typeof Span>;
const Span = Type.Object({
  cell: Type.Optional(Cell),
  range: Type.Optional(Range),
  text: Type.Optional(Excerpt),
  /** Ours: the range runs from the start of its first line to the end of its last. */
  wholeLines: Type.Optional(Type.Boolean()),
});

export type Reference = Static<typeof Reference>;
export const Reference = Type.Object({
  type: Type.Enum(["selection", "mention"]),
  file: FileOrNull,
  spans: Type.Array(Span),
  /** Ours: why a selection carries less than the user sees, `secret` or `paused`. */
  withheld: OptionalText,
  /** Ours: the spans lie in an earlier version of the file, as on the left of a diff. */
  earlierVersion: Type.Optional(Type.Boolean()),
});

export type Diagnostic = Static<typeof Diagnostic>;
const Diagnostic = Type.Object({
  message: Type.String(),
  range: Range,
  severity: Type.Enum(["Error", "Warning", "Information", "Hint"]),
  source: OptionalText,
  code: OptionalText,
});

export type ProblemDocument = Static<typeof ProblemDocument>;
const ProblemDocument = Type.Object({
  uri: Type.String(),
  file: OptionalText,
  cell: Type.Optional(Cell),
  diagnostics: Type.Array(Diagnostic),
});

export type Problems = Static<typeof Problems>;
const Problems = Type.Object({
  type: Type.Literal("diagnostics"),
  scope: Type.Enum(["selection", "file", "workspace"]),
  file: FileOrNull,
  cell: Type.Optional(Cell),
  selectionLines: Type.Optional(Type.Array(Type.Object({ start: Offset, end: Offset, text: Excerpt }))),
  documents: Type.Array(ProblemDocument),
  /** Ours: how many of the least severe were left out of a very long list. */
  omitted: Type.Optional(Offset),
});

export type IdeEvent = Static<typeof IdeEvent>;
export const IdeEvent = Type.Union([Reference, Problems]);

export const EVENT_TYPES: IdeEvent["type"][] = ["selection", "mention", "diagnostics"];

/** Ours: what a session is doing. */
export type Activity = Static<typeof Activity>;
const Activity = Type.Object({
  isWorking: Type.Optional(Type.Boolean()),
  prompt: Type.Optional(Type.Object({ id: Type.String({ maxLength: 200 }), title: Type.String({ maxLength: 200 }) })),
});

export type SessionInfo = Static<typeof SessionInfo>;
export const SessionInfo = Type.Object({ name: OptionalText, activity: Type.Optional(Activity) });

export type Hello = Static<typeof Hello>;
export const Hello = Type.Object({
  version: Type.Number(),
  client: Type.Object({ name: Type.String(), pid: Type.Number(), version: OptionalText, mode: OptionalText }),
  /** `parents` is ours: the sessions that started this one, if it is a child agent. */
  session: Type.Object({
    id: Type.String(),
    ...SessionInfo.properties,
    parents: Type.Optional(Type.Array(Type.String())),
  }),
  connection: Type.Object({ id: Type.String(), subscriptions: Type.Optional(Type.Array(Type.String())) }),
  workspace: ClientPath,
});

export type HelloResult = Static<typeof HelloResult>;
export const HelloResult = Type.Object({
  version: Type.Literal(PROTOCOL_VERSION),
  ide: Type.Optional(Type.Object({ name: OptionalText, version: OptionalText })),
  /** Ours: the hub's own version and the further methods that it answers. */
  capabilities: Type.Optional(
    Type.Object({ hub: OptionalText, root: OptionalText, methods: Type.Optional(Type.Array(Type.String())) }),
  ),
});

export const Notice = Type.Object({ message: Type.String() });

/** The `client.name` of our own clients. */
export const OWN_CLIENT = "pi-hub";
