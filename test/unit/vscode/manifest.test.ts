import assert from "node:assert/strict";
import manifest from "../../../package.json" with { type: "json" };
import titles from "../../../package.nls.json" with { type: "json" };

suite("extension manifest", () => {
  const { commands, keybindings } = manifest.contributes;

  test("each key has a condition and a palette command", () => {
    for (const { command, when } of keybindings) {
      assert.ok(when, command);
      assert.ok(
        commands.some((declared) => declared.command === command && declared.category === "Pi"),
        command,
      );
    }
  });

  test("every title is defined, and every defined title is used", () => {
    const used = [...JSON.stringify(manifest).matchAll(/"%([\w.]+)%"/g)].map(([, key]) => key);
    assert.deepEqual([...new Set(used)].sort(), Object.keys(titles).sort());
  });
});
