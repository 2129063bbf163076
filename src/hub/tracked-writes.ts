import { randomUUID } from "node:crypto";
import type { Report } from "../protocol/check-methods.ts";
import { askerOf } from "./check-handlers.ts";
import type { Request } from "./session.ts";

/** What a file is about to hold. `null` deletes it. */
export interface PlannedWrite {
  path: string;
  bytes: Uint8Array | null;
}

/** Lets `write` make a change of the hub's own, such as a refactoring, and treats it as it does an agent's edit. */
export async function trackWrites(
  { client, signal }: Request,
  planned: PlannedWrite[],
  write: () => Promise<void>,
): Promise<Report> {
  const { checks } = client.project;
  const call = { id: randomUUID(), paths: planned.map(({ path }) => path) };
  await checks.begin(askerOf(client), call, signal);
  await write();
  return checks.afterCalls(askerOf(client), [call], false, signal);
}
