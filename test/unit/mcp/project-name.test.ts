import assert from "node:assert/strict";
import fc from "fast-check";
import { absolutePath, projectFolder, projectHeader } from "../../../src/mcp/http/project-name.ts";
import { refusalData } from "../../../src/protocol/refusal.ts";
import { scratchFolder } from "../../support/scratch.ts";

suite("how a client names a project", () => {
  test("a path or file URL counts only if it is whole, by the rules of each system", () => {
    const cases = [
      // What is written, and what it names on Windows and elsewhere.
      ["/home/shop", undefined, "/home/shop"],
      ["\\shop", undefined, undefined],
      ["C:shop", undefined, undefined],
      ["c:/shop", "c:/shop", undefined],
      ["\\\\host\\share", "\\\\host\\share", undefined],
      ["file:///c%3A/my%20shop", "c:\\my shop", "/c:/my shop"],
      ["FILE:/home/shop", undefined, "/home/shop"],
      ["file://localhost/home/shop", undefined, "/home/shop"],
      ["file://host/share/shop", "\\\\host\\share\\shop", undefined],
      ["file:///a%2Fb", undefined, undefined],
      ["file:///100%", undefined, undefined],
    ];
    assert.deepEqual(
      cases.map(([written]) => [written, absolutePath(written, true), absolutePath(written, false)]),
      cases,
    );
  });

  test("a header's UTF-8 comes back as it was sent, and so does Latin-1", () => {
    fc.assert(
      fc.property(fc.string({ unit: "binary", minLength: 1 }), (path) => {
        assert.equal(
          projectHeader(() => Buffer.from(path).toString("latin1")),
          path,
        );
      }),
    );
    assert.equal(
      projectHeader(() => "/café"),
      "/café",
    );
  });

  test("whatever names no folder is refused with a code", () => {
    const missing = `${scratchFolder()}/missing`;
    const starts = fc.constantFrom("x", missing, `file://${missing}`, `file://${missing}%`, `${missing}\0`);
    const written = fc.tuple(starts, fc.string({ unit: "binary" })).map((parts) => parts.join(""));
    return fc.assert(
      fc.asyncProperty(fc.oneof(written, fc.array(fc.jsonValue())), (project) =>
        assert.rejects(projectFolder(project), (error) => /^(invalid_params|not_found)$/.test(refusalData(error).code)),
      ),
    );
  });
});
