// The real hub, server and lockfile of a window, with the test in the editor's seat.
import { Hub } from "../../src/hub/hub.ts";
import { Listing } from "../../src/hub/listing.ts";
import { SelectionFeed } from "../../src/hub/selection-feed.ts";
import { startServer } from "../../src/hub/server.ts";
import { canonicalPath } from "../../src/platform/paths.ts";
import { windowRoot } from "../../src/platform/roots.ts";
import { agentDir } from "../../src/platform/state.ts";
import { excerptOfText } from "../../src/protocol/excerpt.ts";
import { notify } from "../../src/protocol/rpc.ts";

/** Its lockfile goes into this process's home, so call `useScratchHome` first. */
export async function serveFolders(folders: string[], { name = "Test Editor", window = undefined, ...host } = {}) {
  const roots = () => folders.map(canonicalPath);
  const hub = new Hub({
    name,
    version: "1.0",
    agentDir: agentDir(),
    folders: roots,
    rootOf: (cwd) => windowRoot(roots(), cwd),
    trustOf: () => "granted",
    notify: () => {},
    ...host,
  });
  const feed = new SelectionFeed(hub);
  const server = await startServer((connection) => hub.accept(connection));
  const listing = new Listing({ port: server.port, token: server.token, ide: name, window });
  listing.publish(folders);
  return {
    hub,
    feed,
    listing,
    port: server.port,
    token: server.token,
    select: (file: string | null, ...spans) => feed.update(() => ({ type: "selection", file, spans })),
    /** Sends an event to the first session that takes its type. */
    send: (event) => notify(hub.sessions(event.type)[0].connection, "event", event),
    async close() {
      listing.withdraw();
      server.close();
      await hub.dispose();
    },
  };
}

export function range(startLine: number, startCharacter: number, endLine: number, endCharacter: number) {
  return { start: { line: startLine, character: startCharacter }, end: { line: endLine, character: endCharacter } };
}

/** A span of `text` that starts at the beginning of line `line`, counted from 0. */
export function span(text: string, line = 0) {
  const lines = text.split("\n");
  return { range: range(line, 0, line + lines.length - 1, lines.at(-1).length - 1), text: excerptOfText(text) };
}
