// Runs inside the editor's tsserver, and gives it two more commands. It changes nothing of what tsserver does itself.
import type TypeScript from "typescript-api";
import { TYPE_CHECK_COMMAND } from "../../checks/typescript/api.ts";
import type { Lender } from "../../checks/typescript/syntax-trees.ts";
import { TypeChecker } from "../../checks/typescript/type-checker.ts";
import { TypeScriptActions } from "../refactor/typescript/actions.ts";
import { REFACTOR_COMMAND } from "../refactor/typescript/api.ts";

type ProjectService = TypeScript.server.ProjectService;

const served = new WeakSet<object>();

export default function plugin({ typescript: ts }: { typescript: typeof TypeScript }): TypeScript.server.PluginModule {
  return {
    create({ session, project, languageService }) {
      if (!session || served.has(session)) return languageService;
      served.add(session);
      const { projectService } = project;
      const checker = new TypeChecker({
        ts,
        lenderFor: (config) => lenderOf(ts, projectService, config),
        looseFileOptions: () => looseFileOptions(ts, projectService),
      });
      session.addProtocolHandler(TYPE_CHECK_COMMAND, (request) => {
        return { response: checker.check(request.arguments), responseRequired: true };
      });
      const actions = new TypeScriptActions(ts, () => looseFileOptions(ts, projectService));
      session.addProtocolHandler(REFACTOR_COMMAND, (request) => {
        return { response: actions.answer(request.arguments), responseRequired: true };
      });
      return languageService;
    },
  };
}

function lenderOf(ts: typeof TypeScript, service: ProjectService, config: string | undefined): Lender {
  // Before 5.3 a program wrote its resolved imports into its trees, so two programs could not share them.
  const canShare = ts.versionMajorMinor.localeCompare("5.3", "en", { numeric: true }) >= 0;
  return (fileName) => {
    const projects = config ? [service.configuredProjects.get(service.toPath(config))] : service.inferredProjects;
    const tree = projects.map((project) => canShare && project?.getSourceFile(service.toPath(fileName))).find(Boolean);
    return tree && tree.fileName === fileName && isFrozen(tree) ? tree : undefined;
  };
}

/** tsserver takes apart the tree of an edited buffer to build the next. It never does that to one of a plain string. */
function isFrozen(
  tree: TypeScript.SourceFile & { scriptSnapshot?: { text?: unknown }; redirectInfo?: unknown },
): boolean {
  return typeof tree.scriptSnapshot?.text === "string" && !tree.redirectInfo;
}

/** The user's `js/ts.implicitProjectConfig` settings, which the editor sends to tsserver when it starts. */
function looseFileOptions(ts: typeof TypeScript, service: ProjectService): TypeScript.CompilerOptions {
  const options =
    service.inferredProjects[0]?.getCompilerOptions() ?? Reflect.get(service, "compilerOptionsForInferredProjects");
  return { ...ts.getDefaultCompilerOptions(), ...options, allowJs: true };
}
