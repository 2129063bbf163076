import { Type } from "typebox";
import { flag } from "./fields.ts";

export const ReviewSection = Type.Object({
  askBeforeEdits: flag(false, "Show each write, edit and refactoring as a diff, and wait for approval.", {
    layers: "user",
  }),
});
