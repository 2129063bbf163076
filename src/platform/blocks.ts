// The tagged blocks in which context reaches a model.

const BLOCK_TAGS = ["selection", "cursor", "mention", "problems", "selected_code", "checks"] as const;
const TAG_START = new RegExp(`<(?=\\s{0,16}/?\\s{0,16}(?:${BLOCK_TAGS.join("|")})(?![\\w-]))`, "gi");
const ENTITIES: Record<string, string> = { "&": "&amp;", '"': "&quot;", "<": "&lt;", ">": "&gt;" };

export type Attributes = Record<string, string | number | undefined>;

/** A block around `body`, which must be `inert` already. Without a body it closes itself. */
export function block(tag: (typeof BLOCK_TAGS)[number], attributes: Attributes, body?: string): string {
  const pairs = Object.entries(attributes).flatMap(([name, value]) =>
    value === undefined ? [] : [` ${name}="${attributeValue(String(value))}"`],
  );
  return body === undefined ? `<${tag}${pairs.join("")} />` : `<${tag}${pairs.join("")}>\n${body}\n</${tag}>`;
}

/** Text that can neither close nor open one of our blocks. Everything else in it, such as markup, stays as it is. */
export function inert(text: string): string {
  return text.replace(TAG_START, "&lt;");
}

function attributeValue(text: string): string {
  return text.replace(/[&"<>\p{Cc}]/gu, (character) => ENTITIES[character] ?? `&#${character.charCodeAt(0)};`);
}
