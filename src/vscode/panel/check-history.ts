import { Emitter, type Event } from "vscode-jsonrpc/node";
import type { Hub } from "../../hub/hub.ts";
import type { CheckEntry } from "./messages.ts";

const LIMIT = { entries: 100, characters: 1_000_000 };

/** The latest checks, newest first, kept whether or not a panel shows. */
export class CheckHistory {
  readonly entries: CheckEntry[] = [];
  readonly #changed = new Emitter<void>();
  readonly onChange: Event<void> = this.#changed.event;
  readonly #listener: { dispose(): void };
  #characters = 0;
  #count = 0;

  constructor(hub: Pick<Hub, "onReport">) {
    this.#listener = hub.onReport(({ asker, report: { verdict, durationMs, fileCount, counts, rows, text } }) => {
      const [time, problemCount] = [Date.now(), counts.errors + counts.warnings];
      const id = `${time}-${this.#count++}`;
      this.entries.unshift({
        id,
        time,
        session: asker.label,
        verdict,
        durationMs,
        fileCount,
        problemCount,
        rows,
        text,
      });
      this.#characters += text.length;
      while (this.entries.length > (this.#characters > LIMIT.characters ? 1 : LIMIT.entries)) {
        this.#characters -= this.entries.pop()?.text.length ?? 0;
      }
      this.#changed.fire();
    });
  }

  dispose(): void {
    this.#listener.dispose();
  }
}
