import type { ContextEvent } from "@earendil-works/pi-coding-agent";

type Message = ContextEvent["messages"][number];

/**
 * The blocks of one prompt, saved in its message under `piHub`. They are stored as final text, so that every later
 * request repeats them byte for byte and the prompt cache holds.
 */
export interface StoredContext {
  version: 1;
  selection?: string;
  attachments?: string;
}

type Carrier = Message & { piHub?: StoredContext };

export function withContext(message: Message, context: StoredContext): Message {
  const carrier: Carrier = { ...message, piHub: context };
  return carrier;
}

/** A session file may have been edited, so only text counts. */
export function contextText({ selection, attachments }: StoredContext): string {
  return [selection, attachments].filter((text) => typeof text === "string" && text !== "").join("\n\n");
}

/** The messages as the model reads them: each prompt followed by its blocks, and our field gone. */
export function expandContext(messages: Carrier[], keepPastSelections: boolean): Message[] {
  const newestSelection = messages.findLastIndex(({ piHub }) => piHub?.selection);
  return messages.map((carrier, index) => {
    if (carrier.role !== "user" || !carrier.piHub) return carrier;
    const { piHub, ...message } = carrier;
    const text = contextText(keepPastSelections || index === newestSelection ? piHub : { ...piHub, selection: "" });
    if (!text) return message;
    const typed =
      typeof message.content === "string" ? [{ type: "text" as const, text: message.content }] : message.content;
    return { ...message, content: [...typed, { type: "text", text: `\n\n${text}` }] };
  });
}

/** What the user typed. */
export function promptText(content: string | { type: string; text?: string }[]): string {
  return typeof content === "string" ? content : content.map(({ text }) => text ?? "").join("");
}
