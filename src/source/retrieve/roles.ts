import type { IndexedFile } from "../indexed-file.ts";

/** Files that mention everything and are seldom what is sought, unless the question asks for their kind. */
const SIDE_ROLES = [
  {
    path: /(^|[/._-])([Tt]ests?|testdata|e2e|fixtures|mocks|__snapshots__|conftest)[/._-]|(^|\/)specs?\/|[._]spec\.|[a-z]Tests?\.\w+$/,
    asked: /\b(test|specs?\b|fixture|mock)/i,
  },
  { path: /(^|\/)_?(examples?|samples|demos?|bench(es|marks?)?)\//i, asked: /\b(example|sample|demo|bench)/i },
  { path: /(^|\/)_?(compat|legacy|deprecated|third_?party)[/.]/i, asked: /\b(compat|legacy|deprecated|third)/i },
  { path: /(^|\/)(locales?|translations)\/|\.pot?$/, asked: /\b(local[ei]|i18n|translat|language)/i },
  { path: /\.(svg|lock|map|sum|snap)$|-lock\.\w+$/, asked: /\b(svg|lock ?file)/i },
  {
    path: /\.(md|mdx|markdown|rst|txt|adoc)$|(^|\/)(docs?\/|[A-Z]+$)/,
    asked: /\b(docs?|documentation|readme|guide|changelog|licen[cs]e)\b/i,
  },
];

const DATA_LANGUAGES = new Set(["json", "yaml", "toml"]);
const WEIGHT = { sideRole: 0.5, data: 0.7, generated: 0.8 };
const roles = new WeakMap<IndexedFile, typeof SIDE_ROLES>();

/** For each file, the share of its score that it keeps for the kind of file that it is. */
export function relevanceFor(question: string): (file: IndexedFile) => number {
  const unasked = new Set(SIDE_ROLES.filter(({ asked }) => !asked.test(question)));
  return (file) => {
    let own = roles.get(file);
    if (!own) {
      own = SIDE_ROLES.filter(({ path }) => path.test(file.path));
      roles.set(file, own);
    }
    if (own.some((role) => unasked.has(role))) return WEIGHT.sideRole;
    if (DATA_LANGUAGES.has(file.facts.language)) return WEIGHT.data;
    return file.facts.generated ? WEIGHT.generated : 1;
  };
}
