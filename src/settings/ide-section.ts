import { Type } from "typebox";
import { flag, list } from "./fields.ts";

export const IdeSection = Type.Object({
  autoConnectOnStartup: flag(true, "Connect to the matching editor window when Pi starts, or when one appears."),
  autoReconnect: flag(true, "Connect again after the connection drops."),
  selectionContext: flag(true, "Send the editor's selection along with each prompt."),
  keepPastSelectionContext: flag(true, "Keep earlier selections in the history. Off keeps only the newest."),
  selectedTextLineLimit: Type.Enum([0, 3, 5, 9], { default: 3, description: "Lines in the selection's excerpt." }),
  displaySelectionMessages: flag(false, "Show the attached context in the transcript."),
  debugNotifications: flag(false, "Show raw editor events."),
  secretPatterns: list([], "More globs for secret files, whose text is never shared unasked or indexed.", {
    layers: "union",
  }),
});
