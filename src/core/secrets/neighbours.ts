// However code ties them, a literal that looks like a secret and shares its line with a secret's name is taken for one.
import type { Name } from './names.js';
import { leadOf, POSSIBLE_SECRET, type SecretMatch } from './span.js';
import { isMixed, looksRandom, standsForValue } from './values.js';

const CHARACTERS_AFTER = 160;
const WORD = String.raw`[\w+/@#!%^&*.~-]{8,200}={0,2}`;
/** Alone between quotes, or after `user:` or `name=`. */
const LITERAL = new RegExp(
  String.raw`(?<=(["'\x60])(?:[\w.@-]{1,40}[:=])?)${WORD}(?=\1|;)|(?<=%[qQ][({[<])${WORD}`,
  'g',
);
/** Such a literal is judged by that name. */
const OF_ANOTHER_NAME = /(\w{1,40})["']?(?::| ?=>?) ?["'`]$/;
const ALGORITHM = /sha-?\d|md[245]|aes|rsa|pbe|pbkdf|ripemd|25519|secp|curve|chacha|base\d|float|iso\d/i;

export function valuesNearNames(text: string, names: readonly Name[]): SecretMatch[] {
  const found: SecretMatch[] = [];
  let readUpTo = 0;
  for (const name of names) {
    if (name.kind === 'key') continue;
    const from = Math.max(readUpTo - CHARACTERS_AFTER, name.start - leadOf(text, name.start).length);
    const [rest = ''] = text.slice(name.end, name.end + CHARACTERS_AFTER).split('\n', 1);
    readUpTo = name.end + rest.length;
    for (const { 0: value, index } of text.slice(from, readUpTo).matchAll(LITERAL)) {
      const start = from + index;
      const owner = OF_ANOTHER_NAME.exec(leadOf(text, start))?.[1] ?? 'value';
      if (isLikelySecret(value) && /value|default/i.test(owner))
        found.push({ kind: POSSIBLE_SECRET, start, end: start + value.length });
    }
  }
  return found;
}

function isLikelySecret(value: string): boolean {
  if (value.includes('/') || standsForValue(value)) return false;
  if (looksRandom(value)) return !/^(?:PBKDF2|PBE|SHA\d+)With/i.test(value);
  const isTyped = /[A-Z].*\d|\d.*[A-Z!@#$%^&*]|^[a-z]+\d{2,}[a-z]*$/.test(value) && /[a-z]/.test(value);
  return isTyped && isMixed(value) && !ALGORITHM.test(value);
}
