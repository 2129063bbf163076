import { type Static, Type } from "typebox";

export type Finding = Static<typeof Finding>;

/** One problem in one file. `path` is absolute; `line` and `column` count from 1, in UTF-16 units. */
export const Finding = Type.Object({
  path: Type.String(),
  line: Type.Integer(),
  column: Type.Integer(),
  severity: Type.Enum(["error", "warning"]),
  source: Type.String(),
  code: Type.Optional(Type.String()),
  message: Type.String(),
});
