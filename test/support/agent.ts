import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "./scratch.ts";
import type { WireClient } from "./wire.ts";

/** Makes the calls that Pi's hooks make around its tools, for tests that need no model. */
export class Agent {
  readonly client: WireClient;
  readonly cwd: string;

  constructor(client: WireClient, cwd: string) {
    this.client = client;
    this.cwd = cwd;
  }

  /** Writes the files, or deletes those given as null, and returns the report. */
  write(files: Record<string, string | Uint8Array | null>) {
    return this.#around({ paths: Object.keys(files) }, () => {
      for (const [name, content] of Object.entries(files)) {
        if (content === null) rmSync(join(this.cwd, name));
        else writeFiles(this.cwd, { [name]: content });
      }
    });
  }

  /** Runs `work` as a shell command that names no file would run. */
  run(work: () => unknown) {
    return this.#around({ anyFile: true }, work);
  }

  late(mode = "wait") {
    return this.client.call("checks/late", { mode });
  }

  list(...files: string[]) {
    return this.client.call("fullCheck", { files });
  }

  /** The findings of a report and of its pending checks together, each as `file:line code`. */
  async settled(report) {
    return [...this.places(report), ...(report.pending ? this.places(await this.late()) : [])];
  }

  places({ findings }) {
    return findings.map(({ path, line, code, age }) => {
      const file = path.slice(this.cwd.length + 1).replaceAll("\\", "/");
      return [`${file}:${line}`, code, age === "unknown" && "?"].filter(Boolean).join(" ");
    });
  }

  async #around(call: { paths?: string[]; anyFile?: boolean }, work: () => unknown) {
    const id = randomUUID();
    await this.client.call("checks/begin", { id, ...call });
    await work();
    return this.client.call("fullCheck", { calls: [{ id, paths: call.paths }] });
  }
}
