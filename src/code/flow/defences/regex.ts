// Reading a constant regular expression well enough to tell which texts it can match. It is never run.
import type { AST } from '@eslint-community/regexpp';
import { type ParsedRegex, parseAnyRegex } from '../../syntax/regex.js';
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
  | { kind: 'assertion' };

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
  const parsed = parseAnyRegex(source);
  if (typeof parsed !== 'object' || !parsed.isPortable) return undefined;
  try {
    return nodeOf(parsed.pattern, parsed, 0);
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

function nodeOf(node: AST.Pattern | AST.Element, parsed: ParsedRegex, depth: number): RegexNode {
  switch (node.type) {
    case 'Pattern':
    case 'Group':
    case 'CapturingGroup':
      return choiceOf(node.alternatives, parsed, depth);
    case 'Quantifier':
      return { kind: 'repeat', node: nodeOf(node.element, parsed, depth), min: node.min, max: node.max };
    case 'Assertion':
      if (node.kind === 'start' || node.kind === 'end')
        return { kind: node.kind, line: true, loose: node.kind === 'end' };
      // What a lookaround holds must be readable too.
      if ('alternatives' in node) choiceOf(node.alternatives, parsed, depth);
      return { kind: 'assertion' };
    case 'CharacterClass': {
      const members = node.elements.map((element) => membersOf(element, parsed));
      const all = (key: 'some' | 'whole'): string => members.map((member) => member[key]).join('');
      return { kind: 'set', members: node.negate ? outside(all('whole')) : all('some') };
    }
    default: {
      if (node.raw === '\\A') return { kind: 'start', line: false, loose: false };
      if (node.raw === '\\z' || node.raw === '\\Z') return { kind: 'end', line: false, loose: node.raw === '\\Z' };
      if (node.raw === '.') return { kind: 'set', members: ANY };
      const { some, literal } = membersOf(node, parsed);
      return { kind: 'set', members: some, literal };
    }
  }
}

function choiceOf(alternatives: readonly AST.Alternative[], parsed: ParsedRegex, depth: number): RegexNode {
  if (depth > MAX_GROUP_DEPTH) unreadable();
  const options = alternatives.map(({ elements }) => elements.map((element) => nodeOf(element, parsed, depth + 1)));
  return { kind: 'choice', options };
}

function membersOf(node: AST.Node, parsed: ParsedRegex): Members {
  if (node.type === 'CharacterClassRange') {
    const isKnown = [node.min, node.max].every((end) => /^\\[nrt]$/.test(end.raw) || membersOf(end, parsed).literal);
    return isKnown ? range(node.min.value, node.max.value) : unreadable();
  }
  const name = parsed.classNames.get(node.raw);
  if (name !== undefined) return named(name.toLowerCase().replace(/^is/, ''));
  const [, letter] = /^\\(?!0$|x..|u....)([a-zA-Z\d])/.exec(node.raw) ?? [];
  if (letter !== undefined) return escaped(letter);
  // A lone backslash is what ECMAScript makes of a `\c` that names no control character.
  return node.type === 'Character' && node.raw !== '\\' ? single(String.fromCharCode(node.value)) : unreadable();
}

function range(low: number, high: number): Members {
  let [some, whole] = [high > 127 ? LETTER : '', low <= 0x30 && high >= 0x39 ? DIGIT : ''];
  for (let code = low; code <= Math.min(high, 127); code++) {
    const members = single(String.fromCharCode(code));
    some += members.some;
    whole += members.whole;
  }
  return { some, whole };
}

function named(name: string): Members {
  if (/^(?:[lm]\w?|n[dlo]?|han|latin|letter|alphabetic)$/.test(name)) return { some: LETTER + DIGIT, whole: '' };
  const some = Object.hasOwn(CLASSES, name) ? (CLASSES[name] as string) : unreadable();
  return { some, whole: some };
}

function escaped(letter: string): Members {
  const some = CLASSES[letter];
  // A tab or a carriage return is not every control character.
  if (some !== undefined) return { some, whole: letter === 'r' || letter === 't' ? '' : some };
  const opposite = 'DWS'.includes(letter) ? outside(CLASSES[letter.toLowerCase()] as string) : unreadable();
  return { some: opposite, whole: opposite };
}

function unreadable(): never {
  throw new Unreadable();
}
