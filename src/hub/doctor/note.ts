import { printable } from "../../platform/text.ts";

/** One thing that the doctor found. An `error` is something broken; a `warning` only limits what works. */
export interface Note {
  level: "ok" | "warning" | "error";
  message: string;
}

export const ok = (message: string): Note => ({ level: "ok", message });
export const warning = (message: string): Note => ({ level: "warning", message });
export const error = (message: string): Note => ({ level: "error", message });

export function sectionText(title: string, notes: Note[]): string {
  return [title, ...notes.map(({ level, message }) => `  ${level.padEnd(7)}  ${printable(message)}`)].join("\n");
}
