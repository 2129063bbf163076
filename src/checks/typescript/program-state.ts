import type TypeScript from "typescript-api";
import { remembered } from "../../platform/collections.ts";
import { canonicalPath } from "../../platform/paths.ts";
import type { Finding } from "../../protocol/findings.ts";

/** What the compiler keeps on a source file, and its own builder relies on. */
type WithImports = TypeScript.SourceFile & { imports?: readonly TypeScript.StringLiteralLike[] };
/** The last flag emits declarations whatever the options say, without checking the bodies first. */
type ForcingEmit = (...args: [...Parameters<TypeScript.Program["emit"]>, forceDeclarations: boolean]) => unknown;

/** The trees in which some program has found a problem. Programs share their trees. */
const troubled = new WeakSet<TypeScript.SourceFile>();

/** One immutable program, and all that has been worked out about it. Files go by the program's own names. */
export class ProgramState {
  readonly program: TypeScript.Program;
  readonly #ts: typeof TypeScript;
  readonly #findings = new Map<string, Finding[]>();
  readonly #shapes = new Map<string, string>();
  #importers: Map<string, string[]> | undefined;

  constructor(ts: typeof TypeScript, program: TypeScript.Program) {
    this.#ts = ts;
    this.program = program;
  }

  /** The files that are the project's own code. */
  get ownFiles(): TypeScript.SourceFile[] {
    return this.program
      .getSourceFiles()
      .filter((file) => !this.program.isSourceFileDefaultLibrary(file) && !file.fileName.includes("/node_modules/"));
  }

  /** None for a file that the program does not hold. */
  findingsOf(name: string): Finding[] {
    return remembered(this.#findings, name, () => {
      const file = this.program.getSourceFile(name);
      if (!file) return [];
      const { declaration, composite } = this.program.getCompilerOptions();
      const diagnostics = [
        ...this.program.getSyntacticDiagnostics(file),
        ...this.program.getSemanticDiagnostics(file),
        ...(declaration || composite ? this.program.getDeclarationDiagnostics(file) : []),
      ];
      const findings = this.#ts
        .sortAndDeduplicateDiagnostics(diagnostics)
        .filter(({ category }) => category === this.#ts.DiagnosticCategory.Error)
        .map((diagnostic) => this.#finding(file, diagnostic));
      if (findings.length > 0) troubled.add(file);
      return findings;
    });
  }

  /** The findings, unless they would cost a check of a text in which none were ever seen. */
  likelyFindingsOf(name: string): Finding[] {
    const file = this.program.getSourceFile(name);
    return file && troubled.has(file) ? this.findingsOf(name) : (this.#findings.get(name) ?? []);
  }

  /** All that other files can see of this one: its declaration file. Empty if the program does not hold it. */
  shapeOf(name: string): string {
    return remembered(this.#shapes, name, () => {
      const file = this.program.getSourceFile(name);
      if (!file) return "";
      let shape = `//\n${file.text}`;
      const keep = (_name: string, text: string): void => {
        shape = `//\n${text}`;
      };
      if (!file.isDeclarationFile) (this.program.emit as ForcingEmit)(file, keep, undefined, true, undefined, true);
      return shape;
    });
  }

  /** Whether files can depend on this one without importing it. */
  isGlobal(name: string): boolean {
    const file = this.program.getSourceFile(name);
    if (!file || name.endsWith(".json")) return false;
    const isModule =
      this.#ts.isExternalModule(file) || ("commonJsModuleIndicator" in file && !!file.commonJsModuleIndicator);
    return !isModule || /^\s*declare (?:global|module ["'])/m.test(this.shapeOf(name));
  }

  importersOf(name: string): string[] {
    if (!this.#importers) {
      this.#importers = new Map();
      for (const file of this.ownFiles) {
        for (const target of new Set(this.#importsOf(file).values())) {
          if (target) remembered(this.#importers, target, () => []).push(file.fileName);
        }
      }
    }
    return this.#importers.get(name) ?? [];
  }

  /** Whether the file's shape is built from any of `modules`, and so changes with them though it reads the same. */
  passesOn(name: string, modules: ReadonlySet<string>): boolean {
    const file = this.program.getSourceFile(name);
    const imports = file ? this.#importsOf(file) : new Map<string, string | undefined>();
    const { importedFiles } = this.#ts.preProcessFile(this.shapeOf(name), true, true);
    // The compiler may have written an import of its own, for a type that it inferred. That could be any module.
    return importedFiles.some(({ fileName }) => !imports.has(fileName) || modules.has(imports.get(fileName) ?? ""));
  }

  /** Takes over what `earlier` knew of the files that a change did not affect. */
  inherit(earlier: ProgramState, affected: ReadonlySet<string>): void {
    for (const [name, findings] of earlier.#findings) if (!affected.has(name)) this.#findings.set(name, findings);
    for (const [name, shape] of earlier.#shapes) if (!affected.has(name)) this.#shapes.set(name, shape);
  }

  /** The file that each specifier leads to. */
  #importsOf(file: WithImports): Map<string, string | undefined> {
    const checker = this.program.getTypeChecker();
    const targetOf = (specifier: TypeScript.Node): string | undefined =>
      checker.getSymbolAtLocation(specifier)?.declarations?.[0]?.getSourceFile().fileName;
    return new Map((file.imports ?? []).map((specifier) => [specifier.text, targetOf(specifier)]));
  }

  #finding(file: TypeScript.SourceFile, { start = 0, code, messageText }: TypeScript.Diagnostic): Finding {
    const { line, character } = file.getLineAndCharacterOfPosition(start);
    const message = this.#ts.flattenDiagnosticMessageText(messageText, "\n");
    const place = { path: canonicalPath(file.fileName), line: line + 1, column: character + 1 };
    return { ...place, severity: "error", source: "ts", code: String(code), message };
  }
}
