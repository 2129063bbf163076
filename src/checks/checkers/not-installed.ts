/** A check's rejection when the project configures a tool that is not there. The check is skipped, not failed. */
export class NotInstalledError extends Error {
  constructor(tool: string) {
    super(`${tool} is configured but not installed`);
    this.name = "NotInstalledError";
  }
}
