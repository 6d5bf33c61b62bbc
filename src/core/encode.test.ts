import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { encodeLike } from './encode.js';

test.each([
  ['CRLF', 'utf-8', 'a\r\nb\r\n', 'a\nnew\nb\n', 'a\r\nnew\r\nb\r\n'],
  ['LF', 'utf-8', 'a\nb\n', 'a\nc\n', 'a\nc\n'],
  ['CR, and no last newline', 'utf-8', 'a\rb', 'a\nc', 'a\rc'],
  ['mixed endings', 'utf-8', 'a\r\nb\nc\r\nd\r\n', 'new\na\nb\nd\n', 'new\r\na\r\nb\nd\r\n'],
  ['a byte-order mark', 'utf-8', '\uFEFFa\r\n', 'b\n', '\uFEFFb\r\n'],
  ['UTF-16', 'utf-16le', '\uFEFFa\r\n', '你\n', '\uFEFF你\r\n'],
  ['big-endian UTF-16', 'utf-16be', '\uFEFFa\n', 'b\n', '\uFEFFb\n'],
  ['GBK', 'gb18030', '你好\r\n', '再见\n', '再见\r\n'],
  ['Latin-1', 'windows-1252', 'café\n', 'thé\n', 'thé\n'],
])('an edited file keeps %s', (_name, encoding, before, typed, after) => {
  const bytesOf = (text: string): Buffer => iconv.encode(text, encoding);
  expect(encodeLike(typed, bytesOf(before))).toEqual(bytesOf(after));
});

test('text that the old encoding cannot hold is saved as UTF-8, and so is a new file', () => {
  expect(encodeLike('你好\n', Buffer.from('café\r\n', 'latin1')).toString()).toBe('你好\r\n');
  expect(encodeLike('你好\n', undefined).toString()).toBe('你好\n');
});
