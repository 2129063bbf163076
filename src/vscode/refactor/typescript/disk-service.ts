import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import type TypeScript from "typescript-api";
import { compilerName } from "../../../checks/typescript/file-names.ts";
import { looseFilesConfig, type ProjectConfig, readProjectConfig } from "../../../checks/typescript/project-config.ts";
import { fileStamp } from "../../../platform/stamp.ts";
import { decodeText } from "../../../platform/text.ts";

/**
 * A language service that reads the disk at each request. The editor's own sees a write only once a watcher has, so
 * right after the agent's edit it would answer for the old text.
 */
export class DiskService {
  readonly service: TypeScript.LanguageService;
  readonly #readConfig: () => ProjectConfig;
  readonly #extraRoots = new Set<string>();
  readonly #isLoose: boolean;
  #config: ProjectConfig;
  #round = 0;
  #resolutionsAreOld = false;

  constructor(ts: typeof TypeScript, config: string | undefined, looseOptions: () => TypeScript.CompilerOptions) {
    this.#readConfig = () =>
      config ? readProjectConfig(ts, compilerName(config)) : looseFilesConfig(looseOptions(), []);
    this.#config = this.#readConfig();
    this.#isLoose = config === undefined;
    const host = {
      ...ts.sys,
      useCaseSensitiveFileNames: () => ts.sys.useCaseSensitiveFileNames,
      getCurrentDirectory: () => compilerName(dirname(config ?? [...this.#extraRoots][0] ?? "")),
      getCompilationSettings: () => this.#config.options,
      getProjectReferences: () => this.#config.references,
      getProjectVersion: () => String(this.#round),
      getScriptFileNames: () => [...new Set([...this.#config.rootNames, ...this.#extraRoots])],
      getScriptVersion: fileStamp,
      getScriptSnapshot: (name: string) =>
        fileStamp(name) ? ts.ScriptSnapshot.fromString(decodeText(readFileSync(name))) : undefined,
      getDefaultLibFileName: ts.getDefaultLibFilePath,
      hasInvalidatedResolutions: () => this.#resolutionsAreOld,
      useSourceOfProjectReferenceRedirect: () => true,
    };
    this.service = ts.createLanguageService(host);
  }

  /** The program as the disk has it now, with `paths` in it. */
  refresh(paths: string[]): TypeScript.Program | undefined {
    // A steady set of files keeps the program, but files without a config may be those of another project.
    for (const name of this.#extraRoots) if (this.#isLoose || !fileStamp(name)) this.#extraRoots.delete(name);
    for (const name of paths.map((path) => compilerName(path)))
      if (!this.#config.rootNames.includes(name)) this.#extraRoots.add(name);
    const roots = this.#config.rootNames.join("\n");
    const settingsChanged = this.#config.settingsChanged();
    if (settingsChanged || this.#config.foldersChanged()) this.#config = this.#readConfig();
    this.#config.options.allowJs = true;
    this.#resolutionsAreOld = settingsChanged || roots !== this.#config.rootNames.join("\n");
    this.#round++;
    return this.service.getProgram();
  }
}
