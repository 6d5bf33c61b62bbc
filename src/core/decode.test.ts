import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { decodeText } from './decode.js';

const chinese = '# 查询用户名称\nflask==3.0\n';
const french = '# déjà vu, naïve café\nflask==3.0\n';

test.each([
  ['UTF-8', Buffer.from(chinese), chinese],
  ['UTF-8 with a mark', Buffer.from(`\uFEFF${chinese}`), chinese],
  ['UTF-16LE with a mark', iconv.encode(chinese, 'utf16le', { addBOM: true }), chinese],
  ['UTF-16BE with a mark', iconv.encode(chinese, 'utf16be', { addBOM: true }), chinese],
  ['GBK', iconv.encode(chinese, 'gbk'), chinese],
  ['Latin-1', iconv.encode(french, 'latin1'), french],
  ['German in Latin-1', iconv.encode('für Größe', 'latin1'), 'für Größe'],
  ['CRLF', Buffer.from(french.replaceAll('\n', '\r\n')), french],
  ['CR', Buffer.from(french.replaceAll('\n', '\r')), french],
])('%s reads as the clean text', (_name, bytes, expected) => {
  expect(decodeText(bytes)?.text).toBe(expected);
});

test('binary content is not text, but source with a stray NUL is', () => {
  expect(decodeText(Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0, 0, 13, 1, 2, 0, 0]))).toBeUndefined();
  expect(decodeText(Buffer.from('/* \0 */ eval(request.query.code);\n'))?.text).toContain('eval');
});
