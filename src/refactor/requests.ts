// From a client's request to a job that is tied to the file's text.
import { extname } from "node:path";
import { contentHash, decodeText, plural } from "../platform/text.ts";
import type { ApiOf } from "../protocol/methods.ts";
import type { REFACTOR_METHODS } from "../protocol/refactor-methods.ts";
import { refusal } from "../protocol/refusal.ts";
import type { Job, Operation, Span } from "./job.ts";
import { isCalledImplicitly, isIdentifier, lineEndAt, lineStarts } from "./layout.ts";
import type { FoundSymbol, SymbolAddress } from "./navigation/address.ts";
import { changedMeanwhile, locate, type Place, readBytes } from "./plan.ts";

type Api = ApiOf<typeof REFACTOR_METHODS>;
export type RefactorRequest = {
  [K in Operation["kind"]]: { kind: K } & Api[`refactor/${K}`]["params"];
}[Operation["kind"]];

export async function jobFor(
  place: Place,
  request: RefactorRequest,
  find: (address: SymbolAddress) => Promise<FoundSymbol>,
): Promise<{ job: Job; text: string }> {
  const path = locate(place, request.path);
  const bytes = readBytes(place, path);
  if (!bytes) throw refusal("not_found", `${request.path} does not exist.`);
  const text = decodeText(bytes);
  const named = async ({ symbol, line }: SymbolAddress): Promise<{ symbol: string; at: number }> => {
    const found = await find({ path, symbol, line });
    if (found.hash !== contentHash(bytes)) throw changedMeanwhile(place, [path]);
    const isMember = found.declaration !== undefined && found.declaration.qualifiedName !== found.name;
    if (request.kind === "rename" && isMember && isCalledImplicitly(request.name))
      throw refusal(
        "invalid_params",
        `The language itself calls a member named ${request.name}, so behaviour may change.`,
      );
    return { symbol: found.name, at: (lineStarts(text)[found.line - 1] ?? 0) + found.column - 1 };
  };
  const operation = async (): Promise<Operation> => {
    const { kind } = request;
    if (kind === "extractFunction")
      return { kind, name: validName(request.name), ...linesOf(text, request.startLine, request.endLine) };
    if (kind === "inlineFunction") return { kind, ...(await named(request)) };
    if (kind === "changeSignature") return { kind, parameters: request.parameters, ...(await named(request)) };
    if (kind === "quickFix") return { kind, fix: request.fix, ...linesOf(text, request.line, request.line) };
    if (kind === "rename") {
      const found = await named(request);
      if (found.symbol === request.name) throw refusal("invalid_params", `It is called ${request.name} already.`);
      return { kind, name: validName(request.name), ...found };
    }
    const to = locate(place, request.to);
    const exists = readBytes(place, to) !== null;
    if (to === path) throw refusal("invalid_params", `${request.to} is the same file.`);
    if (!extname(to) && extname(path))
      throw refusal("invalid_params", `${request.to} must name a file, with its extension.`);
    if (kind === "moveToFile") return { kind, to, ...(await named(request)) };
    if (exists) throw refusal("invalid_params", `${request.to} exists already.`);
    return { kind, to };
  };
  return { job: { ...(await operation()), path, base: contentHash(text) }, text };
}

function validName(name: string): string {
  if (!isIdentifier(name)) throw refusal("invalid_params", `${JSON.stringify(name)} is not a valid name.`);
  return name;
}

function linesOf(text: string, first: number, last: number): Span {
  const starts = lineStarts(text.replace(/(\r\n|\r|\n)$/, ""));
  const [start, lastStart] = [starts[first - 1], starts[last - 1]];
  if (start === undefined || lastStart === undefined || first > last)
    throw refusal(
      "invalid_params",
      `Lines ${first} to ${last} are no range in a file of ${plural(starts.length, "line")}.`,
    );
  return { start, end: lineEndAt(text, lastStart) };
}
