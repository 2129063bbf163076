import type * as vscode from "vscode";
import type { Hub } from "../../hub/hub.ts";
import type { CheckHistory } from "./check-history.ts";
import type { FromPanel, ToPanel } from "./messages.ts";

/** Keeps one tab up to date, and does what the user clicks in it. It exists only while that tab shows. */
export interface Feed extends vscode.Disposable {
  receive?(message: FromPanel): unknown;
}

export interface FeedContext {
  hub: Hub;
  history: CheckHistory;
  /** Aborts when the tab goes out of sight, after which `post` does nothing. */
  signal: AbortSignal;
  post(message: ToPanel): void;
  reveal(uri: vscode.Uri, line: number, column: number): Promise<void>;
}
