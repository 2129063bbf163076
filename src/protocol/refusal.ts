import { ResponseError } from "vscode-jsonrpc/node";

const RPC_CODES = {
  invalid_params: -32602,
  hello_required: -32002,
  project_binding_required: -32003,
  index_not_ready: -32004,
  incompatible: -32005,
  outside_workspace: -32006,
  not_found: -32007,
  limit_exceeded: -32008,
  unavailable: -32009,
  rejected: -32019,
  conflict: -32020,
  cannot_refactor: -32021,
} as const;

export type RefusalCode = keyof typeof RPC_CODES;

export interface RefusalData {
  code: RefusalCode;
  retry_after_ms?: number;
}

/** An error with a named code, which keeps that name across any number of JSON-RPC hops. */
export function refusal(code: RefusalCode, message: string, retryAfterMs?: number): ResponseError<RefusalData> {
  return new ResponseError(RPC_CODES[code], message, { code, retry_after_ms: retryAfterMs });
}

export function refusalData(error: unknown): RefusalData | undefined {
  const data: Partial<RefusalData> | undefined = error instanceof ResponseError ? error.data : undefined;
  return data?.code && data.code in RPC_CODES ? (data as RefusalData) : undefined;
}
