import type { Recipe } from "../../checks/servers/recipes.ts";
import { agentDir } from "../../platform/state.ts";
import type { HubClient } from "../../protocol/client.ts";
import { SettingsStore } from "../../settings/store.ts";
import { editorNotes, piNotes, trustNote } from "./connection.ts";
import { error, type Note, ok, sectionText } from "./note.ts";
import { checkerNotes, sampleFiles, serverNotes } from "./toolchain.ts";

const TITLES = {
  editor: "Editor",
  pi: "Pi",
  trust: "Trust",
  settings: "Settings",
  checkers: "Checkers",
  servers: "Language servers (they run in the editor)",
};

export interface Diagnosis {
  root: string;
  /** Whether an editor has the folder open and answers. */
  connected: boolean;
  /** No note is an error. */
  healthy: boolean;
  sections: Record<keyof typeof TITLES, Note[]>;
  text: string;
}

/** Takes the way that Pi would take from the client's folder, and says what it met. It runs no project code. */
export async function diagnose(
  client: HubClient,
  signal?: AbortSignal,
  hasExtensionFor?: (recipe: Recipe) => boolean,
): Promise<Diagnosis> {
  const session = await client.call("session/describe", {}, signal);
  const { root } = session;
  const faults: Note[] = [];
  const settings = new SettingsStore({ agentDir: agentDir(), root }, (problem) => faults.push(error(problem)));
  const { ide } = settings.current;
  const files = await sampleFiles(root);
  const sections: Diagnosis["sections"] = {
    editor: await editorNotes(client.link),
    pi: piNotes(session, ide),
    trust: [trustNote(session)],
    settings: faults.length > 0 ? faults : [ok("Every setting is valid.")],
    checkers: checkerNotes(root, settings, files),
    servers: serverNotes(root, settings, files, hasExtensionFor),
  };
  const filled = Object.entries(sections).filter(([, notes]) => notes.length > 0);
  return {
    root,
    connected: client.link.window !== undefined,
    healthy: filled.every(([, notes]) => notes.every(({ level }) => level !== "error")),
    sections,
    text: filled.map(([name, notes]) => sectionText(TITLES[name as keyof typeof TITLES], notes)).join("\n\n"),
  };
}
