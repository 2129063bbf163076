// How sure it is that a symbol which nothing names is dead. `certain` needs the language to hide it from other code.
import { ownersOf, type SourceSymbol, TOP_LEVEL } from "../outline.ts";
import { ownName } from "../terms/collect.ts";
import { isScript, preambleStart } from "./code-text.ts";
import { holdsLine, type NamedFile } from "./named-file.ts";

export type Certainty = "certain" | "likely" | "possible";
/** `public` may be used from outside the project, and `implicit` is used without being named. */
export type Verdict = { certainty: Certainty; why: string } | "public" | "implicit";

interface Suspect {
  file: NamedFile;
  symbol: SourceSymbol;
  name: string;
  /** Its first line. */
  header: string;
  /** The comments and decorators above it. */
  preamble: string;
  isPublicFile: boolean;
}

const certain = (why: string): Verdict => ({ certainty: "certain", why });
const likely = (why: string): Verdict => ({ certainty: "likely", why });
const possible = (why: string): Verdict => ({ certainty: "possible", why });

const DECORATED = possible("a decorator or attribute may register it");
const METHOD = possible("a base class or framework may call it");
const INITIALISED = likely("check its initialiser for side effects");

export function judge(file: NamedFile, symbol: SourceSymbol, isPublicFile: boolean): Verdict {
  const { lines, symbols } = file;
  const { language, syntaxErrorLine } = file.file.facts;
  const [name, header] = [ownName(symbol), lines.line(symbol.startLine)];
  const above = { startLine: preambleStart(lines, symbol.startLine), endLine: symbol.startLine - 1 };
  const preamble = lines.span(above);
  const [owner] = ownersOf(symbols, symbol);
  if (/^(main|init|constructor|_|__\w+__)$/i.test(name) || name === owner?.name) return "implicit";
  const rule = isScript(language) ? judgeScript : (RULES[language] ?? judgeOther);
  const verdict = rule({ file, symbol, name, header, preamble, isPublicFile });
  if (typeof verdict === "string") return verdict;
  // A line that starts like a comment can still hold code.
  if (preamble.includes(name) && file.mentionsOf(name).some(({ line }) => holdsLine(above, line))) return "implicit";
  const isUnsure = verdict.certainty === "certain" && syntaxErrorLine !== undefined;
  return isUnsure ? likely("its file did not parse cleanly") : verdict;
}

const RULES: Record<string, (suspect: Suspect) => Verdict> = { python: judgePython, go: judgeGo };

function judgeScript({ file, symbol, header, isPublicFile }: Suspect): Verdict {
  const { text } = file.lines;
  const before = file.code.slice(0, file.lines.offsetOf(symbol.startLine)).trimEnd().slice(-500);
  if (/\bexport\s+default\b|^\s*(export )?declare\b/.test(header) || /\b(default|=)$/.test(before)) return "implicit";
  if (/^\s*@/.test(header) || /(^|\n)\s*@[^\n]*$/.test(before)) return DECORATED;
  if (symbol.kind === "method" && /^\s*private\b/.test(header)) return likely("private");
  if (isPublicFile && (symbol.parent !== TOP_LEVEL || /\bexports?\b/.test(header))) return "public";
  if (symbol.kind === "method") return METHOD;
  if (/\bexports?\b/.test(header)) return likely("exported, but by no entry point");
  // It adds to a type that is declared elsewhere, as in `declare global`.
  if (symbol.kind === "interface" && /^\s/.test(header)) return "implicit";
  const isPlain = /^(async |abstract )?(function|class|const|let|var|type|interface|enum)\b/.test(header);
  const isModule = /^(import|export)\b(?!\s*[(.])/m.test(file.code);
  if (!isPlain || !isModule || /\bexport$/.test(before) || /\beval\s*\(/.test(text)) {
    return possible("a page or a caller that builds its name may use it");
  }
  const body = file.lines.span(symbol);
  const runsCode = symbol.kind === "variable" ? /[(`]|\bnew\b|\bawait\b/ : /\bstatic\b|@/;
  return ["variable", "class"].includes(symbol.kind) && runsCode.test(body) ? INITIALISED : certain("not exported");
}

function judgePython({ file, symbol, name, header, preamble }: Suspect): Verdict {
  const { lines } = file;
  if (file.file.path.endsWith(".pyi")) return "public";
  if (/^\s*@[\w.]*(register|route|receiver)/m.test(preamble)) return "implicit";
  // A decorator's arguments can take several lines, and then end in a bracket just above the definition.
  const isDecorated = /(^|\n)[ \t]*(@[^\n]*|[\])]+)\s*$/.test(
    file.code.slice(Math.max(0, lines.offsetOf(symbol.startLine) - 500), lines.offsetOf(symbol.startLine)),
  );
  if (isDecorated && symbol.kind !== "variable") return DECORATED;
  if (symbol.kind === "method") return METHOD;
  if (!name.startsWith("_")) return possible("public by its name, so code outside the project may use it");
  if (symbol.kind === "variable") return INITIALISED;
  if (symbol.kind === "class" && header.includes("(")) return possible("its base class may register it");
  const looksUpNames = /\b(globals|locals|vars|eval|exec|getattr|getmembers)\s*\(|\bsys\.modules\b/.test(lines.text);
  return looksUpNames ? likely("private, but its file looks names up") : certain("private");
}

function judgeGo({ file, symbol, name, header, preamble }: Suspect): Verdict {
  const packageName = /^package (\w+)/m.exec(file.lines.text)?.[1];
  const isBodiless = symbol.kind === "function" && !file.lines.span(symbol).includes("{");
  if (isBodiless || /^\/\/(go:(linkname|wasm)|export )/m.test(preamble)) return "implicit";
  if (/^\p{Lu}/u.test(name)) {
    if (!/(^|\/)internal\//.test(file.file.path) && packageName !== "main") return "public";
    return symbol.kind === "method" ? possible("an interface may need it") : likely("exported, but only internally");
  }
  // The compiler itself calls into the runtime.
  if (packageName === "runtime") return possible("the compiler may call it");
  if (symbol.kind === "variable") return likely(/^\s/.test(header) ? "one of a group" : "unexported");
  return certain("unexported");
}

function judgeOther({ symbol, header, preamble }: Suspect): Verdict {
  if (/^\s*(@|#?\[)/m.test(`${preamble}\n${header}`)) return DECORATED;
  if (/^\s*(pub|public|protected)\s/.test(header)) return "public";
  if (/^\s*(private|static)\s/.test(header)) return likely("private or static");
  return symbol.kind === "method" ? METHOD : possible("code outside the project may use it");
}
