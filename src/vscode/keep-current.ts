import { setImmediate as nextTurn } from "node:timers/promises";
import * as vscode from "vscode";
import { errorMessage } from "../platform/text.ts";
import { outputChannel } from "./messages.ts";

const UPDATE_INTERVAL_MS = 150;

/** Runs `update` now and after each of `events`, one run at a time and a few times a second at most. */
export function keepCurrent(
  events: ((listener: () => void) => { dispose(): unknown })[],
  update: () => unknown,
): vscode.Disposable {
  let state: "idle" | "busy" | "behind" | "disposed" = "idle";
  const run = async (): Promise<void> => {
    state = "busy";
    // Not inside the event, whose source may be on an edit's hot path.
    await nextTurn();
    try {
      await update();
    } catch (error) {
      outputChannel().error(errorMessage(error));
    }
    setTimeout(() => {
      if (state === "behind") void run();
      else if (state === "busy") state = "idle";
    }, UPDATE_INTERVAL_MS);
  };
  const onEvent = (): void => {
    if (state === "idle") void run();
    else if (state === "busy") state = "behind";
  };
  onEvent();
  const stop = (): void => {
    state = "disposed";
  };
  return vscode.Disposable.from({ dispose: stop }, ...events.map((event) => event(onEvent)));
}
