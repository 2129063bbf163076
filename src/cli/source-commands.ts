import type { Command } from "./command.ts";

export const SOURCE_COMMANDS: Command[] = [];
