import { errorMessage } from "../../platform/text.ts";
import { windowReadout } from "../monitor.ts";
import type { Feed, FeedContext } from "./feed.ts";

/** It reads the logs when the tab shows and when asked, so that watching adds nothing to what is watched. */
export function monitorFeed({ post }: FeedContext): Feed {
  const postReadout = (): Promise<void> =>
    windowReadout().then(
      (readout) => post({ type: "readout", readout }),
      (error) => post({ type: "failure", message: errorMessage(error) }),
    );
  void postReadout();
  return { dispose() {}, receive: ({ type }) => type === "refresh" && postReadout() };
}
