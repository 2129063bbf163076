// Finds names in code without parsing it, so that a search of many files stays quick.
import type { Lines } from "../lines.ts";

const QUOTED = String.raw`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`;
const SLASH_COMMENT = String.raw`//.*|/\*[^]*?(?:\*/|(?![^]))`;
const TRIPLE_QUOTED = String.raw`"""(?:[^\\]|\\[^])*?"""|'''(?:[^\\]|\\[^])*?'''`;

/**
 * The first group is text that may hold code, such as a template, and is passed over as it is. So is a stray escape,
 * because each `\"` of a long line would otherwise be tried as the start of a string.
 */
const prose = (kept: string, blanked: string): RegExp => new RegExp(`(${kept}|\\\\.)|${blanked}`, "g");
const SCRIPT = prose(String.raw`\x60(?:[^\x60\\]|\\[^])*\x60`, `${SLASH_COMMENT}|${QUOTED}`);
const HASH_COMMENTED = prose(String.raw`"(?:[^"\\\n]|\\.)*"|\S#`, "#.*");
const C_LIKE = prose(String.raw`'(?:\\.|.)'`, String.raw`${SLASH_COMMENT}|"(?:[^"\\\n]|\\.)*"`);
const PROSE: Record<string, RegExp> = {
  typescript: SCRIPT,
  tsx: SCRIPT,
  javascript: SCRIPT,
  python: prose(String.raw`\b[rR]?[fF][rR]?(?:${TRIPLE_QUOTED}|${QUOTED})`, `#.*|${TRIPLE_QUOTED}|${QUOTED}`),
  ruby: HASH_COMMENTED,
  bash: HASH_COMMENTED,
  ...Object.fromEntries(["go", "rust", "java", "c", "cpp", "csharp", "php"].map((language) => [language, C_LIKE])),
};

export const NAME_PART = /[\p{L}\p{M}\p{N}_$]/u;

export function isCode(language: string): boolean {
  return language in PROSE;
}

export function isScript(language: string): boolean {
  return PROSE[language] === SCRIPT;
}

/** `text` with its comments and strings blanked out. Every offset stays what it was. */
export function codeOf(text: string, language: string): string {
  const pattern = PROSE[language];
  return pattern ? text.replace(pattern, (match, kept) => (kept ? match : " ".repeat(match.length))) : text;
}

/** The offsets at which `name` stands as a whole word. */
export function offsetsOf(name: string, text: string): number[] {
  const offsets: number[] = [];
  for (let at = name ? text.indexOf(name) : -1; at >= 0; at = text.indexOf(name, at + name.length)) {
    if (!NAME_PART.test(text.charAt(at - 1)) && !NAME_PART.test(text.charAt(at + name.length))) offsets.push(at);
  }
  return offsets;
}

/** Whether code in one language can name what is declared in the other. */
export function areKin(a: string, b: string): boolean {
  return a === b || (isScript(a) && isScript(b)) || [a, b].every((language) => language === "c" || language === "cpp");
}

/** The first line of the comments and decorators that stand directly above `line`. */
export function preambleStart(lines: Lines, line: number): number {
  let start = line;
  while (start > 1 && /^\s*(\/\/|\/\*|\*[\s/]|\*$|#[\s[]|#$|@)/.test(lines.line(start - 1))) start--;
  return start;
}
