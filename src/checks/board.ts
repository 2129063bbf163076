import { Emitter, type Event } from "vscode-jsonrpc/node";
import { remembered } from "../platform/collections.ts";
import { fileStamp } from "../platform/stamp.ts";
import type { ReportedFinding } from "../protocol/check-methods.ts";
import { hashOf, readContent } from "./changes/change.ts";
import type { Lane } from "./lanes/lane.ts";
import type { FileOutcome, Outcome } from "./report/outcome.ts";
import { twinFinder } from "./report/twins.ts";

interface Posting extends FileOutcome {
  postedAt: number;
  /** How the file looked when it was last read, and whether it had this content then. */
  seen?: { stamp: string; isCurrent: boolean };
}

/** What each lane last found in each file. It keeps one problem from being told twice, and feeds the panel. */
export class Board {
  readonly #files = new Map<string, Map<Lane, Posting>>();
  readonly #changed = new Emitter<void>();
  readonly onChange: Event<void> = this.#changed.event;

  /**
   * Records an outcome, and returns it without the problems that another lane has told: since this run started, or at
   * any time if that lane answers for this one.
   */
  post(lane: Lane, outcome: Outcome, startedAt: number): Outcome {
    const files = outcome.files.map((file) => {
      const postings = this.#files.get(file.path) ?? new Map<Lane, Posting>();
      const others = [...postings].flatMap(([other, posting]) =>
        other !== lane && (posting.postedAt >= startedAt || other.answersFor === lane.row) ? [posting] : [],
      );
      const wasTold = twinFinder(others.flatMap(({ findings }) => findings));
      const wasCounted = twinFinder(others.flatMap(({ fixed }) => fixed));
      const findings = file.findings.filter((finding) => !wasTold(finding));
      const stillNew = keepingAges(findings, postings.get(lane)?.findings ?? []);
      if (findings.length + file.fixed.length === 0) postings.delete(lane);
      else postings.set(lane, { ...file, findings: stillNew, postedAt: performance.now() });
      if (postings.size === 0) this.#files.delete(file.path);
      else this.#files.set(file.path, postings);
      return { ...file, findings, fixed: file.fixed.filter((finding) => !wasCounted(finding)) };
    });
    this.#changed.fire();
    return { ...outcome, files };
  }

  /** Keeps only those of a lane's postings that a new look at their files has found again. */
  confirm(lane: Lane, files: FileOutcome[]): void {
    for (const file of files) {
      const posting = this.#files.get(file.path)?.get(lane);
      if (!posting) continue;
      const ages = new Map(posting.findings.map((finding) => [identityOf(finding), finding.age]));
      posting.hash = file.hash;
      posting.seen = undefined;
      posting.findings = file.findings.flatMap((finding) => {
        const age = ages.get(identityOf(finding));
        return age ? [{ ...finding, age }] : [];
      });
    }
    this.#changed.fire();
  }

  /** Forgets what a lane found, as a compiler's findings are all in doubt after any edit. */
  retract(lane: Lane): void {
    for (const [path, postings] of this.#files) {
      if (postings.delete(lane) && postings.size === 0) this.#files.delete(path);
    }
  }

  /** The files in which each lane found something. */
  filesByLane(): Map<Lane, string[]> {
    const byLane = new Map<Lane, string[]>();
    for (const [path, postings] of this.#files) {
      for (const [lane, { findings }] of postings) {
        if (findings.length > 0) remembered(byLane, lane, () => []).push(path);
      }
    }
    return byLane;
  }

  /** The findings in files that still have the content that they were found in. */
  current(): ReportedFinding[] {
    return [...this.#files.values()]
      .flatMap((postings) => [...postings.values()])
      .flatMap((posting) => (posting.findings.length > 0 && isCurrent(posting) ? posting.findings : []));
  }
}

function isCurrent(posting: Posting): boolean {
  const stamp = fileStamp(posting.path);
  if (posting.seen?.stamp !== stamp)
    posting.seen = { stamp, isCurrent: posting.hash === hashOf(readContent(posting.path)) };
  return posting.seen.isCurrent;
}

/** A problem that the agent introduced stays marked as such through its later edits. */
function keepingAges(findings: ReportedFinding[], previous: ReportedFinding[]): ReportedFinding[] {
  const introduced = new Set(previous.filter(({ age }) => age === "new").map(identityOf));
  return findings.map((finding) => (introduced.has(identityOf(finding)) ? { ...finding, age: "new" } : finding));
}

function identityOf({ message, sourceLine }: ReportedFinding): string {
  return `${message}\n${sourceLine}`;
}
