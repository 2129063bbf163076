import { type Term, termOf } from "../terms/words.ts";

/** Words that programmers use for the same thing, abbreviations included. */
const GROUPS = `
  argument arg args, parameter param, attribute attr, authentication auth, authorization auth, configuration config conf cfg,
  configuration setting option, context ctx, database db, directory folder dir, document doc, environment env,
  error exception err, error failure, function func fn, implementation impl, initialize init setup, message msg,
  number num numeric, object obj, package pkg, reference ref, request req, response reply resp res, source src, string str,
  specification spec, statement stmt, expression expr, synchronous sync, asynchronous async, temporary temp tmp,
  transaction tx txn, utility util helper, variable var, application app, command cmd, connection conn, buffer buf,
  dictionary dict map, format fmt, generate gen, integer int, boolean bool, iterator iter, library lib, manager mgr,
  regex regexp, repository repo, standard std, allocate alloc, character char, channel chan, definition def,
  create build construct make, delete remove, find search lookup locate, fetch retrieve, start launch spawn,
  stop shutdown terminate, cancel abort, close dispose, validate verify check, serialize marshal encode,
  deserialize unmarshal decode, convert transform coerce, send emit dispatch, run execute invoke, save store persist,
  copy clone, merge combine, compare equal, sort order, lock mutex, log logger, listener subscriber observer,
  callback hook, cache memoize, retry backoff, timeout deadline, tokenizer lexer scanner, parse parser, route router,
  wait sleep delay, concurrent parallel, plugin extension, print display, list array, wrap wrapper, catch recover`;

let table: Map<Term, Term[]> | undefined;

export function synonymsOf(term: Term): Term[] {
  table ??= buildTable();
  return table.get(term) ?? [];
}

function buildTable(): Map<Term, Term[]> {
  const synonyms = new Map<Term, Term[]>();
  for (const group of GROUPS.split(",")) {
    const terms = group.trim().split(/\s+/).map(termOf);
    for (const term of terms) {
      synonyms.set(
        term,
        [...new Set([...(synonyms.get(term) ?? []), ...terms])].filter((other) => other !== term),
      );
    }
  }
  return synonyms;
}
