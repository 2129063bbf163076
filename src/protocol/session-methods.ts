import { type Static, Type } from "typebox";
import { Reference } from "./ide.ts";

const Place = { line: Type.Integer(), column: Type.Integer() };

export type CurrentSelection = Static<typeof CurrentSelection>;
const CurrentSelection = Type.Object({
  text: Type.String(),
  state: Type.Enum(["selected", "none", "paused", "secret", "elsewhere"]),
  path: Type.Optional(Type.String()),
  /** The spans lie in an earlier version of the file, as on the left of a diff. */
  earlierVersion: Type.Optional(Type.Boolean()),
  /** Lines and columns count from 1, and the end is inclusive. A cursor has no text. */
  spans: Type.Array(
    Type.Object({
      cell: Type.Optional(Type.String()),
      start: Type.Optional(Type.Object(Place)),
      end: Type.Optional(Type.Object(Place)),
      text: Type.Optional(Type.String()),
      truncated: Type.Optional(Type.Boolean()),
    }),
  ),
  spanCount: Type.Integer(),
});

export type SessionDescription = Static<typeof SessionDescription>;
export const SessionDescription = Type.Object({
  root: Type.String(),
  /** The editor that the hub runs in, if any. */
  editor: Type.Optional(Type.String()),
  hubVersion: Type.String(),
  trust: Type.Enum(["granted", "refused", "unasked"]),
  /** The other clients that work on this root. */
  others: Type.Array(
    Type.Object({
      name: Type.String(),
      pid: Type.Number(),
      mode: Type.Optional(Type.String()),
      version: Type.Optional(Type.String()),
    }),
  ),
});

export const SESSION_METHODS = {
  "session/describe": { params: Type.Object({}), result: SessionDescription },
  /** `told` is what an editor without a hub last sent to the client. It goes through the same rules. */
  "session/selection": { params: Type.Object({ told: Type.Optional(Reference) }), result: CurrentSelection },
};

/** A client that serves several agents over one connection names each in this parameter of any request. */
export const GUEST_PARAM = "_guest";
