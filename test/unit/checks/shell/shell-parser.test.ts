import assert from "node:assert/strict";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import fc from "fast-check";
import { ShellParser } from "../../../../src/checks/shell/shell-parser.ts";
import { displayPath } from "../../../../src/platform/paths.ts";
import { scratchFolder } from "../../../support/scratch.ts";

/** A command, and the files that it writes. */
const CASES: [string, ...string[]][] = [
  ["echo hi > out.txt 2>> err.txt", "out.txt", "err.txt"],
  ["make &> all.log; make >| forced; make >& both", "all.log", "forced", "both"],
  ["cat < a.ts 2>&1 >/dev/null >&2 | grep x"],
  ["> empty", "empty"],
  ["cat > new.ts <<'EOF'\necho no > never\nEOF", "new.ts"],
  ["cat <<EOF > new.ts\n$x\nEOF\ntouch after", "new.ts", "after"],
  ["cat <<EOF | tee piped\nx\nEOF", "piped"],
  ["cat > one <<EOF && touch two\nx\nEOF", "one", "two"],
  ["cd src && cat > here <<EOF\nx\nEOF", "src/here"],
  ["sed -i 's/a/b/' a.ts b.ts", "a.ts", "b.ts"],
  ["sed -i '' -e 's/a/b/' -e 's/c/d/' a.ts", "a.ts"],
  ["sed -Ei.safe s/a/b/ a.ts; sed --in-place=.bak -f script b.ts", "a.ts", "b.ts"],
  ['sed -i "s/$from/$to/" a.ts', "a.ts"],
  ["sed -n 1,5p a.ts; perl -Mstrict -ne print a.ts"],
  ["perl -0pi -e 's/a/b/' a.ts; perl -i.bak -pe 's/a/b/' b.ts", "a.ts", "b.ts"],
  ["echo x | sudo tee -a log 'with space' > /dev/null", "log", "with space"],
  ["tee > /dev/null late", "late"],
  ["mv a.ts c.ts", "a.ts", "c.ts"],
  ["mv a.ts b.ts src", "a.ts", "src/a.ts", "b.ts", "src/b.ts"],
  ["cp -t src a.ts; cp b.ts fresh/", "src/a.ts", "fresh/b.ts"],
  ["cp -r src lib", "lib/c.ts", "lib/d.js"],
  ['cp "$unknown" known; cp a.ts "$unknown"', "known"],
  ["rm -rf src node_modules; rm -- -dash", "src/c.ts", "src/d.js", "-dash"],
  ["git mv a.ts z.ts && git checkout main -- b.ts && git status", "a.ts", "z.ts", "b.ts"],
  ["touch -d yesterday x; truncate -s 0 y; dd if=a.ts of=z", "x", "y", "z"],
  ["cd src && echo x > e.ts", "src/e.ts"],
  ["(cd src; touch in) && touch out", "src/in", "out"],
  ["cd src | cat; cd src & touch out", "out"],
  ["cd src; cd -; touch back; pushd src; touch in; popd; touch out", "back", "src/in", "out"],
  ['cd "$somewhere" && touch lost'],
  ["{ cd src; echo x; } > first", "first"],
  ['touch "a b" c\\ d \'e*\' "f"\'g\'.ts "\\$h" 日本語.ts', "a b", "c d", "e*", "fg.ts", "$h", "日本語.ts"],
  ["rm *.ts src/*.j? nothing*", "a.ts", "b.ts", "src/d.js"],
  ['touch "(app)"/*.tsx app/[id].tsx', "(app)/page.tsx", "app/[id].tsx"],
  ["touch x.{js,ts} n{1..2}", "x.js", "x.ts", "n1", "n2"],
  ["touch d{10..8} z{9..010}", "d10", "d9", "d8", "z009", "z010"],
  ['dir=src; touch "$dir/v" $dir/w "$PWD/p"', "src/v", "src/w", "p"],
  ['for f in *.ts; do sed -i s/a/b/ "$f"; done', "a.ts", "b.ts"],
  ['touch $unset "$(date).log" `date`; x=$(date); touch "$x"'],
  ["if true; then echo $(touch inner) > outer; fi", "inner", "outer"],
  ["bash -c 'cd src && touch nested'; FOO=1 timeout 5 touch wrapped", "src/nested", "wrapped"],
  ["echo 'a > b' # > c\n[[ a > b ]]; (( 1 > 2 ))"],
];

suite("ShellParser", () => {
  const parser = new ShellParser();
  const cwd = scratchFolder({
    "a.ts": "",
    "b.ts": "",
    "src/c.ts": "",
    "src/d.js": "",
    "(app)/page.tsx": "",
    "node_modules/x/index.js": "",
  });
  suiteTeardown(() => parser.dispose());

  for (const [command, ...expected] of CASES)
    test(command.replaceAll("\n", "⏎"), async () => {
      const paths = await parser.filesWrittenBy(command, cwd);
      assert.deepEqual(paths.map((path) => displayPath(cwd, path)).sort(), expected.sort());
    });

  test("a tilde is the home folder unless it is quoted", async () => {
    assert.deepEqual(await parser.filesWrittenBy('touch ~/x "~/y"', cwd), [join(homedir(), "x"), join(cwd, "~", "y")]);
  });

  test("a command that expands or nests without end is cut short or refused", async () => {
    assert.equal((await parser.filesWrittenBy(`touch ${"{a,b}".repeat(40)}`, cwd)).length, 5000);
    assert.equal((await parser.filesWrittenBy(`touch ${"{a,b}".repeat(40)}{2..1}`, cwd)).length, 5000);
    assert.deepEqual(await parser.filesWrittenBy(`x=a; ${"x=$x$x; ".repeat(60)}touch $x b`, cwd), [join(cwd, "b")]);
    const nested = (levels: number) => `${"( ".repeat(levels)}rm a${" )".repeat(levels)}`;
    assert.deepEqual(await parser.filesWrittenBy(nested(990), cwd), [join(cwd, "a")]);
    await assert.rejects(parser.filesWrittenBy(nested(1001), cwd), /nested more than/);
  });

  test("a command of 4 million characters is read, and a longer one refused", async () => {
    const command = "touch a #".padEnd(4_000_000, "x");
    assert.deepEqual(await parser.filesWrittenBy(command, cwd), [join(cwd, "a")]);
    await assert.rejects(parser.filesWrittenBy(`${command}x`, cwd), /longer than 4 million/);
  });

  test("any mix of the shell's special characters gives absolute paths or none", async () => {
    const unit = fc.constantFrom(..."{}[]()*?\\'\"$`~!<>|&;,.-=+@:^ \n\0a1é😀", "..", "[[:", "${", "$(", "<<");
    await fc.assert(
      fc.asyncProperty(fc.constantFrom("rm", "cp", "sed -i", "echo >"), fc.string({ unit }), async (start, rest) => {
        for (const path of await parser.filesWrittenBy(`${start} ${rest}`, cwd)) assert.ok(isAbsolute(path));
      }),
      { numRuns: 500 },
    );
  });

  test("broken commands give absolute paths or none", async () => {
    const words = [...new Set(CASES.flatMap(([command]) => command.split(" ")))];
    await fc.assert(
      fc.asyncProperty(fc.array(fc.constantFrom(...words), { maxLength: 12 }), async (picked) => {
        for (const path of await parser.filesWrittenBy(picked.join(" "), cwd)) assert.ok(isAbsolute(path));
      }),
      { numRuns: 300 },
    );
  });
});
