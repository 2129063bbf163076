import type { Answer, Job, Proposal } from "../../../refactor/job.ts";

/** The tsserver command. VS Code passes on only those that start with an underscore. */
export const REFACTOR_COMMAND = "_piHubRefactor";

export interface TypeScriptRequest {
  /** The tsconfig or jsconfig that holds the job's file. */
  config?: string;
  /** Files that may use what the job is about, whether or not the config lists them. */
  related: string[];
  job: Job;
  /** Which of the actions on offer, counted from the best. */
  choice: number;
}

/** `null` if there are not that many actions. */
export type TypeScriptAnswer = Answer<Proposal | null>;
