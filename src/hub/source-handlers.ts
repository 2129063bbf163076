import type { SOURCE_METHODS } from "../protocol/source-methods.ts";
import type { ParamsOf, ResultOf, SourceApi } from "../source/api.ts";
import type { HandlersOf, Request } from "./session.ts";

/** The index's child words each answer itself, because it has the text and the budget at hand. */
function forward<M extends keyof SourceApi>(method: M) {
  return (params: ParamsOf<M>, { client, signal }: Request): Promise<ResultOf<M>> =>
    client.project.index.answer(method, params, client, signal);
}

export const SOURCE_HANDLERS: HandlersOf<typeof SOURCE_METHODS> = {
  "source/start"(_params, { client }) {
    client.project.index.start();
    return {};
  },
  "source/query": forward("source/query"),
  "source/read": forward("source/read"),
  "source/span": forward("source/span"),
  "source/index": forward("source/index"),
  "source/status": forward("source/status"),
  "source/invalidate": forward("source/invalidate"),
  "source/stats": forward("source/stats"),
  "source/config": forward("source/config"),
};
