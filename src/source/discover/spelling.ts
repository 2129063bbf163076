/** How a system compares file names. */
export interface NameRules {
  ignoresCase: boolean;
  /** A name as people and git write it. macOS may list `é` as `e` and an accent. */
  composed(name: string): string;
}

export function nameRulesOf(platform: NodeJS.Platform = process.platform): NameRules {
  return {
    ignoresCase: platform === "win32" || platform === "darwin",
    composed: (name) => (platform === "darwin" ? name.normalize() : name),
  };
}
