import { type Static, Type } from "typebox";

const Relation = Type.Enum(["definition", "references", "implementations", "hover", "callers", "callees"]);

export const NavigateParams = Type.Object({
  to: Relation,
  path: Type.String(),
  symbol: Type.String({ description: "name or Class.method" }),
  line: Type.Optional(Type.Integer({ description: "If ambiguous" })),
});

const Place = Type.Object({
  path: Type.String(),
  line: Type.Integer(),
  column: Type.Integer(),
  /** The symbol that holds the place. Like `text`, it is absent for a secret and outside the root. */
  symbol: Type.Optional(Type.String()),
  text: Type.Optional(Type.String()),
});

const NavigateResult = Type.Object({
  text: Type.String(),
  source: Type.Enum(["language server", "index"]),
  places: Type.Array(Place),
  /** How many places there are, of which `places` may hold only the first. */
  total: Type.Integer(),
  hover: Type.Optional(Type.String()),
});

export type Relation = Static<typeof Relation>;
export type NavigateParams = Static<typeof NavigateParams>;
export type ShownPlace = Static<typeof Place>;
export type NavigateResult = Static<typeof NavigateResult>;

export const NAVIGATION_METHODS = { navigate: { params: NavigateParams, result: NavigateResult } };
