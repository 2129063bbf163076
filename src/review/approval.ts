/** What a file is about to hold. `null` deletes it. */
export interface PlannedWrite {
  path: string;
  bytes: Uint8Array | null;
}

export interface Verdict {
  approved: boolean;
  /** The user's own words, if they gave any. */
  reason?: string;
}

/** What the review needs from an editor. */
export interface ReviewEditor {
  /** Shows the writes as a diff and waits for the user. Closing the diff is a rejection. */
  ask(writes: PlannedWrite[], sessionLabel: string, signal: AbortSignal): Promise<Verdict>;
}

/** What the model is told of a rejection. */
export function rejectionText({ reason }: Verdict): string {
  return `The user rejected this change, and nothing was written.${reason ? ` Their reason: ${reason}` : ""}`;
}
