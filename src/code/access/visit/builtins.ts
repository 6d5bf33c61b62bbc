// The operations of the IR, and the methods of texts and lists that guards use on paths and roles.

import { RE2JS } from 're2js';
import { escapeRegExp } from '../../../core/escape.js';
import type { Operation } from '../../ir/operations.js';
import { remembering, wordsOf } from '../../names/words.js';
import { MAX_LISTED_ITEMS } from '../limits.js';
import { argumentsOf, type Call, callTerm } from './calls.js';
import { anyOf, compare, contains, negated } from './comparisons.js';
import { joined } from './expressions.js';
import { isSteered } from './guesses.js';
import { includeFile } from './includes.js';
import { elementOf, readIndex } from './members.js';
import { raise, signalOf } from './signals.js';
import { ANYTHING, because, constant, isSent, list, madeFrom, NIL, type Term, testsOf, textIn } from './terms.js';
import type { Visit } from './visit.js';

export function runBuiltin(visit: Visit, operation: Operation, args: Term[]): Term {
  const [first = NIL, second = NIL, third] = args;
  switch (operation) {
    case 'results':
      return list(args);
    case 'result':
      if (first.items) return readIndex(visit, first, second);
      if (!third?.truth) return first;
      return visit.assigning === 'error' ? errorOf(first) : { truth: first.truth, why: first.why, input: first.input };
    case 'failure':
      return { truth: true };
    case 'exit':
      visit.throw({ ...first, label: 'exit', path: 'exit' });
      return ANYTHING;
    case 'write':
      raise(visit, signalOf('write', args), args);
      return first;
    case 'include':
      return includeFile(visit, first);
    case 'wrapped':
      return first.truth === false && first.constant === undefined
        ? first
        : { ...first, constant: undefined, truth: true };
    case 'pattern':
      return { pattern: textIn(first), truth: true };
    case 'push':
      if (!first.shape && first.items && first.items.length < MAX_LISTED_ITEMS) first.items.push(...args.slice(1));
      return first;
    case 'concat':
    case 'append':
      return joined(args);
    case 'invoke_later':
      return ANYTHING;
    case 'items':
    case 'awaited':
    case 'identity':
    case 'copy_value':
    case 'pointer_to':
    case 'call_own':
    case 'shared':
      return first;
    default:
      return callCommon(visit, { name: operation, receiver: first, args: args.slice(1) }) ?? madeFrom(args);
  }
}

/** The error that comes with a library's value, or in place of it. */
export function errorOf({ failure, truth, why, input, role }: Term): Term {
  return failure ?? (role && truth !== undefined ? { truth: !truth, why } : { why, input });
}

const compiled = remembering((source): RE2JS | undefined => {
  try {
    return RE2JS.compile(source);
  } catch {
    return undefined;
  }
});

export function matchesPattern(source: string, text: string): boolean | undefined {
  return compiled(source)?.matcher(text).find();
}

/** A pattern of paths, in which `*` stands for a part and `**` for any number of them. */
export function matchesPath(pattern: string, path: string, starCrossesSlash = false): boolean {
  const source = pattern
    .replace(/\{\*\w+\}|:\w+\*/g, '**')
    .replace(/\{[^}]*\}|:\w+/g, '*')
    .replace(/[^*?]+/g, escapeRegExp)
    .replace(
      /\/\*\*|\*\*|\*|\?/g,
      (part) => ({ '/**': '(?:/.*)?', '**': '.*', '?': '[^/]' })[part] ?? (starCrossesSlash ? '.*' : '[^/]*'),
    );
  const rooted = (text: string): string => (/^[/(.]/.test(text) ? text : `/${text}`);
  return matchesPattern(`^${rooted(source)}/?$`, rooted(path)) === true;
}

const KEEPS =
  /^(?:to_?(?:s|i|sym|str|string|text|owned|lower\w*|upper\w*|int\w*|list|array|set|a|number|object|json)|string|str|int|number|boolean|bool|long|value_of|parse_(?:int|long|uint)|atoi|intval|strval|trim\w*|[lr]?strip|lower|upper|downcase|upcase|strto(?:lower|upper)|as_(?:ref|str|deref|bytes|i64)|clone[d]?|copied|into|presence|stream|iter|into_iter|set|list|tuple|frozenset|array|typeof|len|length|size|count|isset|is_(?:present|some|ok)|present|non_null|has_(?:text|length)|is_not_(?:blank|empty|null)|of|of_nullable|resolve|lean|exec|first|one_or_none|freeze|object_id|uuid|unwrap_or_default|map_err|ok|encode|get_bytes|byte|flatten)$/;
const IS_EMPTY = /^(?:is_(?:empty|blank|null\w*|none|err)|empty|blank|nil)$/;
const CUTS =
  /^(?:split\w*|slice|view|substr\w*|replace\w*|sub|gsub|partition|remove_?prefix|strip_prefix|cut\w*|explode|str_replace|fields|last|pop|at|group|from|(?:(?:raw)?url|b64|base64)_?decode|(?:query_|path_)?unescape|decode_(?:string|uri\w*)|atob|unquote(?:_plus)?|get_value|value)$/;
const EQUALS =
  /^(?:equals?\w*|eq|eql|equal_fold|compare_digest|secure_compare|hash_equals|timing_safe_equal|constant_time_(?:compare|eq|equals)|is_equal|safe_equal)$/;
const CONTAINS = /^(?:contains?\w*|includes?|has|has_key|key|member|issubset|issuperset|intersection|intersects?|and)$/;

/** Gives nothing where the call is none of those that it knows. */
export function callCommon(visit: Visit, call: Call): Term | undefined {
  const result = commonResult(visit, call);
  return result?.constant === undefined ? result : because(result, testsOf([call.receiver ?? NIL, ...call.args]));
}

function commonResult(visit: Visit, call: Call): Term | undefined {
  const words = wordsOf(call.name);
  const { receiver } = call;
  // `strings.HasPrefix(path, …)` and `Objects.equals(a, b)` take their subject first.
  const converts = /^(?:int|string|bool)$/.test(words) && !receiver?.role && call.args[0]?.role === 'identity';
  const isStatic =
    !receiver ||
    converts ||
    (!receiver.role &&
      receiver.input === undefined &&
      !receiver.made &&
      receiver.constant === undefined &&
      (receiver.path !== undefined || receiver.shape?.kind === 'class'));
  const given = argumentsOf(call);
  const [subject, ...args] = isStatic ? given : [receiver, ...given];
  if (!subject) return undefined;
  const [first = NIL] = args;
  const text = textIn(subject);
  if (/^(?:as_list|of|new_(?:list|set)|list_of)$/.test(words) && isStatic && !subject.role)
    return subject.items ? subject : list(given);
  if (EQUALS.test(words) && args.length > 0) return compare(visit, subject, first);
  if (/^(?:in_array|contained_in|in)$/.test(words)) return contains(visit, first, subject);
  if (words === 'array_key_exists') return contains(visit, first, subject);
  if (CONTAINS.test(words) && args.length > 0) return contains(visit, subject, first);
  if (words === 'index_of' && args.length > 0) {
    const found = contains(visit, subject, first);
    return found.truth === undefined ? found : because(constant(found.truth ? 0 : -1), found.why);
  }
  if (IS_EMPTY.test(words) && args.length === 0)
    return subject.items ? constant(subject.items.length === 0) : negated(visit, subject);
  const affix = /^(?:str_)?(starts?|ends?)_?with\w*$|^has_(prefix|suffix)$/.exec(words);
  if (affix) {
    if (isSent(subject)) return { truth: subject.truth, why: subject.why };
    const options = (first.items ?? args).map(textIn);
    if (text === undefined || options.includes(undefined)) return madeFrom([subject, ...args]);
    const isStart = /start|prefix/.test(affix[0]);
    if (!isStart && isSteered(visit, subject)) return { input: '' };
    return constant(
      options.some((option) => (isStart ? text.startsWith(option as string) : text.endsWith(option as string))),
    );
  }
  if (/^(?:test|match\w*|search|fullmatch|is_match)$/.test(words))
    return matched(words, subject, first, isStatic ? (receiver?.path ?? '') : (subject.path ?? ''));
  if (
    /^(?:some|any|any_match|exists|find|every|all|all_match|none_match|filter|select|detect|map|each|for_each)$/.test(
      words,
    )
  )
    return iterated(visit, words, subject, args);
  if (isSent(subject) && CUTS.test(words)) return subject;
  if (isSent(args.at(-1) ?? NIL) && /^(?:explode|str_replace)$/.test(words)) return args.at(-1);
  if (text !== undefined && /lower|downcase|upper|upcase/.test(words) && KEEPS.test(words))
    return constant(/lower|down/.test(words) ? text.toLowerCase() : text.toUpperCase());
  if (!KEEPS.test(words)) return undefined;
  if (/^(?:len|length|size|count)$/.test(words))
    return subject.items
      ? constant(subject.items.length)
      : text !== undefined
        ? constant(text.length)
        : subject.role === 'privilege'
          ? ANYTHING
          : subject.role || subject.why
            ? subject
            : undefined;
  if (words === 'typeof') return typeOf(subject);
  return subject.role || subject.items || subject.why || subject.input !== undefined || text !== undefined
    ? subject
    : undefined;
}

/** The caller may be a record, or one of its fields, such as an id. */
function typeOf(subject: Term): Term {
  if (subject.truth === false) return because(constant('undefined'), subject.why);
  if (isSent(subject)) return because(constant('string'), subject.why);
  if (subject.role !== 'identity') return ANYTHING;
  const isField = /(?:id|pk|sub|name|login|email|subject)$/i.test(subject.label ?? '');
  return because(isField ? { among: ['string', 'number'], truth: true } : constant('object'), subject.why);
}

function matched(words: string, subject: Term, other: Term, owner: string): Term | undefined {
  const sent = [subject, other].find(isSent);
  if (sent) return sent;
  const [first, second] = [subject, other].map(textIn);
  const source =
    subject.pattern ??
    other.pattern ??
    (/compile$/i.test(owner) ? textIn(subject.made?.args[0]) : owner === 're' ? first : undefined);
  const text = other.pattern ? first : second;
  if (source === undefined || text === undefined) return undefined;
  // Python's `match` starts at the beginning.
  const isAnchored = words === 'match' && /^re\b/.test(owner);
  const result = matchesPattern(
    words === 'fullmatch' ? `^(?:${source})$` : isAnchored ? `^(?:${source})` : source,
    text,
  );
  return result === undefined ? undefined : constant(result);
}

function iterated(visit: Visit, words: string, subject: Term, args: Term[]): Term | undefined {
  const callback = args.find(({ callable }) => callable);
  const isKnown =
    subject.items !== undefined ||
    subject.role === 'privilege' ||
    (subject.role === 'identity' && subject.truth === false);
  if (!isKnown || (!callback && args.length > 0)) return undefined;
  const items = subject.items ?? [elementOf(visit, subject)];
  const results = callback ? items.map((item) => callTerm(visit, callback, { name: '', args: [item] })) : items;
  if (words === 'map') return subject.items ? list(results) : subject;
  if (/each$/.test(words)) return ANYTHING;
  if (/^(?:every|all)/.test(words)) {
    // Each of them is needed, so the first that fails is the reason.
    const failed = results.find(({ truth }) => truth === false);
    return failed
      ? because(constant(false), failed.why)
      : negated(
          visit,
          anyOf(
            visit,
            results.map((result) => negated(visit, result)),
          ),
        );
  }
  const found = anyOf(visit, results);
  return words === 'none_match' ? negated(visit, found) : { truth: found.truth, why: found.why };
}
