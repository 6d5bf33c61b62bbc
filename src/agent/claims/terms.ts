import { stemmer } from 'stemmer';
import {
  BAD_STATES,
  FUNCTION_WORDS,
  GOOD_STATES,
  HEDGES,
  NEGATORS,
  NUMBER_WORDS,
  OPPOSITES,
  PLAIN_ENDING,
  PLAIN_WORDS,
} from './vocabulary.js';

export interface Term {
  /** In lower case. */
  word: string;
  /** What two spellings of the term share. */
  key: string;
  /** A `plain` word may be paraphrased; a `number`, `path` or `name` must be in the source. */
  kind: 'number' | 'path' | 'name' | 'plain' | 'function';
  capitalised?: boolean;
}

export const HAN: RegExp = /\p{Script=Han}/u;

/** Words that set how a clause leans. */
const MARKED_LISTS = [NEGATORS, BAD_STATES, GOOD_STATES, HEDGES];
const KNOWN_LISTS = [...MARKED_LISTS, PLAIN_WORDS, FUNCTION_WORDS, ...OPPOSITES.flat()];
const MARKED_HAN = MARKED_LISTS.flatMap((list) => [...list].filter((word) => HAN.test(word))).sort(
  (left, right) => right.length - left.length,
);
/** Words that hold a negator's character and negate nothing. */
const NOT_NEGATIONS = '非常|未来|不仅|不同|不过|不断|无论|无线|除非|请求|申请';
const HAN_NUMBER = '[零一二两三四五六七八九十百千]{1,8}(?=[个次条项台行份处种])';
const HAN_SPLIT = new RegExp(`(${NOT_NEGATIONS}|${HAN_NUMBER}|${MARKED_HAN.join('|')})`);
const WHOLE_HAN_NUMBER = /^[零一二两三四五六七八九十百千]+$/;
/** Bounded, because the segmenter's time grows with the square of a run's length. */
const RUNS = /\p{Script=Han}{1,500}|(?:(?<![\w.])-(?=\d))?(?:(?!\p{Script=Han})[\p{L}\p{N}_./\\@~+-])+/gu;

let segmenter: Intl.Segmenter | undefined;

/** Splits a sentence into terms, in order. */
export function termsOf(sentence: string): Term[] {
  const text = sentence
    .normalize('NFKC')
    .replace(/\bcan['’]t\b/gi, 'cannot')
    .replace(/(?:\bwo)?n['’]t\b/gi, ' not')
    .replace(/\bnot (?=only\b)/gi, '')
    .replace(/['’]s\b/g, '')
    .replace(/(?<=\d),(?=\d{3}\b)/g, '');
  return (text.match(RUNS) ?? []).flatMap((run) => (HAN.test(run) ? hanTerms(run) : latinTerms(run)));
}

function latinTerms(run: string): Term[] {
  const written = run.replace(/^\.\/|^[-+]{1,9}(?!\d)|[./\\-]{1,9}$/g, '');
  const word = written.toLowerCase();
  if (!/[\p{L}\p{N}]/u.test(word)) return [];
  const [, digits, unit] = /^v?(-?\d+(?:[.-]\d+)*)([a-z]{0,3})$/.exec(word) ?? [];
  if (digits) return [{ word: digits, key: digits, kind: 'number' }, ...(unit ? latinTerms(unit) : [])];
  const spelled = NUMBER_WORDS.get(word);
  if (spelled) return [{ word, key: spelled, kind: 'number' }];
  if (/[/\\]|\.\p{L}/u.test(word)) return [{ word, key: word.replaceAll('\\', '/'), kind: 'path' }];
  if (/^\p{L}+(?:-\p{L}+)+$/u.test(word)) return written.split('-').flatMap(latinTerms);
  if (/[^\p{L}]/u.test(word) || /\p{Ll}\p{Lu}/u.test(written)) return [{ word, key: word, kind: 'name' }];
  return [{ ...wordTerm(word, stemmer(word)), capitalised: written !== word }];
}

function hanTerms(run: string): Term[] {
  segmenter ??= new Intl.Segmenter('zh', { granularity: 'word' });
  const words = segmenter;
  return run.split(HAN_SPLIT).flatMap((piece, index): Term[] => {
    if (index % 2 === 0)
      return joinLoners(Array.from(words.segment(piece), ({ segment }) => segment)).map((word) => wordTerm(word, word));
    if (!WHOLE_HAN_NUMBER.test(piece)) return [{ word: piece, key: piece, kind: 'plain' }];
    return [{ word: piece, key: String(hanNumber(piece)), kind: 'number' }];
  });
}

/** The segmenter leaves a name that it does not know, such as a person's, as single characters. */
function joinLoners(segments: readonly string[]): string[] {
  const isLoner = (word = ''): boolean => word.length === 1 && !KNOWN_LISTS.some((list) => list.has(word));
  const words: string[] = [];
  for (const [at, segment] of segments.entries()) {
    words.push(isLoner(segment) && isLoner(segments[at - 1]) ? `${words.pop()}${segment}` : segment);
  }
  return words;
}

function wordTerm(word: string, key: string): Term {
  const marked = MARKED_LISTS.some((list) => list.has(word));
  if (!marked && FUNCTION_WORDS.has(key)) return { word, key, kind: 'function' };
  const known = marked || KNOWN_LISTS.some((list) => list.has(key)) || PLAIN_ENDING.test(word);
  // One Chinese character is too little to call a name: the segmenter leaves many behind.
  return { word, key, kind: known || (HAN.test(word) && word.length === 1) ? 'plain' : 'name' };
}

function hanNumber(text: string): number {
  let total = 0;
  let digit = 0;
  for (const character of text.replaceAll('两', '二')) {
    const power = '十百千'.indexOf(character) + 1;
    if (power > 0) total += (digit || 1) * 10 ** power;
    digit = power > 0 ? 0 : '零一二三四五六七八九'.indexOf(character);
  }
  return total + digit;
}

/** A term that a paraphrase must keep. */
export function isAnchor({ kind }: Term): boolean {
  return kind !== 'plain' && kind !== 'function';
}

/** Whether the source has this term: itself, the end of a longer path, or one part of a compound such as `curl/8.0.1`. */
export function holds(source: readonly Term[], term: Term): boolean {
  const isHan = HAN.test(term.word);
  const ending = `/${term.key}`;
  return source.some((other) => {
    const { key, word, kind } = other;
    if (key === term.key) return true;
    // The stemmer leaves "verifi" for "verified" and "verif" for "verification".
    if (term.kind === 'plain' && key.length > 4 && `${key}i` === term.key) return true;
    if (term.kind === 'path') return kind === 'path' && key.endsWith(ending);
    if (isHan) return word.includes(term.word);
    if (kind !== 'path' && kind !== 'name') return false;
    const { segments, ofName, ofNumber } = partsOf(other);
    if (kind === 'path' && term.kind === 'name' && segments.includes(term.word)) return true;
    const { words, keys } = term.kind === 'number' ? ofNumber : ofName;
    return words.includes(term.word) || keys.includes(term.key);
  });
}

/** A number keeps its dots, so a compound is split in two ways. */
type Parts = Record<'ofName' | 'ofNumber', { words: string[]; keys: string[] }> & { segments: string[] };

/** Each term of a source meets every term of a claim, so it is split and stemmed once. */
const knownParts = new WeakMap<Term, Parts>();

function partsOf(term: Term): Parts {
  const known = knownParts.get(term);
  if (known) return known;
  const splitAt = (separator: RegExp): Parts['ofName'] => {
    const words = separator.test(term.word) ? term.word.split(separator) : [];
    return { words, keys: words.map(stemmer) };
  };
  const parts = { segments: term.word.split(/[/\\.]/), ofName: splitAt(/[/\\@_.-]/), ofNumber: splitAt(/[/\\@_-]v?/) };
  knownParts.set(term, parts);
  return parts;
}
