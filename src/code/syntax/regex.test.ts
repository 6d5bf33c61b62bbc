import { expect, test } from 'vitest';
import { type ParsedRegex, parseAnyRegex } from './regex.js';

const parsed = (source: string) => parseAnyRegex(source) as ParsedRegex;

test.each([
  ['(?i)(?P<id>a++)(?>b{,3}+)', '(?:a+)(?:b{0,3})'],
  ['\\++[*+]\\x{2f}', '\\++[*+]\\u002f'],
  ['[^]a]', '[^\\]a]'],
])('%s is read as %s', (source, read) => expect(parsed(source).pattern.raw).toBe(read));

test('a named class is one member, and starts no range', () => {
  const { pattern, classNames } = parsed('[[:digit:]\\p{L}-_]');
  expect([...classNames.values()]).toEqual(['digit', 'L']);
  expect(pattern.alternatives[0]!.elements).toMatchObject([{ elements: Array(4).fill({ type: 'Character' }) }]);
});

test('a class that the languages read differently is marked, and a broken pattern gives nothing', () => {
  expect(['[a&&b]', '[]a]', '[a&b]'].map((source) => parsed(source).isPortable)).toEqual([false, false, true]);
  expect(parseAnyRegex('(a')).toBeUndefined();
  expect(parseAnyRegex('('.repeat(100_000))).toBe('too_deep');
});
