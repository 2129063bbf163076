import type { EntryRenderer, ThemeColor } from "@earendil-works/pi-coding-agent";
import { Box, Text } from "@earendil-works/pi-tui";
import { plural, printable, printableBlock } from "../../platform/text.ts";
import type { Report, Row } from "../../protocol/check-methods.ts";

export const PANEL_ENTRY = "pi-hub-check";

/** As it is stored in the session. */
export type PanelData = { version: 1 } & Pick<Report, "text" | "verdict" | "durationMs" | "fileCount" | "rows">;

const STATUSES: Record<Row["status"], [icon: string, color: ThemeColor]> = {
  clean: ["✅", "success"],
  issues: ["⚠ ", "warning"],
  error: ["✗ ", "error"],
  skipped: ["⊘ ", "dim"],
  pending: ["… ", "muted"],
};

const VERDICTS: Record<Report["verdict"], [words: string, color: ThemeColor]> = {
  clean: ["no new problems", "success"],
  issues: ["problems found", "warning"],
  incomplete: ["not fully checked", "muted"],
};

export function panelData({ text, verdict, durationMs, fileCount, rows }: Report): PanelData {
  return { version: 1, text, verdict, durationMs, fileCount, rows };
}

export const renderPanel: EntryRenderer<PanelData> = ({ data }, { expanded }, theme) => {
  if (data?.version !== 1) return undefined;
  const [verdict, verdictColor] = VERDICTS[data.verdict];
  const subject = data.fileCount > 0 ? plural(data.fileCount, "file") : "late";
  const lines = [
    `${theme.bold("Checks")} · ${subject} · ${theme.fg(verdictColor, verdict)} · ${data.durationMs} ms`,
    ...data.rows.map(({ name, status, detail }) => {
      const [icon, color] = STATUSES[status];
      return `${theme.fg(color, `${icon} ${name.padEnd(9)}${status.padEnd(8)}`)} ${theme.fg("dim", printable(detail))}`;
    }),
    ...(expanded && data.text ? ["", theme.fg("muted", printableBlock(data.text))] : []),
  ];
  const box = new Box(1, 1, (line) => theme.bg("customMessageBg", line));
  box.addChild(new Text(lines.join("\n"), 0, 0));
  return box;
};
