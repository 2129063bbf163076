import { type TArray, type TBoolean, type TInteger, type TString, Type } from "typebox";

/** How a key's layers combine. Without a rule, the nearest layer wins. */
export interface LayerRule {
  /** `union` adds up the lists of all layers. `user` ignores a project's files, which must never widen access. */
  layers?: "union" | "user";
}

/** Node runs a timer with a longer delay at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export function flag(defaultValue: boolean, description: string, rule?: LayerRule): TBoolean {
  return Type.Boolean({ default: defaultValue, description, ...rule });
}

export function count(defaultValue: number, description: string, minimum = 1, maximum = LONGEST_TIMER_MS): TInteger {
  return Type.Integer({ default: defaultValue, description, minimum, maximum });
}

/** Milliseconds, up to an hour. */
export function duration(defaultValue: number, description: string, minimum = 1): TInteger {
  return count(defaultValue, description, minimum, 3_600_000);
}

export function list(defaultValue: string[], description: string, rule?: LayerRule): TArray<TString> {
  const item = Type.String({ minLength: 1, maxLength: 1024 });
  return Type.Array(item, { default: defaultValue, description, maxItems: 1000, ...rule });
}
