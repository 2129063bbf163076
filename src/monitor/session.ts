import { remembered } from "../platform/collections.ts";
import { type LogFiles, readLogs } from "./log-files.ts";
import { ProcessLog } from "./process-log.ts";
import { Tally } from "./tally.ts";

const RECENT_MS = 60 * 60_000;

/** A process together with its children and clients. */
export interface Session {
  main: ProcessLog;
  /** The main one first. */
  processes: ProcessLog[];
  project: string | undefined;
  tally: Tally;
}

export type Found = { files: LogFiles } & ({ session: Session } | { session?: undefined; absence: string });

export async function findSession(folder: string, pid: number | undefined): Promise<Found> {
  const logs = new Map<number, ProcessLog>();
  const files = await readLogs(folder, (row, line) =>
    remembered(logs, row.pid, () => new ProcessLog(row.pid)).take(row, line),
  );
  if (logs.size === 0)
    return { files, absence: files.tornLines > 0 ? "No line of the logs is a row." : "The logs are empty." };
  linkBothWays(logs);
  const main = pid === undefined ? newest(logs) : logs.get(pid);
  if (!main)
    return {
      files,
      absence: pid === undefined ? "No process has rows in the last hour." : `The logs have no rows of pid ${pid}.`,
    };
  const family = new Set([main]);
  for (const member of family) {
    for (const client of member.clients.keys()) family.add(logs.get(client) ?? main);
  }
  const processes = [...family];
  const tally = new Tally();
  for (const member of processes) tally.merge(member.tally);
  return { files, session: { main, processes, tally, project: processes.find(({ project }) => project)?.project } };
}

function linkBothWays(logs: Map<number, ProcessLog>): void {
  for (const log of logs.values()) {
    for (const [pid, time] of log.clients) logs.get(pid)?.owners.set(log.pid, time);
    for (const [pid, time] of log.owners) logs.get(pid)?.clients.set(log.pid, time);
  }
}

/** Of the processes with recent rows, the one that started last; for a child or a client, its latest hub. */
function newest(logs: Map<number, ProcessLog>): ProcessLog | undefined {
  const since = Date.now() - RECENT_MS;
  const recent = [...logs.values()].filter(({ last }) => last >= since);
  const chain = new Set(recent.sort((a, b) => b.first - a.first).slice(0, 1));
  for (const { owners } of chain) {
    const [owner] = [...owners].sort(([, a], [, b]) => b - a).flatMap(([pid]) => logs.get(pid) ?? []);
    if (owner) chain.add(owner);
  }
  return [...chain].at(-1);
}
