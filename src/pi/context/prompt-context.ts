import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { Text } from "@earendil-works/pi-tui";
import { printableBlock } from "../../platform/text.ts";
import type { PiSession } from "../session.ts";
import { countInjected } from "../usage.ts";
import { type Attachment, attachmentBlocks, attachmentsIn } from "./attachments.ts";
import { selectionBlocks } from "./reference-blocks.ts";
import { contextText, expandContext, promptText, type StoredContext, withContext } from "./stored-context.ts";

const ENTRY_TYPE = "pi-hub-context";

/** What the editor showed when the user submitted. A queued prompt becomes a message much later. */
interface Submission {
  text: string;
  selection: string | undefined;
  attached: Attachment[];
  /** Those too whose markers the user had deleted. */
  offered: Attachment[];
}

/** Adds the selection, mentions and problems to the prompts that the user submits, and to nothing else. */
export function registerPromptContext(pi: ExtensionAPI, session: () => PiSession | undefined): void {
  let submissions: Submission[] = [];
  let undisplayed: StoredContext[] = [];

  pi.on("input", ({ text, source, streamingBehavior }) => {
    const current = session();
    if (!streamingBehavior) submissions = [];
    if (current && source !== "extension") submissions.push(submit(current, text));
  });

  pi.on("message_end", async ({ message }) => {
    if (message.role !== "user") return undefined;
    const submission = takeSubmission(submissions, promptText(message.content));
    if (!submission) return undefined;
    session()?.attachments.forget(submission.offered);
    const attachments = (await attachmentBlocks(submission.attached)).join("\n\n") || undefined;
    const context: StoredContext = { version: 1, selection: submission.selection, attachments };
    if (!contextText(context)) return undefined;
    countInjected("selection", context.selection);
    countInjected("attachments", attachments);
    if (session()?.settings.current.ide.displaySelectionMessages) undisplayed.push(context);
    return { message: withContext(message, context) };
  });

  pi.on("context", ({ messages }) => {
    // By now the prompt is in the transcript, so the entry lands below it.
    for (const context of undisplayed) pi.appendEntry(ENTRY_TYPE, context);
    undisplayed = [];
    return { messages: expandContext(messages, session()?.settings.current.ide.keepPastSelectionContext ?? true) };
  });

  pi.registerEntryRenderer<StoredContext>(ENTRY_TYPE, ({ data }, _options, theme) => {
    return new Text(theme.fg("dim", printableBlock(data ? contextText(data) : "")), 1, 0);
  });
}

function submit(session: PiSession, text: string): Submission {
  const { selectionContext, selectedTextLineLimit } = session.settings.current.ide;
  const offered = session.attachments.waiting;
  const attached = attachmentsIn(text, offered);
  const ambient = selectionContext && !attached.some(({ isRange }) => isRange) ? session.selection : undefined;
  return {
    text,
    offered,
    attached,
    selection: ambient && selectionBlocks(ambient, session.cwd, selectedTextLineLimit),
  };
}

/** The submission of this very text; else, as a template or an extension rewrote it, the oldest. */
function takeSubmission(submissions: Submission[], text: string): Submission | undefined {
  const same = submissions.findIndex((submission) => submission.text === text);
  return submissions.splice(Math.max(same, 0), 1)[0];
}
