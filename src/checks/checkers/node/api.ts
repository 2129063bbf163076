import type { CheckerResult, FileText } from "../checker.ts";

export interface NodeToolRequest {
  /** The folder of the project's copy of the tool. */
  packageFolder: string;
  /** The folder that the user would run the tool in. */
  cwd: string;
  /** Changes whenever a config file that bears on `files` appears, changes or goes. */
  configStamp: string;
  files: FileText[];
}

export interface PrettierRequest extends NodeToolRequest {
  ignoreFiles: string[];
}

export interface EslintRequest extends NodeToolRequest {
  /** The flat config file. Without one, eslintrc files are used. */
  flatConfig: string | undefined;
}

export interface ChildResult extends CheckerResult {
  /** It rests on earlier contents of other files, which this child cannot be made to read again. */
  needsNewChild?: boolean;
}

/** The methods of the child that keeps Prettier and ESLint warm. */
export interface NodeToolsApi {
  prettier: { params: PrettierRequest; result: ChildResult };
  eslint: { params: EslintRequest; result: ChildResult };
  /** The project's own modules that the child has loaded: configs, what they import, and local plugins. */
  projectModules: { params: object; result: string[] };
}
