import { errorMessage } from "../platform/text.ts";
import type { ProjectLink } from "./project-link.ts";
import { sdk } from "./sdk.ts";
import { serverFactory } from "./server.ts";
import { type Binding, PROJECT_TOOLS } from "./tools.ts";

/** Serves one project on stdio until the input closes or `signal` aborts. */
export async function serveOverStdio(link: ProjectLink, signal: AbortSignal): Promise<void> {
  const complain = (error: unknown): void => console.error(`pi-hub mcp: ${errorMessage(error)}`);
  const project = link.access();
  // The index loads while the SDK does, and while the client gets ready.
  await project.hub.call("source/start", {}, signal).catch(complain);
  const binding: Binding = { use: (_purpose, work) => work(project) };
  const create = serverFactory(PROJECT_TOOLS, `These tools work on ${project.folder}. Paths are relative to it.`);
  const handle = sdk().serveStdio(() => create(() => binding), { onerror: complain });
  await new Promise((resolve) => {
    process.stdin.once("end", resolve).once("close", resolve);
    signal.addEventListener("abort", resolve);
    if (signal.aborted) resolve(undefined);
  });
  await handle.close();
}
