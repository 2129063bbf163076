import fc from "fast-check";
import { cleanUp } from "./cleanup.ts";
import { useScratchHome } from "./scratch.ts";

useScratchHome();
fc.configureGlobal({ seed: 20270102 });

export const mochaHooks = { afterEach: cleanUp };
