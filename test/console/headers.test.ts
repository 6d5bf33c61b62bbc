import { expect, test } from 'vitest';
import { checkHeaders, headersOf } from '../../web/lab/headers.js';

test('a preview carries every header that was typed, or refuses the text', () => {
  const text = 'Cookie: a=1; b=2\n\nReferer: http://a/';
  expect([checkHeaders(text), headersOf(text)]).toEqual([undefined, { Cookie: 'a=1; b=2', Referer: 'http://a/' }]);
  expect(() => checkHeaders('Cookie: a=1\ncookie: b=2')).toThrow('given twice');
  expect(() => checkHeaders('no colon')).toThrow('not a header');
});
