// A regular expression as an automaton with one state for each character that it can match at.
import type { AST } from '@eslint-community/regexpp';
import { parseAnyRegex } from '../syntax/regex.js';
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
const CLASSES: Record<string, bigint> = {
  digit: DIGITS,
  word: DIGITS | LETTERS | bit(95),
  space: range(9, 13) | bit(32),
};
/** A counted repeat with a higher bound than this is as good as endless. */
const MANY = 20;

/** Gives nothing for a pattern that is too large, or that uses something which rules backtracking out or is not modelled. */
export function automatonOf(written: string): Automaton | 'too_large' | undefined {
  const [, , delimited, flags = ''] = /^([/#~@%])(.*)\1([a-zA-Z]*)$/s.exec(written) ?? [];
  const pattern = (delimited ?? written).replace(/^\(\?[a-wyz]+\)/, '');
  if (flags.includes('x') || /\(\?[>=!x]|\(\?<[=!]|[*+}]\+|\\[1-9]|\n/.test(pattern.replace(/\\[^1-9]/g, 'e')))
    return undefined;
  const parsed = parseAnyRegex(pattern);
  if (typeof parsed !== 'object') return parsed && 'too_large';
  const builder = new AutomatonBuilder(parsed.classNames);
  const whole = builder.alternatives(parsed.pattern.alternatives);
  const { sets, follow } = builder;
  return builder.hasRoom() ? { sets, follow, accepting: new Set(whole.last) } : 'too_large';
}

class AutomatonBuilder {
  readonly sets: bigint[] = [];
  readonly follow: number[][] = [];
  /** Counted repeats are built again for each copy, and nested ones multiply even where they hold no position. */
  private atomsLeft = MAX_PATTERN_POSITIONS * 10;

  constructor(private readonly classNames: ReadonlyMap<string, string>) {}

  hasRoom(): boolean {
    return this.sets.length <= MAX_PATTERN_POSITIONS && this.atomsLeft > 0;
  }

  alternatives(alternatives: readonly AST.Alternative[]): Part {
    const parts = alternatives.map(({ elements }) => this.sequence(elements));
    return {
      first: parts.flatMap(({ first }) => first),
      last: parts.flatMap(({ last }) => last),
      optional: parts.some(({ optional }) => optional),
    };
  }

  private sequence(elements: readonly AST.Element[]): Part {
    let whole = EMPTY;
    for (const element of elements) {
      if (!this.hasRoom()) break;
      whole = this.joined(whole, element.type === 'Quantifier' ? this.repeated(element) : this.atom(element));
    }
    return whole;
  }

  private repeated({ element, min, max }: AST.Quantifier): Part {
    let part = this.atom(element);
    if (max > MANY && max > min) this.link(part, part);
    // A count with a range is read as its least, which can only hide a second way and never make one up.
    for (let copy = 1; copy < Math.min(min, 4) && this.hasRoom(); copy++) part = this.joined(this.atom(element), part);
    return { ...part, optional: part.optional || min === 0 };
  }

  private atom(node: AST.Element): Part {
    this.atomsLeft--;
    if ('alternatives' in node) return this.alternatives(node.alternatives);
    if (node.raw === '^' || node.raw === '\\A') return EMPTY;
    // A test that can fail is a position that takes no character.
    const position = this.sets.push(/^(?:\$|\\[bBzZ])$/.test(node.raw) ? 0n : this.setOf(node)) - 1;
    this.follow.push([]);
    return { first: [position], last: [position], optional: false };
  }

  private setOf(node: AST.Node): bigint {
    const name = this.classNames.get(node.raw);
    if (name !== undefined) return name.startsWith('L') ? LETTERS | bit(128) : 0n;
    switch (node.type) {
      case 'Character':
        return bit(node.value);
      case 'CharacterClassRange':
        return range(node.min.value, node.max.value);
      case 'CharacterSet': {
        if (node.kind === 'any') return EVERY ^ bit(10);
        const set = CLASSES[node.kind] ?? 0n;
        return node.negate ? EVERY ^ set : set;
      }
      case 'CharacterClass': {
        const set = node.elements.map((element) => this.setOf(element)).reduce((all, one) => all | one, 0n);
        return node.negate ? EVERY ^ set : set;
      }
      default:
        return 0n;
    }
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
