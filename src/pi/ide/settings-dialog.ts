import { type ExtensionContext, getSettingsListTheme } from "@earendil-works/pi-coding-agent";
import { type SettingItem, SettingsList } from "@earendil-works/pi-tui";
import { errorMessage } from "../../platform/text.ts";
import { IdeSection } from "../../settings/ide-section.ts";
import type { Scope } from "../../settings/layers.ts";
import type { SettingsStore } from "../../settings/store.ts";
import { framed } from "./frame.ts";

type Field = { type?: string; enum?: unknown[]; description?: string };

/** Edits the `ide` settings that have a few values to choose from. Each change is saved at once. */
export async function editSettings(ctx: ExtensionContext, store: SettingsStore, scope: Scope): Promise<void> {
  const title = scope === "user" ? "User settings" : "Workspace settings";
  let saving = Promise.resolve();
  const save = (key: string, value: string, onFailure?: () => void): void => {
    saving = saving
      .then(() => store.update(scope, "ide", key, JSON.parse(value)))
      .catch((error) => {
        ctx.ui.notify(errorMessage(error), "error");
        onFailure?.();
      });
  };
  const items = itemsAt(store, scope);
  if (ctx.mode === "tui") {
    await ctx.ui.custom<void>((_tui, theme, _keys, done) => {
      const onChange = (key: string, value: string): void => save(key, value, done);
      return framed(title, new SettingsList(items, items.length, getSettingsListTheme(), onChange, done), [], theme);
    });
  } else {
    const labels = items.map(({ id, currentValue }) => `${id}: ${currentValue}`);
    const item = items[labels.indexOf((await ctx.ui.select(title, labels)) ?? "")];
    const value = item && (await ctx.ui.select(`${item.id}\n${item.description}`, item.values ?? []));
    if (item && value) save(item.id, value);
  }
  await saving;
}

function itemsAt(store: SettingsStore, scope: Scope): SettingItem[] {
  const here: Record<string, unknown> = store.at(scope).ide;
  const inForce: Record<string, unknown> = store.current.ide;
  return Object.entries<Field>(IdeSection.properties).flatMap(([key, field]) => {
    const values = field.type === "boolean" ? [true, false] : field.enum;
    if (!values) return [];
    const overridden = here[key] === inForce[key] ? "" : ` This workspace sets it to ${inForce[key]}.`;
    const description = `${field.description}${overridden}`;
    return [{ id: key, label: key, description, currentValue: String(here[key]), values: values.map(String) }];
  });
}
