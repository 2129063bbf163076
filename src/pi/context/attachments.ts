import { readFileSync, statSync } from "node:fs";
import { decodeText } from "../../platform/text.ts";
import { excerptOfText } from "../../protocol/excerpt.ts";
import type { Excerpt, IdeEvent, Problems, Reference, Span } from "../../protocol/ide.ts";
import { markerIndex, modelPath, placeLabel, problemsMarker } from "./markers.ts";
import { type ProblemsText, problemsBlocks, problemsText } from "./problems-blocks.ts";
import { mentionBlock } from "./reference-blocks.ts";

/** Beyond this many waiting markers, the oldest are forgotten. */
const MAX_WAITING = 200;
/** A larger file is mentioned by name alone. */
const MAX_MENTIONED_BYTES = 2 * 1024 * 1024;

export type Attachment = { marker: string; isRange: boolean } & (
  | { kind: "mention"; block(): string }
  | { kind: "problems"; text: ProblemsText }
);

/** What the user sent from the editor, waiting behind its marker for a prompt that still has that marker. */
export class Attachments {
  readonly #cwd: string;
  readonly #waiting = new Map<string, Attachment>();

  constructor(cwd: string) {
    this.#cwd = cwd;
  }

  /** Returns the markers to paste. */
  add(event: IdeEvent): string[] {
    const added = event.type === "diagnostics" ? [this.#problems(event)] : this.#mentions(event);
    for (const attachment of added) {
      this.#waiting.delete(attachment.marker);
      this.#waiting.set(attachment.marker, attachment);
    }
    for (const marker of [...this.#waiting.keys()].slice(0, -MAX_WAITING)) this.#waiting.delete(marker);
    return added.map(({ marker }) => marker);
  }

  get waiting(): Attachment[] {
    return [...this.#waiting.values()];
  }

  forget(attachments: Attachment[]): void {
    for (const attachment of attachments) {
      if (this.#waiting.get(attachment.marker) === attachment) this.#waiting.delete(attachment.marker);
    }
  }

  #mentions(mention: Reference): Attachment[] {
    const { file } = mention;
    if (file === null) return [];
    const path = modelPath(this.#cwd, file);
    const spans: (Span | undefined)[] = mention.spans.length > 0 ? mention.spans : [undefined];
    return spans.map((span) => {
      const marker = `@${placeLabel(path, span)}`;
      const block = (): string => mentionBlock(mention, span ?? { text: fileExcerpt(file) }, path, marker);
      return { kind: "mention", marker, isRange: span !== undefined, block };
    });
  }

  #problems(problems: Problems): Attachment {
    const marker = problemsMarker(problems, problems.file === null ? undefined : modelPath(this.#cwd, problems.file));
    const text = problemsText(problems, marker, this.#cwd);
    return { kind: "problems", marker, isRange: problems.scope === "selection", text };
  }
}

/** The attachments whose markers stand in `prompt`, in the order in which they do. */
export function attachmentsIn(prompt: string, candidates: Attachment[]): Attachment[] {
  const found: { attachment: Attachment; index: number }[] = [];
  let rest = prompt;
  // Longest first, each blanked once it is found, so that one marker is never found inside another.
  for (const attachment of candidates.toSorted((a, b) => b.marker.length - a.marker.length)) {
    const index = markerIndex(rest, attachment.marker);
    if (index < 0) continue;
    found.push({ attachment, index });
    rest = rest.replaceAll(attachment.marker, " ".repeat(attachment.marker.length));
  }
  return found.sort((a, b) => a.index - b.index).map(({ attachment }) => attachment);
}

export async function attachmentBlocks(attachments: Attachment[]): Promise<string[]> {
  const mentions = attachments.flatMap((attachment) => (attachment.kind === "mention" ? [attachment.block()] : []));
  const problems = attachments.flatMap((attachment) => (attachment.kind === "problems" ? [attachment.text] : []));
  return [...mentions, ...(await problemsBlocks(problems))];
}

/** Nothing for a folder, a binary, a huge file or one that has gone; Pi's own tools explain those. */
function fileExcerpt(file: string): Excerpt | undefined {
  try {
    const stats = statSync(file);
    if (!stats.isFile() || stats.size > MAX_MENTIONED_BYTES) return undefined;
    const text = decodeText(readFileSync(file));
    return text.includes("\0") ? undefined : excerptOfText(text.replace(/\r?\n$/, ""));
  } catch {
    return undefined;
  }
}
