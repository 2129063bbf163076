import type { InputEvent } from "@earendil-works/pi-coding-agent";

const MAX_KEPT = 100;

type Input = Pick<InputEvent, "text" | "streamingBehavior">;

/**
 * Pairs each submitted prompt with the message that it becomes, perhaps much later and rewritten by a template. Pi gives
 * them no id, and does not tell when the user takes the queue back or another extension swallows a prompt.
 */
export class Submissions<T> {
  #waiting: (Input & { value: T; isDoubtful?: boolean })[] = [];

  add({ text, streamingBehavior }: Input, isQueueEmpty: boolean, value: T): void {
    for (const earlier of this.#waiting) {
      // It is gone, unless it came a moment ago and is still on its way.
      earlier.isDoubtful ||= !streamingBehavior || (isQueueEmpty && earlier.streamingBehavior !== undefined);
    }
    this.#waiting = [...this.#waiting, { text, streamingBehavior, value }].slice(-MAX_KEPT);
  }

  /** That of this very text, else the one that Pi delivers next. */
  take(text: string): T | undefined {
    const sure = this.#waiting.filter(({ isDoubtful }) => !isDoubtful);
    const inTurn = [...sure.filter(({ streamingBehavior }) => streamingBehavior !== "followUp"), ...sure];
    const taken = [...inTurn, ...this.#waiting].find((submission) => submission.text === text) ?? inTurn[0];
    this.#waiting = this.#waiting.filter((submission) => submission !== taken);
    return taken?.value;
  }
}
