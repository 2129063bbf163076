// TypeScript's own refactorings, as edits of the text on disk. This runs inside the editor's tsserver.

import { LRUCache } from "lru-cache";
import type TypeScript from "typescript-api";
import { compilerName } from "../../../checks/typescript/file-names.ts";
import { groupBy, remembered } from "../../../platform/collections.ts";
import { canonicalPath } from "../../../platform/paths.ts";
import { fileStamp } from "../../../platform/stamp.ts";
import { contentHash, errorMessage, splitLines } from "../../../platform/text.ts";
import { chooseFix } from "../../../refactor/fixes.ts";
import { answerOf, Declined, decline, type FileEdit, type Job, type JobOf } from "../../../refactor/job.ts";
import { indentUnitOf } from "../../../refactor/layout.ts";
import type { TypeScriptAnswer, TypeScriptRequest } from "./api.ts";
import { type Actions, type Changes, textEdits } from "./context.ts";
import { DiskService } from "./disk-service.ts";
import { extraction } from "./extract.ts";
import { renameChanges } from "./rename.ts";

const IDLE_MS = 10 * 60_000;

export class TypeScriptActions {
  readonly #ts: typeof TypeScript;
  readonly #looseOptions: () => TypeScript.CompilerOptions;
  readonly #services = new LRUCache<string, DiskService>({
    max: 2,
    ttl: IDLE_MS,
    ttlAutopurge: true,
    updateAgeOnGet: true,
    dispose: ({ service }) => service.dispose(),
  });

  constructor(ts: typeof TypeScript, looseOptions: () => TypeScript.CompilerOptions) {
    this.#ts = ts;
    this.#looseOptions = looseOptions;
  }

  answer({ config, related, job, choice }: TypeScriptRequest): TypeScriptAnswer {
    const disk = this.#services.get(config ?? "") ?? new DiskService(this.#ts, config, this.#looseOptions);
    this.#services.set(config ?? "", disk);
    const program = disk.refresh([job.path, ...related, ...("to" in job && fileStamp(job.to) ? [job.to] : [])]);
    return answerOf(() => {
      const file = program?.getSourceFile(compilerName(job.path));
      if (!program || !file) return decline("the compiler does not take this file");
      if (contentHash(file.text) !== job.base) decline("the file has just changed");
      const unit = indentUnitOf(file.text, "  ");
      const size = unit === "\t" ? 4 : unit.length;
      const format = {
        ...this.#ts.getDefaultFormatCodeSettings("\n"),
        indentSize: size,
        tabSize: size,
        convertTabsToSpaces: unit !== "\t",
      };
      const preferences = preferencesFor(program, file);
      const actions: Actions = { ts: this.#ts, service: disk.service, program, file, format, preferences };
      const changes = unlessItFails(() => changesFor(actions, job, choice));
      if (changes && job.kind !== "quickFix") checkKeepsComments(file, changes);
      return changes ? { files: fileEdits(program, job, changes), notes: [] } : null;
    });
  }
}

/** The server's refactorings fail their own assertions on some valid code, where another backend may yet succeed. */
function unlessItFails<T>(action: () => T): T {
  try {
    return action();
  } catch (error) {
    return decline(
      error instanceof Declined ? error.message : `TypeScript failed: ${splitLines(errorMessage(error))[0]}`,
    );
  }
}

/** Left to itself, the server writes a new file's imports without extensions wherever the compiler accepts that. */
function preferencesFor(program: TypeScript.Program, file: TypeScript.SourceFile): TypeScript.UserPreferences {
  const isWritten = (pattern: RegExp): boolean =>
    program.getRootFileNames().some((name) => pattern.test(program.getSourceFile(name)?.text ?? ""));
  const hasExtensions = isWritten(/\bfrom\s*["']\.[^"'\n]*\.[cm]?[jt]sx?["']/);
  // With no example to follow, JavaScript gets the spelling that Node and browsers need.
  const needsExtensions = (): boolean =>
    /\.m?js$/.test(file.fileName) && !isWritten(/\bfrom\s*["']\.[^"'\n]*\/[^"'\n.]+["']/);
  return {
    allowTextChangesInNewFiles: true,
    includeCompletionsForModuleExports: true,
    provideRefactorNotApplicableReason: true,
    quotePreference: "auto",
    importModuleSpecifierEnding: hasExtensions || needsExtensions() ? "js" : "auto",
  };
}

/** The server prints moved code anew, and now and then leaves a comment out. */
function checkKeepsComments({ fileName, text }: TypeScript.SourceFile, changes: Changes): void {
  const written = changes
    .flatMap(textEdits)
    .map((edit) => edit.text)
    .join("\n");
  const removed = changes
    .filter((change) => change.fileName === fileName)
    .flatMap(textEdits)
    .map(({ start, end }) => text.slice(start, end));
  const comments = removed.flatMap((part) => part.match(/(?<=^|\s)\/[/*].*/gm) ?? []);
  if (comments.some((comment) => !written.includes(comment.trim().replace(/\*\/.*/, ""))))
    decline("it would drop a comment");
}

function changesFor(actions: Actions, job: Job, choice: number): Changes | undefined {
  const { service, file, format, preferences } = actions;
  if (job.kind === "extractFunction") return extraction(actions, job, choice);
  if (choice > 0) return undefined;
  if (job.kind === "rename") return renameChanges(actions, job);
  if (job.kind === "moveToFile") return symbolMove(actions, job);
  if (job.kind === "quickFix") return quickFix(actions, job);
  return job.kind === "moveFile"
    ? service.getEditsForFileRename(file.fileName, compilerName(job.to), format, preferences)
    : undefined;
}

function symbolMove(
  { ts, service, file, format, preferences }: Actions,
  { at, to, symbol }: JobOf<"moveToFile">,
): Changes | undefined {
  const isPart = (statement: TypeScript.Statement): boolean =>
    ts.getNameOfDeclaration(statement as TypeScript.DeclarationStatement)?.getText(file) === symbol;
  const holder = file.statements.find(({ pos, end }) => pos <= at && at < end);
  if (!holder || ts.isImportDeclaration(holder) || ts.isExportDeclaration(holder))
    decline(`${symbol} is declared in another file`);
  const statements = file.statements.filter((statement) => statement === holder || isPart(statement));
  const [first = holder, last = holder] = [statements[0], statements.at(-1)];
  if (file.statements.indexOf(last) - file.statements.indexOf(first) >= statements.length)
    decline(`the declarations of ${symbol} stand apart`);
  const range = { pos: first.getStart(file), end: last.end };
  const result = service.getEditsForRefactor(
    file.fileName,
    format,
    range,
    "Move to file",
    "Move to file",
    preferences,
    { targetFile: compilerName(to) },
  );
  return result?.notApplicableReason ? decline(result.notApplicableReason) : result?.edits;
}

function quickFix({ service, file: { fileName }, format, preferences }: Actions, job: JobOf<"quickFix">): Changes {
  const onLine = ({ start = -1, length = 0 }: TypeScript.Diagnostic): boolean =>
    start <= job.end && start + length >= job.start;
  const fixesOf = (problems: TypeScript.Diagnostic[]): TypeScript.CodeFixAction[] =>
    problems
      .filter(onLine)
      .flatMap(({ start = 0, length = 0, code }) =>
        service.getCodeFixesAtPosition(fileName, start, start + length, [code], format, preferences),
      );
  const errors = fixesOf([...service.getSyntacticDiagnostics(fileName), ...service.getSemanticDiagnostics(fileName)]);
  const fixes = errors.length > 0 ? errors : fixesOf(service.getSuggestionDiagnostics(fileName));
  // A fix with commands installs packages, and one that silences the error mends nothing.
  const edits = fixes.filter(
    ({ commands, changes, fixName }) => !commands?.length && changes.length > 0 && fixName !== "disableJsDiagnostics",
  );
  return chooseFix(
    edits.map(({ description, changes }) => ({ title: description, changes })),
    job.fix,
  ).changes;
}

function fileEdits(program: TypeScript.Program, job: Job, changes: Changes): FileEdit[] {
  const moved = job.kind === "moveFile" ? [{ fileName: compilerName(job.path), textChanges: [] }] : [];
  // The compiler spells a file as the first import of it does, which may be in another case or through a link.
  const paths = new Map<string, string>();
  const byFile = groupBy<TypeScript.FileTextChanges, string>([...changes, ...moved], ({ fileName }) =>
    remembered(paths, fileName, () => canonicalPath(fileName)),
  );
  const config = program.getCompilerOptions().configFile as TypeScript.SourceFile | undefined;
  return [...byFile].map(([path, own]) => {
    const fileName = own[0]?.fileName ?? path;
    const text = (program.getSourceFile(fileName) ?? (config?.fileName === fileName ? config : undefined))?.text;
    const moveTo = job.kind === "moveFile" && path === job.path ? job.to : undefined;
    return { path, base: text === undefined ? null : contentHash(text), edits: own.flatMap(textEdits), moveTo };
  });
}
