import { basename, dirname } from "node:path";
import { isWithin } from "../../../platform/paths.ts";
import { findPackage, type NodePackage } from "../../node-packages.ts";
import type { FileText } from "../checker.ts";
import { type ConfigRule, type ConfigSearch, packageKey } from "../config-search.ts";
import { NotInstalledError } from "../not-installed.ts";
import type { Tool } from "../tool.ts";

const SCRIPT_ENDINGS = [".js", ".mjs", ".cjs", ".ts", ".mts", ".cts"];

const PRETTIER_CONFIGS: ConfigRule[] = [
  ...["", ".json", ".yaml", ".yml", ".json5", ".toml", ...SCRIPT_ENDINGS].map((ending) => `.prettierrc${ending}`),
  ...SCRIPT_ENDINGS.map((ending) => `prettier.config${ending}`),
  // As a key of its own, or as a dependency of a project that is content with the defaults.
  { name: "package.json", holds: /"prettier"\s*:/ },
  { name: "package.yaml", holds: /^\s*prettier\s*:/m },
];
const PRETTIER_FILES =
  /\.([cm]?[jt]s|[jt]sx|json[5c]?|css|pcss|scss|less|html?|vue|svelte|astro|mdx?|markdown|ya?ml|graphql|gql|hbs|handlebars)$/i;
const ADDS_LANGUAGES = /plugins|parser/;

export const prettier: Tool = {
  row: "prettier",
  name: "prettier",
  reads: "text",
  isInstalled: (path) => findPackage("prettier", dirname(path)) !== undefined,
  configFor(path, folders, { configs }) {
    const config = configs.nearest(folders, PRETTIER_CONFIGS);
    return config && (PRETTIER_FILES.test(path) || configs.holds(config, ADDS_LANGUAGES)) ? config : undefined;
  },
  bind:
    (config, { root, configs, host }) =>
    async (files, signal) => {
      const { folder, manifest } = installed("prettier", config, files);
      const folders = foldersAboveAll(files, configs);
      const workingFolders = folders.filter((above) => isWithin(root, above) || isWithin(dirname(config), above));
      const ignoreFiles = [...configs.all(workingFolders, [".prettierignore", ".gitignore"])];
      const configFiles = [manifest, ...configs.all(folders, [...PRETTIER_CONFIGS, ".editorconfig"])];
      const request = { packageFolder: folder, cwd: dirname(config), files, ignoreFiles };
      return host.check("prettier", request, configFiles, signal);
    },
};

const FLAT_CONFIGS = SCRIPT_ENDINGS.map((ending) => `eslint.config${ending}`);
const ESLINTRC_CONFIGS: ConfigRule[] = [
  ...[".js", ".cjs", ".yaml", ".yml", ".json", ""].map((ending) => `.eslintrc${ending}`),
  packageKey("eslintConfig"),
];
const ESLINT_FILES = /\.([cm]?[jt]s|[jt]sx|vue|svelte|astro)$/i;
/** A flat config can bring in other languages, and ESLint then says whether it did. */
const ESLINT_PLUGIN_FILES = /\.(json[5c]?|mdx?|css|html|ya?ml|graphql|g[jt]s)$/i;

export const eslint: Tool = {
  row: "linters",
  name: "eslint",
  reads: "text",
  isInstalled: (path) => findPackage("eslint", dirname(path)) !== undefined,
  configFor(path, folders, { configs }) {
    if (ESLINT_FILES.test(path))
      return configs.nearest(folders, FLAT_CONFIGS) ?? configs.nearest(folders, ESLINTRC_CONFIGS);
    return ESLINT_PLUGIN_FILES.test(path) ? configs.nearest(folders, FLAT_CONFIGS) : undefined;
  },
  bind:
    (config, { configs, host }) =>
    async (files, signal) => {
      const { folder, manifest } = installed("eslint", config, files);
      const folders = foldersAboveAll(files, configs);
      const flat = FLAT_CONFIGS.includes(basename(config));
      const others = [...configs.all(folders, flat ? ["package.json", ".gitignore"] : ESLINTRC_CONFIGS)];
      // With eslintrc files, only the ignore file of the working directory counts.
      const cwd = dirname((!flat && configs.nearest(folders, [".eslintignore", "package.json"])) || config);
      const request = { packageFolder: folder, cwd, files, flatConfig: flat ? config : undefined };
      return host.check("eslint", request, [manifest, config, ...others], signal);
    },
};

/** The copy beside the config, else one that a package below it has. */
function installed(name: string, config: string, [file]: FileText[]): NodePackage {
  const found = findPackage(name, dirname(config)) ?? (file && findPackage(name, dirname(file.path)));
  if (!found) throw new NotInstalledError(name);
  return found;
}

function foldersAboveAll(files: FileText[], configs: ConfigSearch): string[] {
  return [...new Set(files.flatMap(({ path }) => configs.foldersAbove(path)))];
}
