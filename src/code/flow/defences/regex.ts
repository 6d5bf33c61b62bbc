// Reading a constant regular expression well enough to tell which texts it can match. It is never run.
import { PUNCTUATION, punctuationIn } from './defence.js';

/** In a set of characters, these stand for any digit, and for any letter or `_`. */
export const [DIGIT, LETTER] = ['0', 'a'];
const ANY = PUNCTUATION + DIGIT + LETTER;

export type RegexNode =
  /** `literal` is the character, where the pattern names just one. */
  | { kind: 'set'; members: string; literal?: string }
  | { kind: 'choice'; options: RegexNode[][] }
  | { kind: 'repeat'; node: RegexNode; min: number; max: number }
  /** `line` is for `^` and `$`. A `loose` end also holds before a last line break. */
  | { kind: 'start' | 'end'; line: boolean; loose: boolean }
  /** It takes no text, and can only narrow what matches. */
  | { kind: 'assertion'; source: string };

const CLASSES: Record<string, string> = {
  d: DIGIT,
  w: DIGIT + LETTER,
  s: ' \n',
  n: '\n',
  r: '\n',
  t: '\n',
  alpha: LETTER,
  upper: LETTER,
  lower: LETTER,
  alnum: DIGIT + LETTER,
  xdigit: DIGIT + LETTER,
  word: DIGIT + LETTER,
  digit: DIGIT,
  space: ' \n',
  cntrl: '\n',
};
const MAX_PATTERN_LENGTH = 2000;
const MAX_GROUP_DEPTH = 30;

class Unreadable extends Error {}

/** Nothing where the pattern uses syntax on which the languages disagree, or that is not read here. */
export function parseRegex(source: string): RegexNode | undefined {
  if (source.length > MAX_PATTERN_LENGTH) return undefined;
  try {
    const reader = new RegexReader(source);
    const node = reader.choice(0);
    return reader.isDone ? node : undefined;
  } catch (error) {
    if (error instanceof Unreadable) return undefined;
    throw error;
  }
}

/** `whole` holds the kinds of character that a class has all of, and `some` those that it has any of. */
interface Members {
  some: string;
  whole: string;
  literal?: string;
}

function outside(members: string): string {
  return [...ANY].filter((character) => !members.includes(character)).join('');
}

function single(character: string): Members {
  const kind = punctuationIn(character)[0] ?? (/\d/.test(character) ? DIGIT : LETTER);
  const isWhole = kind === character && kind !== DIGIT && kind !== LETTER;
  return { some: kind, whole: isWhole ? kind : '', literal: character };
}

class RegexReader {
  private index = 0;

  constructor(private readonly source: string) {}

  get isDone(): boolean {
    return this.index === this.source.length;
  }

  private take(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.index;
    const match = pattern.exec(this.source) ?? undefined;
    if (match) this.index = pattern.lastIndex;
    return match;
  }

  choice(depth: number): RegexNode {
    if (depth > MAX_GROUP_DEPTH) throw new Unreadable();
    const options: RegexNode[][] = [[]];
    while (!this.isDone && this.source[this.index] !== ')') {
      if (this.take(/\|/y)) options.push([]);
      else if (!this.take(/\(\?[a-zA-Z-]+\)/y)) options.at(-1)?.push(this.repeated(this.atom(depth)));
    }
    return { kind: 'choice', options };
  }

  private repeated(node: RegexNode): RegexNode {
    const [, sign, least, comma, most] = this.take(/(?:([*+?])|\{(?=,?\d)(\d*)(,?)(\d*)\})[?+]?/y) ?? [];
    if (sign) return { kind: 'repeat', node, min: sign === '+' ? 1 : 0, max: sign === '?' ? 1 : Infinity };
    if (least === undefined) return node;
    return { kind: 'repeat', node, min: Number(least), max: comma ? Number(most || Infinity) : Number(least) };
  }

  private atom(depth: number): RegexNode {
    const start = this.index;
    const group = this.take(/\((?:\?(?:(<?[=!])|P?<\w+>|[a-zA-Z-]*:|>)|(?!\?))/y);
    if (group) {
      const inner = this.choice(depth + 1);
      if (!this.take(/\)/y)) throw new Unreadable();
      return group[1] ? { kind: 'assertion', source: this.source.slice(start, this.index) } : inner;
    }
    const [anchor] = this.take(/[$^]|\\[AzZbB]/y) ?? [];
    if (anchor === '\\b' || anchor === '\\B') return { kind: 'assertion', source: anchor };
    if (anchor) {
      const kind = anchor === '^' || anchor === '\\A' ? 'start' : 'end';
      return { kind, line: anchor.length === 1, loose: anchor === '$' || anchor === '\\Z' };
    }
    if (this.take(/\./y)) return { kind: 'set', members: ANY };
    if (this.take(/\[/y)) return { kind: 'set', members: this.characterClass() };
    if (this.take(/[(*+?]/y)) throw new Unreadable();
    const { some, literal } = this.member();
    return { kind: 'set', members: some, literal };
  }

  private characterClass(): string {
    const isNegated = this.take(/\^/y) !== undefined;
    let [some, whole] = ['', ''];
    do {
      if (this.take(/&&|\]/y)) throw new Unreadable();
      const first = this.member();
      const members = first.literal !== undefined && this.take(/-(?!\]|\\[dws])/y) ? this.range(first.literal) : first;
      some += members.some;
      whole += members.whole;
    } while (!this.take(/\]/y));
    return isNegated ? outside(whole) : some;
  }

  private range(from: string): Members {
    const to = this.member().literal;
    if (to === undefined) throw new Unreadable();
    const [low, high] = [from.charCodeAt(0), to.charCodeAt(0)];
    let [some, whole] = [high > 127 ? LETTER : '', from <= '0' && to >= '9' ? DIGIT : ''];
    for (let code = low; code <= Math.min(high, 127); code++) {
      const members = single(String.fromCharCode(code));
      some += members.some;
      whole += members.whole;
    }
    return { some, whole };
  }

  private member(): Members {
    const named = this.take(/\[:(\w+):\]|\\p\{(?:Is)?(\w+)\}|\\p([LN])/y);
    if (named) {
      const name = (named[1] ?? named[2] ?? named[3] ?? '').toLowerCase();
      const isWord = /^(?:[lm]\w?|n[dlo]?|han|latin|letter|alphabetic)$/.test(name);
      const some = isWord ? LETTER + DIGIT : Object.hasOwn(CLASSES, name) ? CLASSES[name] : undefined;
      if (some === undefined) throw new Unreadable();
      return { some, whole: isWord ? '' : some };
    }
    const code = this.take(/\\(?:x([\da-fA-F]{2})|u([\da-fA-F]{4})|[xu]\{([\da-fA-F]{1,4})\}|(0)(?!\d))/y);
    if (code) return single(String.fromCharCode(Number.parseInt(code.slice(1).find(Boolean) ?? '0', 16)));
    const [, escaped, plain] = this.take(/\\(.)|([^\\])/sy) ?? [];
    if (escaped === undefined || !/[a-zA-Z\d]/.test(escaped)) return single(escaped ?? plain ?? unreadable());
    const some = CLASSES[escaped];
    // A tab or a carriage return is not every control character.
    if (some !== undefined) return { some, whole: escaped === 'r' || escaped === 't' ? '' : some };
    const opposite = 'DWS'.includes(escaped) ? outside(CLASSES[escaped.toLowerCase()] as string) : unreadable();
    return { some: opposite, whole: opposite };
  }
}

function unreadable(): never {
  throw new Unreadable();
}
