import type { SOURCE_METHODS } from "../protocol/source-methods.ts";
import type { HandlersOf } from "./session.ts";

export const SOURCE_HANDLERS: HandlersOf<typeof SOURCE_METHODS> = {};
