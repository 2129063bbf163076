import { posix } from "node:path";
import type TypeScript from "typescript-api";
import { decline, type JobOf } from "../../../refactor/job.ts";
import { wordPattern } from "../../../refactor/layout.ts";
import type { Actions } from "./context.ts";

/** A shorthand property keeps its key, so that the objects stay as they are. */
const PREFERENCES = { providePrefixAndSuffixTextForRename: true };

export function renameChanges(actions: Actions, { at, name, symbol }: JobOf<"rename">): TypeScript.FileTextChanges[] {
  const { service, file } = actions;
  const find = (fileName: string, position: number): readonly TypeScript.RenameLocation[] => {
    const info = service.getRenameInfo(fileName, position, PREFERENCES);
    if (!info.canRename) decline(info.localizedErrorMessage);
    return service.findRenameLocations(fileName, position, false, false, PREFERENCES) ?? [];
  };
  const isAlias = ({ prefixText, suffixText }: TypeScript.RenameLocation): boolean =>
    /\bas\b/.test(`${prefixText} ${suffixText}`);
  const first = find(file.fileName, at);
  // Asked at an import, the server would only give the name an alias in that file.
  const [definition] = first.some(({ prefixText }) => prefixText?.endsWith(" as "))
    ? (service.getDefinitionAtPosition(file.fileName, at) ?? [])
    : [];
  const locations = new Map<string, TypeScript.RenameLocation>();
  const add = (found: readonly TypeScript.RenameLocation[]): void => {
    for (const location of found) {
      const key = `${location.textSpan.start} ${location.fileName}`;
      if (locations.has(key)) continue;
      locations.set(key, isAlias(location) ? { fileName: location.fileName, textSpan: location.textSpan } : location);
      // The server stops at a re-export, and has that keep the old name.
      if (location.suffixText?.startsWith(" as ")) add(find(location.fileName, location.textSpan.start));
    }
  };
  add(definition ? find(definition.fileName, definition.textSpan.start) : first);
  checkNoClash(actions, [...locations.values()], symbol, name);
  checkNoneMissed(actions, locations, symbol, at);
  return [...locations.values()].map(({ fileName, textSpan: span, prefixText = "", suffixText = "" }) => ({
    fileName,
    textChanges: [{ span, newText: prefixText + name + suffixText }],
  }));
}

/** The server renames to any name, and a hidden variable or an overridden method is often no compile error. */
function checkNoClash(
  { ts, program }: Actions,
  locations: TypeScript.RenameLocation[],
  old: string,
  name: string,
): void {
  const checker = program.getTypeChecker();
  const clash = (node: TypeScript.Node): never => decline(`${name} is already in use at ${placeOf(node)}`);
  const renamed = new Set<TypeScript.Node>();
  const visit = (node: TypeScript.Node, test: (node: TypeScript.Node) => void): void => {
    test(node);
    ts.forEachChild(node, (child) => visit(child, test));
  };
  const meaning = ts.SymbolFlags.Value | ts.SymbolFlags.Type | ts.SymbolFlags.Namespace | ts.SymbolFlags.Alias;
  const isVariable = (node: TypeScript.Node): boolean => {
    const { parent } = node;
    const isMember =
      ts.isPropertyAccessExpression(parent) ||
      ts.isClassElement(parent) ||
      ts.isTypeElement(parent) ||
      ts.isPropertyAssignment(parent) ||
      ts.isEnumMember(parent) ||
      ts.isJsxAttribute(parent);
    return !(isMember && parent.name === node) && !(ts.isQualifiedName(parent) && parent.right === node);
  };
  const places = new Set(locations.map(({ fileName, textSpan }) => `${textSpan.start} ${fileName}`));
  const files = new Set(locations.map(({ fileName }) => fileName));
  const holders = program
    .getSourceFiles()
    .filter((source) => files.has(source.fileName) || (!source.isDeclarationFile && source.text.includes(name)));
  const rivals: TypeScript.Node[] = [];
  const owners: TypeScript.Node[] = [];
  for (const source of holders) {
    visit(source, (node) => {
      if (ts.isClassLike(node) || ts.isInterfaceDeclaration(node) || ts.isObjectLiteralExpression(node))
        owners.push(node);
      if (!ts.isIdentifier(node) && !ts.isPrivateIdentifier(node)) return;
      if (node.text === old && places.has(`${node.getStart(source)} ${source.fileName}`)) renamed.add(node);
      if (node.text === name && files.has(source.fileName) && isVariable(node)) rivals.push(node);
    });
  }
  const isRenamed = (symbol: TypeScript.Symbol | undefined): boolean =>
    symbol?.declarations?.some((declaration) => renamed.has(ts.getNameOfDeclaration(declaration) as TypeScript.Node)) ??
    false;
  for (const node of renamed) {
    if (isVariable(node) && checker.resolveName(name, node, meaning, true)) clash(node);
    if (/^[a-z]/.test(name) && ts.isJsxOpeningLikeElement(node.parent))
      decline(`${placeOf(node)} would make an HTML tag of ${name}`);
  }
  for (const node of rivals)
    if (isRenamed(checker.resolveName(old, node, meaning, false)) && !checker.resolveName(name, node, meaning, true))
      clash(node);
  if ([...renamed].every((node) => isVariable(node) && !ts.isParameter(node.parent))) return;
  for (const owner of owners) {
    const type = checker.getTypeAtLocation(owner);
    if (isRenamed(type.getProperty(old)) && type.getProperty(name)) clash(owner);
  }
}

/** The server passes over a use whose object has no known type, or whose import leads nowhere under this config. */
function checkNoneMissed(
  { ts, program, file }: Actions,
  renamed: ReadonlyMap<string, unknown>,
  old: string,
  at: number,
): void {
  const checker = program.getTypeChecker();
  const nodeAt = (node: TypeScript.Node, offset: number): TypeScript.Node => {
    const child = ts.forEachChild(node, (part) => (part.pos <= offset && offset < part.end ? part : undefined));
    return child ? nodeAt(child, offset) : node;
  };
  const target = checker.getSymbolAtLocation(nodeAt(file, at));
  const isMember = !!target && (target.flags & ts.SymbolFlags.ClassMember) !== 0;
  const isTopLevel = target?.declarations?.some((node) => !ts.findAncestor(node.parent, ts.isFunctionLike));
  if (!isMember && !isTopLevel) return;
  const isUntyped = (node: TypeScript.Node): boolean =>
    (checker.getTypeAtLocation(node).flags & ts.TypeFlags.Any) !== 0;
  const owner = isMember ? target.declarations?.[0]?.parent : undefined;
  const clauses = owner && ts.isClassLike(owner) && !old.startsWith("#") ? owner.heritageClauses : undefined;
  const base = clauses?.find(({ token }) => token === ts.SyntaxKind.ExtendsKeyword)?.types[0]?.expression;
  if (base && isUntyped(base)) decline(`it cannot tell whether the base class at ${placeOf(base)} uses ${old}`);
  const mayBeUse = (node: TypeScript.Node): boolean => {
    const { parent } = node;
    if (ts.isStringLiteral(node))
      return isMember && ts.isBinaryExpression(parent) && parent.operatorToken.kind === ts.SyntaxKind.InKeyword;
    if (isMember && ts.isPropertyAccessExpression(parent)) return parent.name === node && isUntyped(parent.expression);
    if (isMember && ts.isBindingElement(parent))
      return (
        (parent.propertyName ?? parent.name) === node && ts.isObjectBindingPattern(parent.parent) && isUntyped(parent)
      );
    if (isMember || !(ts.isImportSpecifier(parent) || ts.isExportSpecifier(parent))) return false;
    const alias = checker.getSymbolAtLocation(parent.name);
    if (!alias || (parent.propertyName ?? parent.name) !== node || !(alias.flags & ts.SymbolFlags.Alias)) return false;
    // Another package of the project may get it from the declarations that this one was built to.
    const source = checker.getAliasedSymbol(alias).declarations?.[0]?.getSourceFile();
    return !source || (source.isDeclarationFile && !source.fileName.includes("/node_modules/"));
  };
  for (const source of program.getSourceFiles()) {
    if (source.isDeclarationFile || !source.text.includes(old)) continue;
    for (const { index } of source.text.matchAll(wordPattern(old))) {
      if (renamed.has(`${index} ${source.fileName}`)) continue;
      const node = nodeAt(source, index);
      if (
        (ts.isMemberName(node) || ts.isStringLiteral(node)) &&
        node.text === old &&
        node.getStart(source) <= index &&
        mayBeUse(node)
      )
        decline(`it cannot tell whether ${placeOf(node)} means this ${old}`);
    }
  }
}

function placeOf(node: TypeScript.Node): string {
  const source = node.getSourceFile();
  return `${posix.basename(source.fileName)}:${source.getLineAndCharacterOfPosition(node.getStart()).line + 1}`;
}
