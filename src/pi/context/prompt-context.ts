import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { Text } from "@earendil-works/pi-tui";
import { printableBlock } from "../../platform/text.ts";
import type { PiSession } from "../session.ts";
import { countInjected } from "../usage.ts";
import { type Attachment, attachmentBlocks, attachmentsIn } from "./attachments.ts";
import { selectionBlocks } from "./reference-blocks.ts";
import { contextText, expandContext, promptText, type StoredContext, withContext } from "./stored-context.ts";
import { Submissions } from "./submissions.ts";

const ENTRY_TYPE = "pi-hub-context";

/** What the editor showed when the user submitted. A queued prompt becomes a message much later. */
interface Submission {
  selection: string | undefined;
  attachments: Promise<string[]>;
  /** Those too whose markers the user had deleted. */
  offered: Attachment[];
}

/** Adds the selection, mentions and problems to the prompts that the user submits, and to nothing else. */
export function registerPromptContext(pi: ExtensionAPI, session: () => PiSession | undefined): void {
  const submissions = new Submissions<Submission | undefined>();
  let undisplayed: StoredContext[] = [];

  const keepsPastSelections = (): boolean => session()?.settings.current.ide.keepPastSelectionContext ?? true;

  pi.on("input", (input, ctx) => {
    const current = session();
    // An extension's prompt takes its turn too, or it would get the blocks of one that the user has queued.
    const submission = current && input.source !== "extension" ? submit(current, input.text) : undefined;
    submissions.add(input, !ctx.hasPendingMessages(), submission);
  });

  pi.on("message_end", async ({ message }) => {
    if (message.role !== "user") return undefined;
    const submission = submissions.take(promptText(message.content));
    if (!submission) return undefined;
    session()?.attachments.forget(submission.offered);
    const attachments = (await submission.attachments).join("\n\n") || undefined;
    const context: StoredContext = { version: 1, selection: submission.selection, attachments };
    if (!contextText(context)) return undefined;
    countInjected("selection", context.selection);
    countInjected("attachments", attachments);
    if (session()?.settings.current.ide.displaySelectionMessages) undisplayed.push(context);
    return { message: withContext(message, context) };
  });

  // Not `context`: a change there makes Pi fold later system messages into the first, which loses the prompt cache.
  pi.on("context_with_system", ({ messages }) => {
    // By now the prompt is in the transcript, so the entry lands below it.
    for (const context of undisplayed) pi.appendEntry(ENTRY_TYPE, context);
    undisplayed = [];
    return { messages: expandContext(messages, keepsPastSelections()) };
  });

  // The summary is written without the hook above, and would not know what "fix this" was about.
  pi.on("session_before_compact", ({ preparation }) => {
    preparation.messagesToSummarize = expandContext(preparation.messagesToSummarize, keepsPastSelections());
    preparation.turnPrefixMessages = expandContext(preparation.turnPrefixMessages, keepsPastSelections());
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
    offered,
    attachments: attachmentBlocks(attached),
    selection: ambient && selectionBlocks(ambient, session.cwd, selectedTextLineLimit),
  };
}
