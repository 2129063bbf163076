import { randomUUID } from "node:crypto";
import type { Report } from "../protocol/check-methods.ts";
import { refusal } from "../protocol/refusal.ts";
import { type PlannedWrite, rejectionText } from "../review/approval.ts";
import { askerOf } from "./check-handlers.ts";
import { askUser } from "./review-handlers.ts";
import type { Request } from "./session.ts";

/** Lets `write` make a change of the hub's own, such as a refactoring, and treats it as it does an agent's edit. */
export async function trackWrites(
  request: Request,
  planned: PlannedWrite[],
  write: () => Promise<void>,
): Promise<Report> {
  const { client, signal } = request;
  const { checks, settings } = client.project;
  if (settings.current.review.askBeforeEdits) {
    const verdict = await askUser(request, planned);
    if (!verdict.approved) throw refusal("rejected", rejectionText(verdict));
  }
  const call = { id: randomUUID(), paths: planned.map(({ path }) => path) };
  await checks.begin(askerOf(client), call, signal);
  try {
    await write();
  } catch (error) {
    checks.ledger.withdraw(askerOf(client), call.id);
    throw error;
  }
  return checks.afterCalls(askerOf(client), [call], false, signal);
}
