import type { Static, TSchema } from "typebox";
import { Check, Errors } from "typebox/value";
import { refusal } from "./refusal.ts";

/** `params` if they fit `schema`; else a refusal that names the first field that does not. */
export function validParams<S extends TSchema>(schema: S, params: unknown): Static<S> {
  if (Check(schema, params)) return params;
  const [error] = Errors(schema, params);
  throw refusal("invalid_params", `params${error?.instancePath.replaceAll("/", ".")} ${error?.message}`);
}
