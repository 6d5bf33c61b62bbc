import fc from 'fast-check';
import { expect, test } from 'vitest';
import { jsonText } from '../../test/support/json-text.js';
import {
  copyJson,
  ExactNumber,
  parseExactJson,
  plainNumbers,
  seal,
  stringifyExactJson,
  unsealJson,
} from './exact-json.js';
import { canonicalJson } from './hash.js';
import { isDeeperThan, isObject } from './json.js';
import { redactValue } from './redact.js';

test('any JSON text is written back as it came, and is what JSON.parse gives once its numbers are plain', () => {
  const property = fc.property(jsonText, (text) => {
    const value = parseExactJson(text);
    expect(stringifyExactJson(value)).toBe(text);
    expect(stringifyExactJson(copyJson(value, (_key, item) => item))).toBe(text);
    expect(unsealJson(JSON.stringify(seal(value)))).toBe(text);
    expect(JSON.stringify(plainNumbers(value))).toBe(JSON.stringify(JSON.parse(text)));
  });
  fc.assert(property, { seed: 21, numRuns: 500 });
});

test('a number that JavaScript writes back unchanged stays a number', () => {
  expect(parseExactJson('[1, -2.5, 1e+21, 1.0]')).toStrictEqual([1, -2.5, 1e21, new ExactNumber('1.0')]);
});

test('text that is not JSON is refused, and deep JSON is read', () => {
  for (const text of ['{1.0:1}', '[01]', '[1.e]', '["1.0']) expect(() => parseExactJson(text)).toThrow(SyntaxError);
  expect(isDeeperThan(parseExactJson(`${'['.repeat(50_000)}1.0${']'.repeat(50_000)}`), 100)).toBe(true);
});

test('a marked number comes out of JSON text that a library put inside a string', () => {
  const input = seal(parseExactJson('{"id":1234567890123456789}'));
  const body = unsealJson(JSON.stringify({ arguments: JSON.stringify(input) }));
  expect(JSON.parse(body).arguments).toBe('{"id":1234567890123456789}');
});

test('it is a number to the code that walks, sorts or masks JSON', () => {
  const value = parseExactJson('{"b":1234567890123456789,"a":1.0,"password":12345678901234567890}');
  expect(canonicalJson(redactValue(value))).toBe('{"a":1.0,"b":1234567890123456789,"password":"[masked]"}');
  expect([isObject(new ExactNumber('1.0')), isDeeperThan(value, 1)]).toEqual([false, false]);
});

test('plain JSON.stringify loses no digit of it', () => {
  expect(JSON.stringify(parseExactJson('[1234567890123456789,1.0]'))).toBe('["1234567890123456789",1]');
});
