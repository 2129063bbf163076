import type { NAVIGATION_METHODS } from "../protocol/navigation-methods.ts";
import type { HandlersOf } from "./session.ts";

export const NAVIGATION_HANDLERS: HandlersOf<typeof NAVIGATION_METHODS> = {
  navigate: (params, { client, signal }) => client.project.navigator.answer(params, client, signal),
};
