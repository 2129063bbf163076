import { type ExtensionContext, getSelectListTheme } from "@earendil-works/pi-coding-agent";
import { SelectList, Text } from "@earendil-works/pi-tui";
import { printableBlock } from "../../platform/text.ts";
import { selectionBlocks } from "../context/reference-blocks.ts";
import type { PiSession } from "../session.ts";
import type { Choice } from "./choices.ts";
import { framed } from "./frame.ts";

const TITLE = "Editor connection";

export async function pickChoice(
  ctx: ExtensionContext,
  session: PiSession,
  choices: Choice[],
  notes: string[],
): Promise<Choice | undefined> {
  if (ctx.mode !== "tui") {
    const picked = await ctx.ui.select(
      [TITLE, ...notes].join("\n"),
      choices.map(({ label }) => label),
    );
    return choices.find(({ label }) => label === picked);
  }
  return ctx.ui.custom<Choice | undefined>((tui, theme, _keys, done) => {
    const items = choices.map(({ label }) => ({ value: label, label }));
    const list = new SelectList(items, 10, getSelectListTheme());
    list.onSelect = ({ value }) => done(choices.find(({ label }) => label === value));
    list.onCancel = () => done(undefined);
    const preview = new Text("", 1, 1);
    const refresh = (): void => {
      preview.setText(theme.fg("muted", [...notes, previewOf(session)].filter(Boolean).join("\n")));
      tui.requestRender();
    };
    refresh();
    const hint = new Text(theme.fg("dim", "↑↓ move · Enter choose · Esc close"), 1, 0);
    return { ...framed(TITLE, list, [preview, hint], theme), dispose: session.watch(refresh) };
  });
}

function previewOf(session: PiSession): string {
  if (!session.hub.link.window) return "";
  const { selectionContext, selectedTextLineLimit } = session.settings.current.ide;
  if (!selectionContext) return "The selection is not sent, as selectionContext is off.";
  const blocks = session.selection && selectionBlocks(session.selection, session.cwd, selectedTextLineLimit);
  return blocks ? `Your next prompt carries:\n${printableBlock(blocks)}` : "Nothing is selected in the editor.";
}
