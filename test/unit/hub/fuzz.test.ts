import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { Check } from "typebox/value";
import { statePath } from "../../../src/platform/state.ts";
import { rememberedTrust, rememberTrust } from "../../../src/platform/trust.ts";
import { discover } from "../../../src/protocol/discovery.ts";
import { clearStaleLockfiles, describeServer } from "../../../src/protocol/lockfile.ts";
import { METHODS } from "../../../src/protocol/methods.ts";
import { closing } from "../../support/cleanup.ts";
import { scratchFolder, useScratchHome, writeFiles } from "../../support/scratch.ts";
import { serveFolders } from "../../support/window.ts";
import { WireClient } from "../../support/wire.ts";

const WORDS = ["a.ts", "a.ts", "src", "f", "f", "g", "", ".", "../x", "a.ts/x", "a\0", "*", "[", "\uD800", "__proto__"];

/** Values of a schema's shape, with no regard for its limits. */
function shapedLike(schema): fc.Arbitrary<unknown> {
  if (schema.enum) return fc.constantFrom(...schema.enum);
  if (schema.anyOf) return fc.oneof(...schema.anyOf.map(shapedLike));
  if (schema.type === "array") return fc.array(shapedLike(schema.items), { maxLength: 3 });
  if (schema.type === "string") return fc.constantFrom(...WORDS);
  if (schema.type === "boolean") return fc.boolean();
  if (schema.type !== "object") return fc.constantFrom(1, 1, 2, 200, 0, -1, 2 ** 53, null);
  const fields = Object.entries(schema.properties).map(([name, field]) => [name, shapedLike(field)]);
  return fc.record(Object.fromEntries(fields), { requiredKeys: schema.required ?? [] });
}

/** `value` as JSON with one field replaced, or cut short, or any bytes at all. */
function damaged(value: object) {
  const text = JSON.stringify(value);
  const field = fc.tuple(
    fc.constantFrom(...Object.keys(value)),
    fc.oneof(fc.jsonValue(), fc.array(fc.constantFrom(...WORDS))),
  );
  return fc.oneof(
    field.map(([name, other]) => JSON.stringify({ ...value, [name]: other })),
    fc.nat(text.length - 1).map((length) => text.slice(0, length)),
    fc.json(),
    fc.uint8Array(),
  );
}

suite("hub: whatever it is given", () => {
  setup(() => void useScratchHome());

  test("any params of any method get a result of the declared shape, or a refusal with a name", async () => {
    const folder = scratchFolder({ "a.ts": "export function f(n: number) {\n  return n;\n}\n", "src/b.ts": "" });
    const client = await closing(WireClient.join(await closing(serveFolders([folder])), folder));
    const faults = [];
    for (const [method, spec] of Object.entries(METHODS)) {
      for (const params of [...fc.sample(shapedLike(spec.params), 25), ...fc.sample(fc.jsonValue(), 5)]) {
        const { result, error } = await client.request(method, params);
        // Node's own words for a NUL in a path are clear enough.
        if (error ? !error.data?.code && !/null bytes/.test(error.message) : !Check(spec.result, result))
          faults.push(`${method} ${JSON.stringify(params)}: ${error?.message ?? JSON.stringify(result)}`);
      }
    }
    assert.deepEqual(faults, []);
  });

  test("a damaged lockfile is taken or passed over with a reason, never quoted, and hides no other", async () => {
    const cwd = scratchFolder();
    const lock = describeServer({ port: 1, token: "the-token", workspaces: [cwd] });
    const others = fc.sample(damaged(lock), 300).map((content, index) => [`${index}.lock`, content]);
    const folder = scratchFolder({ ...Object.fromEntries(others), "good.lock": JSON.stringify(lock), "x.lock/a": "" });
    const { endpoints, passedOver } = await discover([folder], cwd);
    assert.equal(endpoints.length + passedOver.length, 302);
    assert.doesNotMatch(JSON.stringify(passedOver), /the-token/);
    await clearStaleLockfiles(folder);
    assert.ok((await discover([folder], cwd)).endpoints.some(({ file }) => file === join(folder, "good.lock")));
  });

  test("a lockfile of 1 MiB is read, and a larger one is not", async () => {
    const cwd = scratchFolder();
    const text = JSON.stringify(describeServer({ port: 1, token: "t", workspaces: [cwd] })).padEnd(2 ** 20);
    const folder = scratchFolder({ "at.lock": text, "over.lock": `${text} ` });
    assert.deepEqual(
      (await discover([folder], cwd)).passedOver.map(({ file }) => file),
      [join(folder, "over.lock")],
    );
  });

  test("a damaged answer about trust grants nothing", async () => {
    const root = scratchFolder();
    await rememberTrust(root, true);
    assert.equal(rememberedTrust(root), "granted");
    const [name] = readdirSync(statePath("trust"));
    for (const content of fc.sample(damaged({ version: 1, granted: true }), 200)) {
      writeFiles(statePath("trust"), { [name]: content });
      assert.equal(rememberedTrust(root) === "granted", content === '{"version":1,"granted":true}');
    }
  });
});
