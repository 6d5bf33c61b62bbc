import { expect, test } from 'vitest';
import { mergeTexts } from './merge.js';

/** Each letter is a line. */
function merged(...texts: [common: string, left: string, right: string]): string | undefined {
  const [common, left, right] = texts.map((text) => Buffer.from(text.replace(/./g, '$&\n')));
  return mergeTexts(common!, left!, right!)?.toString().replaceAll('\n', '');
}

test.each([
  ['abcde', 'Xbcde', 'abcdY', 'XbcdY'],
  ['abcde', 'Xabcde', 'abde', 'Xabde'],
  ['abcde', 'aXcde', 'aXcdeY', 'aXcdeY'],
  ['abcde', 'aXcde', 'aYcde', undefined],
  ['abcde', 'aXcde', 'abYde', undefined],
  ['abcde', 'abcdeX', 'abcdeY', undefined],
  ['abcde', 'ae', 'abXde', undefined],
  ['', 'X', 'Y', undefined],
])('%s edited to %s and to %s gives %s, in either order', (common, left, right, expected) => {
  expect([merged(common, left, right), merged(common, right, left)]).toEqual([expected, expected]);
});
