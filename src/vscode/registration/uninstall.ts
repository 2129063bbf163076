// The entry of dist/uninstall.cjs, which the editor runs once the extension is uninstalled.
import { INSTALL_DIR } from "../../install.ts";
import { canonicalPath } from "../../platform/paths.ts";
import { unregister } from "./registry.ts";

void unregister(canonicalPath(INSTALL_DIR));
