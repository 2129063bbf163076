import type { Theme, ThemeColor } from "@earendil-works/pi-coding-agent";
import { printable } from "../platform/text.ts";
import type { Reference } from "../protocol/ide.ts";
import type { Window } from "../protocol/window-link.ts";
import { modelPath, placeLabel } from "./context/markers.ts";

/** Such as `● IDE Visual Studio Code · src/app.ts#11-13`. Without a theme it is plain text. */
export function footerText(
  window: Window | undefined,
  selection: Reference | undefined,
  cwd: string,
  theme?: Theme,
): string {
  const paint = (color: ThemeColor, text: string): string => theme?.fg(color, text) ?? text;
  if (!window) return paint("dim", "○ IDE not connected");
  const parts = [`${paint("success", "● IDE")} ${paint("muted", editorName(window))}`];
  if (selection?.file) {
    const more = selection.spans.length > 1 ? ` +${selection.spans.length - 1}` : "";
    parts.push(paint("accent", placeLabel(modelPath(cwd, selection.file), selection.spans[0]) + more));
  }
  if (selection?.withheld) {
    parts.push(paint("warning", selection.withheld === "paused" ? "sharing paused" : "text withheld (looks secret)"));
  }
  return parts.join(paint("dim", " · "));
}

function editorName({ info, endpoint }: Window): string {
  return printable(info.ide?.name ?? endpoint.lock.ide ?? "editor");
}
