// A lookup's result does not carry its key's taint. With no rule for a call, the name of the library's method has to
// tell. The names of the project's variables only lower confidence.

import { lastName } from '../../ir/walk.js';
import { wordsOf } from '../../names/words.js';
import type { Call } from '../calls/call.js';
import { objectsOf, type Value } from '../values/values.js';

const FINDS_RECORD =
  /^(?:(?:find|get|load|fetch|lookup|select)_(?:\w+_)?by(?:_\w+)?|find_?(?:one|unique|many|or_?fail)\w*|first_?where|(?:find|get|load|fetch)[a-z]*by(?:id|uuid|slug|name|email|token|hash))$/;
const GETS_RECORD = /^(?:get|find|fetch|load)_?(?:records?|rows?|entit(?:y|ies))$/;
const NARROWS = /^(?:(?:or|and)_?)?where(?:_?(?:not_?)?in|_?between|_?date)?$|^filter_by$/;
/** As `whereSlug($slug)`, which binds its one argument. */
const NARROWS_BY_FIELD = /^(?:or_?)?where(?!.*(?:raw|sql|expr|literal|column|null|has|exists|clause|condition|string))/;
const TAKES_KEY = /^(?:get|find|lookup|get_or_(?:default|404|none))$/;
const IDENTIFIER = /(?:^|_)(?:id|pk|uuid)$/;
/** What such a getter gives is commonly made of its argument. */
const BUILDS = /_(?:path|file|dir|directory|resource|url|uri|link|name|key|message|string|text|query|sql|command)$/;
const OTHER_PROGRAM = /(?:^|_)(?:client|stub|repository|repo|dao)$/;
const GIVES_BACK = /^(?:save|create|insert|update|upsert|build|format|prepare|generate|chat|complete|invoke|ask|call)/;

export interface Lookup {
  /** The arguments that may still come back, such as a default. Absent where it is only likely to be a lookup. */
  kept?: Value[];
  isRecord: boolean;
  /** It adds a condition to a query, which keeps what it held. */
  narrows?: boolean;
}

/** The name of a function that gives what a store holds under its arguments. */
export function findsRecord(name: string): boolean {
  const words = wordsOf(name);
  return FINDS_RECORD.test(words) || GETS_RECORD.test(words);
}

export function lookupIn({ name, receiver, args, named, syntax }: Call): Lookup | undefined {
  if (!receiver || syntax?.callee.kind !== 'member' || syntax.mode === 'new') return undefined;
  const words = wordsOf(name);
  const getsByKey = words === 'get' && args.length === 0 && [...named.keys()].some((key) => IDENTIFIER.test(key));
  if (getsByKey || findsRecord(name)) return { kept: [], isRecord: true };
  // As in `query.filter(Book.id == id)`, where the operator makes a condition that binds the value.
  const compares =
    /^(?:filter|where)$/.test(words) &&
    syntax.args.every(({ value }) => value.kind === 'binary' && value.operator === '==');
  const isByField = args.length === 1 && !NARROWS.test(words) && NARROWS_BY_FIELD.test(words);
  if (compares || isByField) return { kept: [], isRecord: true, narrows: true };
  // Its first argument may be a piece of the query's text, and the others are bound.
  if (NARROWS.test(words))
    return {
      kept: args.slice(0, 1).filter((first) => objectsOf(first).every(({ form }) => form === 'library')),
      isRecord: true,
      narrows: true,
    };
  const getsById =
    words.startsWith('get_') &&
    !BUILDS.test(words) &&
    syntax.args.every(({ value }) => IDENTIFIER.test(wordsOf(lastName(value))));
  if (getsById && !TAKES_KEY.test(words) && args.length > 0) return { isRecord: false };
  // A library's own functions, such as `Paths.get`, hold nothing to pick from, and a pattern finds a part of its argument.
  if (objectsOf(receiver).some(({ path, symbol }) => path !== undefined || /regex|pattern/i.test(symbol?.name ?? '')))
    return undefined;
  const fallback = named.get('default');
  if (TAKES_KEY.test(words)) return { kept: [...args.slice(1), ...(fallback ? [fallback] : [])], isRecord: false };
  const asksAnother = OTHER_PROGRAM.test(wordsOf(lastName(syntax.callee.object))) && !GIVES_BACK.test(words);
  return asksAnother ? { isRecord: false } : undefined;
}
