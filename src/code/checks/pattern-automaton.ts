// A regular expression as an automaton with one state for each character that it can match at.
import { MAX_PATTERN_POSITIONS } from './limits.js';

export interface Automaton {
  /** For each position, a bit for each ASCII character that it takes, and one for all the others. */
  sets: bigint[];
  /** A position is listed once for each way to get to it, so `(a+)+` lists its `a` twice. */
  follow: number[][];
  /** Positions at which the match may end with no further test. */
  accepting: Set<number>;
}

interface Part {
  first: number[];
  last: number[];
  optional: boolean;
}

const EMPTY: Part = { first: [], last: [], optional: true };
const EVERY = (1n << 129n) - 1n;
const bit = (code: number): bigint => 1n << BigInt(Math.min(code, 128));
const range = (from: number, to: number): bigint => (to < from ? 0n : (bit(to) << 1n) - bit(from));
const DIGITS = range(48, 57);
const LETTERS = range(65, 90) | range(97, 122);
const CLASSES: Record<string, bigint> = { d: DIGITS, w: DIGITS | LETTERS | bit(95), s: range(9, 13) | bit(32) };
const CONTROLS: Record<string, number> = { n: 10, r: 13, t: 9, f: 12, v: 11 };
const TOKEN =
  /\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|[pP]\{[^}]*\}|.)|\[\^?\]?(?:\\.|[^\]\\])*\]|\((?:\?(?:[:=!>]|<[=!]|P?<\w+>|[a-z-]+:))?|(?:[*+?]|\{\d+(?:,\d*)?\})[?+]?|./gs;
const MEMBER = /\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|[pP]\{[^}]*\}|.)|./gs;
/** A counted repeat with a higher bound than this is as good as endless. */
const MANY = 20;

/** Gives nothing for a pattern that is too large, or that uses something which rules backtracking out or is not modelled. */
export function automatonOf(written: string): Automaton | 'too_large' | undefined {
  const [, , delimited, flags = ''] = /^([/#~@%])(.*)\1([a-zA-Z]*)$/s.exec(written) ?? [];
  const pattern = (delimited ?? written).replace(/^\(\?[a-wyz]+\)/, '');
  if (flags.includes('x') || /\(\?[>=!x]|\(\?<[=!]|[*+}]\+|\\[1-9]|\n/.test(pattern.replace(/\\[^1-9]/g, 'e')))
    return undefined;
  const reader = new PatternReader(pattern.match(TOKEN) ?? []);
  const whole = reader.alternatives();
  const { sets, follow } = reader;
  if (!reader.hasRoom()) return 'too_large';
  return reader.isDone() ? { sets, follow, accepting: new Set(whole.last) } : undefined;
}

class PatternReader {
  readonly sets: bigint[] = [];
  readonly follow: number[][] = [];
  private next = 0;
  /** Counted repeats are read again for each copy, and nested ones multiply even where they hold no position. */
  private atomsLeft = MAX_PATTERN_POSITIONS * 10;

  constructor(private readonly tokens: readonly string[]) {}

  isDone(): boolean {
    return this.next === this.tokens.length;
  }

  hasRoom(): boolean {
    return this.sets.length <= MAX_PATTERN_POSITIONS && this.atomsLeft > 0;
  }

  alternatives(): Part {
    let whole = this.sequence();
    while (this.tokens[this.next] === '|') {
      this.next++;
      const { first, last, optional } = this.sequence();
      whole = {
        first: [...whole.first, ...first],
        last: [...whole.last, ...last],
        optional: whole.optional || optional,
      };
    }
    return whole;
  }

  private sequence(): Part {
    let whole = EMPTY;
    while (!/^[|)]$/.test(this.tokens[this.next] ?? ')') && this.hasRoom()) whole = this.joined(whole, this.repeated());
    return whole;
  }

  private repeated(): Part {
    const start = this.next;
    let part = this.atom();
    const [, sign, least = '0', comma, most] =
      /^(?:([*+?])|\{(\d+)(,)?(\d*)\})/.exec(this.tokens[this.next] ?? '') ?? [];
    if (!sign && most === undefined) return part;
    const end = this.next + 1;
    const isEndless = sign ? sign !== '?' : comma !== undefined && (most === '' || Number(most) > MANY);
    const copies = sign ? 1 : Math.min(Number(least), 4);
    if (isEndless) this.link(part, part);
    // A count with a range is read as its least, which can only hide a second way and never make one up.
    for (let copy = 1; copy < copies && this.hasRoom(); copy++) {
      this.next = start;
      part = this.joined(this.atom(), part);
    }
    this.next = end;
    return { ...part, optional: part.optional || (sign ? sign !== '+' : copies === 0) };
  }

  private atom(): Part {
    this.atomsLeft--;
    const token = this.tokens[this.next++] ?? '';
    if (token.startsWith('(')) {
      const inner = this.alternatives();
      this.next++;
      return inner;
    }
    if (token === '^' || token === '\\A') return EMPTY;
    // A test that can fail is a position that takes no character.
    const position = this.sets.push(/^(?:\$|\\[bBzZ])$/.test(token) ? 0n : setOf(token)) - 1;
    this.follow.push([]);
    return { first: [position], last: [position], optional: false };
  }

  private joined(left: Part, right: Part): Part {
    this.link(left, right);
    return {
      first: left.optional ? [...left.first, ...right.first] : left.first,
      last: right.optional ? [...left.last, ...right.last] : right.last,
      optional: left.optional && right.optional,
    };
  }

  private link(from: Part, to: Part): void {
    for (const position of from.last) this.follow[position]?.push(...to.first);
  }
}

function setOf(token: string): bigint {
  if (token === '.') return EVERY ^ bit(10);
  if (token.length < 3 || !token.startsWith('[')) return setOfMember(token);
  const isNegated = token[1] === '^';
  const members = token.slice(isNegated ? 2 : 1, -1).match(MEMBER) ?? [];
  let set = 0n;
  for (let index = 0; index < members.length; index++) {
    const [from = '', dash, to] = members.slice(index, index + 3);
    const isRange = dash === '-' && to !== undefined && !/^\\[dws]/i.test(from);
    set |= isRange ? range(codeOf(from), codeOf(to)) : setOfMember(from);
    if (isRange) index += 2;
  }
  return isNegated ? EVERY ^ set : set;
}

function setOfMember(member: string): bigint {
  const letter = member.startsWith('\\') ? member.charAt(1) : '';
  if (/^\\p\{L/.test(member)) return LETTERS | bit(128);
  const set = CLASSES[letter.toLowerCase()];
  if (set === undefined) return /^[pP]$/.test(letter) ? 0n : bit(codeOf(member));
  return letter in CLASSES ? set : EVERY ^ set;
}

function codeOf(member: string): number {
  if (member.length < 2 || !member.startsWith('\\')) return member.charCodeAt(0);
  if (/^\\[xu][\da-fA-F]/.test(member)) return Number.parseInt(member.slice(2), 16);
  return CONTROLS[member.charAt(1)] ?? member.charCodeAt(1);
}
