import * as vscode from "vscode";
import { groupBy } from "../../platform/collections.ts";
import type { ReportedFinding } from "../../protocol/check-methods.ts";
import { editorUri } from "../checks/documents.ts";
import { fileOf } from "../context/places.ts";
import { problemDocuments } from "../context/problems.ts";
import { sendProblems } from "../context/send-to-pi.ts";
import { type Published, severityOf } from "../diagnostics.ts";
import { flatMapInTurns } from "../in-turns.ts";
import { keepCurrent } from "../keep-current.ts";
import type { Feed, FeedContext } from "./feed.ts";
import { problemTest } from "./filter.ts";
import { labelOf, liveProblems } from "./live-problems.ts";
import type { FromPanel, Problem, ProblemFile } from "./messages.ts";
import { Patches } from "./patches.ts";

export function diagnosticsFeed({ hub, history, signal, post, reveal }: FeedContext): Feed {
  const { projects } = hub;
  const patches = new Patches<ProblemFile>((patch) => post({ type: "problems", ...patch }));
  const changed = new Set(publishedUris());
  let checked = new Map<string, ReportedFinding[]>();

  const readFile = (address: string): ProblemFile | undefined => {
    if (signal.aborted) return undefined;
    const uri = vscode.Uri.parse(address);
    const { listed, isCut } = liveProblems(uri, checked.get(address));
    const problems = listed.map(({ problem }) => problem);
    return problems.length > 0 ? { uri: address, label: labelOf(uri), problems, isCut } : undefined;
  };

  const postProblems = (): Promise<void> => {
    const findings = groupBy(
      projects.flatMap(({ checks }) => checks.board.current()),
      ({ path }) => path,
    );
    const earlier = checked;
    checked = new Map([...findings].map(([path, found]) => [editorUri(path).toString(), found]));
    const uris = new Set([...checked.keys(), ...earlier.keys(), ...changed]);
    changed.clear();
    return patches.update(uris, readFile);
  };

  const send = async ({ filter, uri: wanted, only }: Extract<FromPanel, { type: "sendProblems" }>): Promise<void> => {
    const addresses = patches.keys().filter((address) => address === (wanted ?? address));
    const chosen = await flatMapInTurns(addresses, (address): Published[] => {
      const uri = vscode.Uri.parse(address);
      const passes = only ? (problem: Problem) => isSame(problem, only) : problemTest(filter, labelOf(uri));
      const passing = liveProblems(uri, checked.get(address)).listed.filter(({ problem }) => passes(problem));
      return [[uri, passing.map(({ diagnostic }) => diagnostic)]];
    });
    const file = wanted === undefined ? null : fileOf(vscode.Uri.parse(wanted)).file;
    return sendProblems(hub, {
      type: "diagnostics",
      scope: file ? "file" : "workspace",
      file,
      ...problemDocuments(chosen),
    });
  };

  const indexChanges = projects.map(({ index }) => index.onChange);
  const boardChanges = projects.map(({ checks }) => checks.board.onChange);
  const listeners = vscode.Disposable.from(
    vscode.languages.onDidChangeDiagnostics(({ uris }) => {
      for (const uri of uris) changed.add(uri.toString());
    }),
    keepCurrent([vscode.languages.onDidChangeDiagnostics, ...boardChanges, ...indexChanges], postProblems),
    keepCurrent([history.onChange], () => post({ type: "checks", checks: history.entries })),
    keepCurrent(indexChanges, () => Promise.all(projects.map(({ checks }) => checks.reviewBoard()))),
  );
  return {
    dispose: () => listeners.dispose(),
    async receive(message) {
      if (message.type === "sendProblems") await send(message);
      else if (message.type === "openProblem" && patches.keys().includes(message.uri)) {
        await reveal(vscode.Uri.parse(message.uri), message.line, message.column);
      }
    },
  };
}

/** Those with errors first, as the page lists them, so that the first piece is the first screen. */
function publishedUris(): string[] {
  const files = vscode.languages.getDiagnostics();
  const hasError = groupBy(files, ([, found]) =>
    found.some((diagnostic) => severityOf(diagnostic) === vscode.DiagnosticSeverity.Error),
  );
  return [true, false].flatMap((key) => (hasError.get(key) ?? []).map(([uri]) => uri.toString()).sort());
}

function isSame(a: Problem, b: Problem): boolean {
  return a.line === b.line && a.column === b.column && a.message === b.message;
}
