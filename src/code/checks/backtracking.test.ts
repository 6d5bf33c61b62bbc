import { expect, test } from 'vitest';
import { backtrackingOf } from './backtracking.js';

test.each([/^(a+)+$/, /^(\w+\s?)*$/, /^(a|aa)+$/, /^(\d|\w)+;/, /^([a-z]([-.\w]*[a-z])*)@/, /^(.*,){25,}x/])(
  '%s can take exponential time',
  ({ source }) => expect(backtrackingOf(source)).toBe('exponential'),
);

test.each([/^(\w+\.)+\w+$/, /^(a|b)+$/, /^(?:[^"\\]|\\.)*"/, /^(\d{3})+$/, /^[a-z]+(?:-[a-z]+)*$/, /x(\w+\s?)*/])(
  '%s cannot',
  ({ source }) => expect(backtrackingOf(source)).toBeUndefined(),
);

test('a nested repeat that nothing follows is only latent', () => {
  expect(backtrackingOf('(a+)+')).toBe('latent');
});

test("PHP's delimiters are read, and a possessive repeat is safe", () => {
  expect(backtrackingOf('/^(a+)+$/i')).toBe('exponential');
  expect(backtrackingOf('/^(a++)+$/i')).toBeUndefined();
});

test('counted repeats of nothing, nested deep, are not written out', () => {
  expect(backtrackingOf(`${'('.repeat(60)}${'){4}'.repeat(60)}(a+)+$`)).toBe('too_large');
});
