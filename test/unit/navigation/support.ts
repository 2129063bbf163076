import { closing } from "../../support/cleanup.ts";
import { scratchFolder, useScratchHome } from "../../support/scratch.ts";
import { serveFolders } from "../../support/window.ts";
import { WireClient } from "../../support/wire.ts";

/** A hub without an editor on a new project, and a client in its root. */
export async function serving(files: Record<string, string | Uint8Array>) {
  useScratchHome();
  const root = scratchFolder(files);
  const window = await closing(serveFolders([root]));
  const client = await closing(WireClient.join(window, root));
  return { root, window, client, index: window.hub.project(root).index };
}
