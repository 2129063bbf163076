import * as vscode from "vscode";
import { errorMessage } from "../platform/text.ts";
import { outputChannel } from "./messages.ts";

/** Most events come from an edit. Its check is done by then, and need not share the cores with a redraw. */
const UPDATE_DELAY_MS = 120;

/** Runs `update` now and shortly after each of `events`, one run at a time. */
export function keepCurrent(
  events: ((listener: () => void) => { dispose(): unknown })[],
  update: () => unknown,
): vscode.Disposable {
  let [isBehind, isDisposed] = [false, false];
  const run = async (): Promise<void> => {
    isBehind = false;
    try {
      await update();
    } catch (error) {
      outputChannel().error(errorMessage(error));
    }
    timer = isBehind && !isDisposed ? setTimeout(run, UPDATE_DELAY_MS) : undefined;
  };
  let timer: NodeJS.Timeout | undefined = setTimeout(run);
  const onEvent = (): void => {
    isBehind = true;
    timer ??= setTimeout(run, UPDATE_DELAY_MS);
  };
  const stop = (): void => {
    isDisposed = true;
    clearTimeout(timer);
  };
  return vscode.Disposable.from({ dispose: stop }, ...events.map((event) => event(onEvent)));
}
