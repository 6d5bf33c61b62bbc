// What follows of a text when a regular expression matches it, does not, or has been used to strip it.

import { HOLE } from '../../ir/partial-text.js';
import { type Defence, facts, hindering, lacking, NO_DEFENCE, onlyOf, PUNCTUATION } from './defence.js';
import { DIGIT, LETTER, parseRegex, type RegexNode } from './regex.js';

export interface MatchMode {
  /** The function matches at the start, or up to the end, whether or not the pattern says so. */
  start: boolean;
  end: boolean;
  /** `^` and `$` hold at every line. */
  byLine: boolean;
  /** `$` holds only at the very end. */
  strictEnd: boolean;
}

export interface Reading {
  /** The text is a number, or one of the few that the pattern spells out. */
  isHarmless?: boolean;
  defence: Defence;
  /** What is wrong with the pattern, to follow its name. */
  flaw?: string;
}

const NOTHING_FOLLOWS: Reading = { defence: NO_DEFENCE };

/** The characters that can be anywhere, first and last in a match. */
interface Outline {
  all: string;
  first: string;
  last: string;
  mayBeEmpty: boolean;
  hasDotDot: boolean;
  isSpeltOut: boolean;
}

const EMPTY: Outline = { all: '', first: '', last: '', mayBeEmpty: true, hasDotDot: false, isSpeltOut: true };

function outlineOf(node: RegexNode): Outline {
  if (node.kind === 'set') {
    const { members, literal } = node;
    return {
      ...EMPTY,
      all: members,
      first: members,
      last: members,
      mayBeEmpty: false,
      isSpeltOut: literal !== undefined,
    };
  }
  if (node.kind === 'repeat') {
    const once = outlineOf(node.node);
    const outline = node.max > 1 ? { ...followedBy(once, once), isSpeltOut: false } : once;
    return { ...outline, mayBeEmpty: once.mayBeEmpty || node.min === 0 };
  }
  if (node.kind !== 'choice') return EMPTY;
  return node.options.map((option) => option.map(outlineOf).reduce(followedBy, EMPTY)).reduce(eitherOf);
}

function merged(left: string, right: string): string {
  return [...new Set(left + right)].join('');
}

function followedBy(left: Outline, right: Outline): Outline {
  return {
    all: merged(left.all, right.all),
    first: left.mayBeEmpty ? merged(left.first, right.first) : left.first,
    last: right.mayBeEmpty ? merged(left.last, right.last) : right.last,
    mayBeEmpty: left.mayBeEmpty && right.mayBeEmpty,
    hasDotDot: left.hasDotDot || right.hasDotDot || (left.last.includes('.') && right.first.includes('.')),
    isSpeltOut: left.isSpeltOut && right.isSpeltOut,
  };
}

function eitherOf(left: Outline, right: Outline): Outline {
  return {
    all: merged(left.all, right.all),
    first: merged(left.first, right.first),
    last: merged(left.last, right.last),
    mayBeEmpty: left.mayBeEmpty || right.mayBeEmpty,
    hasDotDot: left.hasDotDot || right.hasDotDot,
    isSpeltOut: left.isSpeltOut && right.isSpeltOut,
  };
}

/** Whether every way through the pattern starts, or ends, with an anchor that passes the test. */
function isAnchored(
  node: RegexNode | undefined,
  side: 'start' | 'end',
  test: (line: boolean, loose: boolean) => boolean,
): boolean {
  if (node?.kind === 'start' || node?.kind === 'end') return node.kind === side && test(node.line, node.loose);
  if (node?.kind !== 'choice') return false;
  const isText = ({ kind }: RegexNode): boolean => kind !== 'assertion';
  return node.options.every((option) =>
    isAnchored(side === 'start' ? option.find(isText) : option.findLast(isText), side, test),
  );
}

export function readMatch(source: string, mode: MatchMode): Reading {
  const node = parseRegex(source);
  if (!node) return NOTHING_FOLLOWS;
  const holds = (line: boolean): boolean => !(line && mode.byLine);
  const atStart = mode.start || isAnchored(node, 'start', holds);
  const atEnd = mode.end || isAnchored(node, 'end', holds);
  const { all, first, hasDotDot, isSpeltOut } = outlineOf(node);
  const ofStart = atStart ? readStart(node, mode) : NO_DEFENCE;
  if (!atStart || !atEnd) {
    const looksLikeAllowList = !isSpeltOut && !/[<;]/.test(all) && all.includes(LETTER);
    if (ofStart !== NO_DEFENCE || !looksLikeAllowList) return { defence: ofStart };
    return { defence: facts('attempted'), flaw: 'which does not have to match the whole text' };
  }
  if (
    isSpeltOut ||
    (/^[0+.,-]*$/.test(all) && !hasDotDot && !(all.includes(DIGIT) && all.includes('.') && isAddress(source)))
  )
    return { isHarmless: true, defence: NO_DEFENCE };
  const isStrict = mode.end || mode.strictEnd || isAnchored(node, 'end', (_line, loose) => !loose);
  const bansDotDot = /^(?:\^|\\A)?\(\?!\.\*\\\.\\\.\)/.test(source) && !all.includes('\n');
  return {
    defence:
      ofStart |
      facts('attempted') |
      (isStrict || all.includes('\n') ? onlyOf(all) : onlyOf(`${all}\n`) | facts('last_line_break')) |
      (hasDotDot && !bansDotDot ? NO_DEFENCE : facts('no_dot_dot')) |
      (/[/\\]/.test(first) ? NO_DEFENCE : facts('not_absolute')) |
      (first.includes('-') ? NO_DEFENCE : facts('not_option')),
  };
}

/** Digits with more than one dot among them may be the address of a host. */
function isAddress(source: string): boolean {
  return !/^[^.]*\\\.[^.]*$/.test(source) || /\)(?:[+*]|\{)/.test(source);
}

const MAX_STARTS = 32;
/** These end a start that was spelt out: at the end of the text, at a wildcard dot, or where any text may follow. */
const [END, WILDCARD, OPEN] = ['\u0003', '\u0001', '\u0002'];
/** One character that a browser neither reads as a slash nor drops. */
const NO_SLASH = '\u0004';

/** How a match can start. A run of characters that cannot end a host is a hole. */
function startsOf(node: RegexNode, mode: MatchMode): string[] {
  if (node.kind === 'set') {
    if (node.literal !== undefined) return [node.literal];
    if (new Set(node.members).size > PUNCTUATION.length + 1) return [WILDCARD];
    if (/^[/?#]+$/.test(node.members)) return ['/'];
    if (/[/\\\n]/.test(node.members)) return [OPEN];
    if (/[?#@:]/.test(node.members)) return [NO_SLASH + OPEN];
    return [node.members === DIGIT ? DIGIT : HOLE];
  }
  if (node.kind === 'repeat') {
    const once = startsOf(node.node, mode).map((start) => (node.max > 1 ? start.replace(WILDCARD, OPEN) : start));
    return node.min === 0 ? ['', ...once] : once;
  }
  if (node.kind !== 'choice') return [node.kind === 'end' && !(node.line && mode.byLine) ? END : ''];
  const starts = node.options.flatMap((option) =>
    option.reduce(
      (lefts, next) => {
        const rights = startsOf(next, mode);
        const longer = lefts.flatMap((left) => (left.includes(OPEN) ? [left] : rights.map((right) => left + right)));
        return longer.length > MAX_STARTS ? lefts.map((left) => left + OPEN) : longer;
      },
      [''],
    ),
  );
  return starts.length > MAX_STARTS ? [OPEN] : starts;
}

const FIXED_HOST = new RegExp(`^\\w+://(?:[\\w${HOLE}.-]*\\.(?=[\\w-]+\\.))?[a-zA-Z][\\w.-]*(?::\\d+)?[/?#${END}]`);
const LOCAL_PATH = new RegExp(`^/[\\w${HOLE}${END}${NO_SLASH}]`);

function readStart(node: RegexNode, mode: MatchMode): Defence {
  const starts = startsOf(node, mode).map((start) => (mode.end ? start + END : start));
  if (starts.every((start) => FIXED_HOST.test(start) || LOCAL_PATH.test(start))) return facts('own_host', 'rooted');
  if (starts.every((start) => /^\/(?!\/)/.test(start))) return facts('rooted');
  if (!starts.every((start) => /^(?:https?|ftp|mailto):/i.test(start))) return NO_DEFENCE;
  // A dot with no backslash also matches the letter of another domain.
  const isNearlyFixed = starts.every((start) => FIXED_HOST.test(start.replaceAll(WILDCARD, '.')));
  return facts('web_address') | (isNearlyFixed ? hindering(['request', 'redirect']) : NO_DEFENCE);
}

/** The alternatives of a pattern that looks for what is forbidden, without the groups and wildcards around them. */
function alternativesOf(node: RegexNode): RegexNode[][] {
  if (node.kind === 'repeat' && node.min === 1) return alternativesOf(node.node);
  if (node.kind !== 'choice') return [[node]];
  return node.options.flatMap((option) => {
    const needed = option.filter(
      (part, index) => !(part.kind === 'repeat' && part.min === 0 && (index === 0 || index === option.length - 1)),
    );
    return needed.length === 1 && option.length === 1 ? alternativesOf(needed[0] as RegexNode) : [needed];
  });
}

export interface Forbidden {
  /** Each of these is found wherever it stands. */
  characters: string;
  /** Longer texts that the pattern spells out. One that counts only at the start begins with `^`. */
  pieces: string[];
  /** Whether all that is not found is digits, or punctuation. */
  coversLetters: boolean;
}

export function readForbidden(source: string): Forbidden | undefined {
  const node = parseRegex(source);
  if (!node) return undefined;
  const forbidden: Forbidden = { characters: '', pieces: [], coversLetters: false };
  for (const parts of alternativesOf(node)) {
    const [only] = parts;
    if (parts.length === 1 && only?.kind === 'set') {
      // The kinds of character are coarse: a class that has a tab is not known to have a line break.
      const isPartial = only.members.includes('\n') && !/\\[nsWD]|\[\^|\n|\\x00|cntrl/.test(source);
      forbidden.characters += isPartial ? only.members.replaceAll('\n', '') : only.members;
      forbidden.coversLetters ||= /^(?:\\D|\[\^(?:0-9|\\d|\\?[.,+-])+\])[+*]?$/.test(source);
      continue;
    }
    const spelt = parts.map((part) => {
      if (part.kind === 'repeat' && part.node.kind === 'set' && part.min < 9)
        return part.node.literal?.repeat(part.min);
      if (part.kind === 'set') return part.literal ?? (part.members.includes('/') ? '/' : undefined);
      return part.kind === 'start' ? '^' : undefined;
    });
    if (!spelt.includes(undefined)) forbidden.pieces.push(spelt.join(''));
  }
  return forbidden;
}

/** What follows when a text does not hold `piece`. */
export function defenceOfBan(piece: string): Defence {
  if (piece.length === 1) return lacking(piece);
  if (piece === '..') return facts('no_dot_dot');
  if (piece === '../' || piece === '/..') return facts('dots_hindered');
  if (piece === '//') return facts('no_second_slash');
  if (piece === '/\\') return facts('no_slash_backslash');
  if (piece === '</') return facts('script_safe');
  return /\.\.|[<;|&$`']|javascript:/i.test(piece) ? facts('attempted') : NO_DEFENCE;
}

/** What follows when a text does not start with `piece`. */
export function defenceOfBannedStart(piece: string): Defence {
  if (piece === '-') return facts('not_option');
  if (piece === '/') return facts('not_absolute', 'no_second_slash');
  return piece === '//' || piece === '/\\' ? defenceOfBan(piece) : NO_DEFENCE;
}
