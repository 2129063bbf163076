import assert from "node:assert/strict";
import { agentDir } from "../../../src/platform/state.ts";
import { Refactorer } from "../../../src/refactor/refactorer.ts";
import { SettingsStore } from "../../../src/settings/store.ts";
import { SourceIndex } from "../../../src/source/source-index.ts";
import { closing } from "../../support/cleanup.ts";
import { scratchFolder, useScratchHome } from "../../support/scratch.ts";
import { typeScriptEditor } from "./typescript-editor.ts";

suite("a preview that skipped the type check", () => {
  test("is not applied if it fails that check, and the next preview is the edit that passes", async () => {
    useScratchHome();
    // Without its last export, a.ts would share its Object with the global one.
    const root = scratchFolder({
      "tsconfig.json": '{ "compilerOptions": { "lib": ["es5"], "types": [] } }',
      "a.ts": "const Object = 1;\nexport function f() {}\n",
    });
    const settings = new SettingsStore({ agentDir: agentDir(), root }, assert.fail);
    const index = new SourceIndex({ root, settings, notify: assert.fail });
    const refactorer = new Refactorer({ root, settings, index, editor: typeScriptEditor() });
    await closing({ close: () => Promise.all([refactorer.dispose(), index.dispose()]) });
    const move = (options: object) =>
      refactorer.run(
        { kind: "moveToFile", path: "a.ts", symbol: "f", to: "b.ts", ...options },
        { cwd: root, sessionId: "" },
        async (_planned, write) => write().then(() => ({ text: "" })),
        new AbortController().signal,
      );

    const unchecked = await move({ preview: true });
    assert.equal(unchecked.backend, "lsp");
    await assert.rejects(move({ previewId: unchecked.previewId }), /no longer the one/);
    const checked = await move({ preview: true });
    assert.match(checked.diff, /^\+export \{\};/m);
    assert.equal((await move({ previewId: checked.previewId })).backend, "tree-sitter");
  });
});
