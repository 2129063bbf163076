import { join } from "node:path";
import { inert } from "../platform/blocks.ts";
import { displayPath } from "../platform/paths.ts";
import { printable } from "../platform/text.ts";
import { refusal } from "../protocol/refusal.ts";
import type { REVIEW_METHODS } from "../protocol/review-methods.ts";
import type { PlannedWrite, Verdict } from "../review/approval.ts";
import { fileOf } from "./check-handlers.ts";
import { type HandlersOf, type Request, sessionLabel } from "./session.ts";

const NEWS_LINES = 30;

export const REVIEW_HANDLERS: HandlersOf<typeof REVIEW_METHODS> = {
  "review/propose": ({ path, text }, request) =>
    askUser(request, [{ path: fileOf(request.client, path), bytes: Buffer.from(text) }]),

  async "review/news"(_params, { client }) {
    const news = await client.project.review.takeNews(client.sessionId);
    const lines = [...new Set(news.map(({ path, what }) => `- ${printable(displayPath(client.cwd, path))}: ${what}`))];
    const more = lines.length > NEWS_LINES ? [`- … and ${lines.length - NEWS_LINES} more`] : [];
    const head =
      "The user has reviewed your changes since your last turn. Read these files again before you edit them:";
    return { text: lines.length > 0 ? inert([head, ...lines.slice(0, NEWS_LINES), ...more].join("\n")) : "" };
  },

  async "review/rewind"({ prompts, apply }, { client }) {
    const { review, root } = client.project;
    const target = { session: client.sessionId, prompts };
    const shown = (paths: string[]): string[] => [...new Set(paths)].map((path) => displayPath(client.cwd, path));
    if (!apply) {
      await review.settled();
      return {
        files: shown(review.choose(target, ["pending", "kept"]).map(({ step }) => join(root, step.path))),
        conflicts: [],
        left: [],
      };
    }
    const { changed, conflicts, left } = await review.undo(target, true);
    return { files: shown(changed), conflicts: shown(conflicts.map(({ path }) => path)), left: shown(left) };
  },
};

export function askUser({ client, signal }: Request, writes: PlannedWrite[]): Promise<Verdict> {
  const editor = client.hub.host.reviewEditor;
  if (!editor)
    throw refusal("unavailable", "The user approves each change in the editor, and no window has this folder open.");
  return editor.ask(writes, sessionLabel(client), signal);
}
