import type { REFACTOR_METHODS, RefactorResult } from "../protocol/refactor-methods.ts";
import type { RefactorRequest } from "../refactor/requests.ts";
import type { HandlersOf, Request } from "./session.ts";
import { trackWrites } from "./tracked-writes.ts";

function refactor(asked: RefactorRequest, request: Request): Promise<RefactorResult> {
  const { client, signal } = request;
  return client.project.refactorer.run(asked, client, (planned, write) => trackWrites(request, planned, write), signal);
}

export const REFACTOR_HANDLERS: HandlersOf<typeof REFACTOR_METHODS> = {
  "refactor/rename": (params, request) => refactor({ ...params, kind: "rename" }, request),
  "refactor/extractFunction": (params, request) => refactor({ ...params, kind: "extractFunction" }, request),
  "refactor/inlineFunction": (params, request) => refactor({ ...params, kind: "inlineFunction" }, request),
  "refactor/moveToFile": (params, request) => refactor({ ...params, kind: "moveToFile" }, request),
  "refactor/changeSignature": (params, request) => refactor({ ...params, kind: "changeSignature" }, request),
  "refactor/moveFile": (params, request) => refactor({ ...params, kind: "moveFile" }, request),
  "refactor/quickFix": (params, request) => refactor({ ...params, kind: "quickFix" }, request),
};
