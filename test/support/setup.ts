import fc from "fast-check";
import { useScratchHome } from "./scratch.ts";

useScratchHome();
fc.configureGlobal({ seed: 20270102 });
