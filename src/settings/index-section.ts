import { Type } from "typebox";
import { list } from "./fields.ts";

export const IndexSection = Type.Object({
  exclude: list([], "Paths and globs to leave out of the index.", { layers: "union" }),
});
