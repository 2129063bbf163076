// Syntax does not say whose method `x.f()` calls. A method is served where each mention of its name is accounted for.

import { join } from "node:path";
import { decline, type JobOf } from "../../../job.ts";
import { isCalledImplicitly } from "../../../layout.ts";
import type { Context } from "../context.ts";
import type { Module } from "../parsing/module.ts";
import { hasOwnThis } from "../parsing/script.ts";
import type { Node } from "../parsing/tree.ts";
import type { DeclaredFunction } from "./functions.ts";
import { bindingIn, type Meaning } from "./meaning.ts";
import type { Reference } from "./references.ts";

/** Nothing, if the job's name is not that of a method. */
export function methodAt(
  context: Context,
  job: JobOf<"changeSignature" | "rename">,
): { fn: DeclaredFunction; references: Reference[] } | undefined {
  const { module: home, workspace, resolver } = context;
  const name = home.nameAt(job.at, job.symbol);
  const node = name.parent;
  const body = node?.get("body");
  const owner = node?.above(isClass);
  const isMethod = node?.isIn("class_body") || (home.isPython && home.bindingOf(name)?.scope === owner);
  if (!node || !body || !owner || !isMethod || !name.fills("name", "method_definition", "function_definition"))
    return undefined;
  const isDecorated =
    node.isIn("decorated_definition") ||
    (node.parent?.children.some((child) => child.is("decorator")) ?? false) ||
    node.get("decorator");
  if (isDecorated || node.has("get", "set") || isCalledImplicitly(name.text))
    decline(`${name.text} is not called by its name alone`);
  const isSealed = /^(#|__)/.test(name.text) || node.children.some((child) => child.text === "private");
  const isPrivate = isSealed || name.text.startsWith("_");
  const inherits = home.isPython
    ? owner.get("superclasses")
    : (!home.isTypeScript || context.guardsTypes) && owner.children.some((child) => child.is("class_heritage"));
  if (job.kind === "rename" && !isPrivate) decline(`${name.text} is public, and finding its uses needs types`);
  // A library's class may call a hook such as `_read`.
  if (isPrivate ? !isSealed && hasForeignBase(context, home, owner) : inherits)
    decline(`${name.text} may override a method that other code calls`);
  const mangled = `_${owner.get("name")?.text.replace(/^_+/, "")}${name.text}`;
  const spelling =
    home.isPython &&
    isSealed &&
    workspace.relativesOf(home.path).find((path) => workspace.text(path).includes(mangled));
  if (spelling) decline(`${spelling} reaches it as ${mangled}`);

  const references = workspace
    .relativesOf(home.path)
    .filter((path) => (name.text.startsWith("#") ? path === home.path : workspace.text(path).includes(name.text)))
    .flatMap((path) => {
      const module = workspace.module(path);
      const known = ("uses" in job ? job.uses : undefined)?.find(
        (file) => file.path === join(workspace.root, path) && file.base === module.hash,
      );
      const quoted = module.nodes.filter(
        (part) => part.is("string_content", "string_fragment") && part.text === name.text,
      );
      const isMember = (part: Node): boolean =>
        !module.dialect.isName(part) ||
        part.type.endsWith("pattern") ||
        (module.bindingOf(part)?.scope.is("class_definition") ?? false);
      return [...module.occurrences(name.text).filter((part) => part !== name && isMember(part)), ...quoted].map(
        (use): Reference => {
          const object = module.dialect.objectOf(use);
          const isOwn = object && module === home && isReceiver(home, object, owner);
          const isFound = known?.edits.some(({ start }) => start === use.start);
          const throughClass = module.isPython && object && classIn(resolver.meaningOf(module, object));
          if (!object || !use.parent || throughClass || !(isOwn || isFound))
            decline(`whether ${module.place(use)} means this ${name.text} needs types`);
          return { module, node: use, role: "use", expression: use.parent };
        },
      );
    });
  const binding = { name: name.text, scope: owner, declarations: [name], uses: [] };
  return { fn: { module: home, binding, node, body, overloads: [], takesSelf: home.isPython }, references };
}

/** Whether the class inherits from one whose code the project does not hold. */
function hasForeignBase(context: Context, module: Module, owner: Node, seen = new Set<Node>()): boolean {
  if (seen.has(owner)) return false;
  seen.add(owner);
  const listed = owner.get("superclasses") ?? owner.children.find((child) => child.is("class_heritage"));
  const bases = (listed?.children ?? []).filter(
    (node) => !node.is("keyword_argument", "implements_clause") && node.text !== "object",
  );
  return bases.some((base) => {
    const meaning = context.resolver.meaningOf(module, base.get("value") ?? base);
    if (!meaning || !("binding" in meaning)) return true;
    const declared = meaning.binding.declarations.find((name) => name.parent && isClass(name.parent))?.parent;
    return !declared || hasForeignBase(context, meaning.module, declared, seen);
  });
}

function isClass(node: Node): boolean {
  return node.is("class_definition", "class_declaration", "abstract_class_declaration", "class");
}

function classIn(meaning: Meaning | undefined): boolean {
  return bindingIn(meaning)?.declarations.some((name) => name.isIn("class_definition")) ?? false;
}

/** Whether `object` is `this` or `self` in a method of `owner`. */
function isReceiver(module: Module, object: Node, owner: Node): boolean {
  if (!module.isPython) return object.is("this") && object.above(hasOwnThis)?.parent?.parent === owner;
  const method = module.dialect.isName(object) ? module.bindingOf(object)?.scope : undefined;
  return method?.parent?.parent === owner && module.dialect.parametersOf(method)[0]?.name === object.text;
}
