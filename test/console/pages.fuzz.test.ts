import fc from 'fast-check';
import { expect, test } from 'vitest';
import { highlight } from '../../src/app/console/highlight.js';
import { locate } from '../../web/ui/text';
import { fuzz, mutatedText } from '../support/fuzz.js';

const LINES = [
  'const total = await db.query("SELECT \\"a\\" FROM t" + id, 10); // why',
  "def run(name): return f'{name}' # note",
  ' * a comment /* and `more` */ 0x1f',
];

const files = fc.constantFrom('a.js', 'a.py', 'a.php', 'a.rb', 'a.html', 'a.cs', 'a.txt');
fuzz('source lines to highlight', fc.tuple(mutatedText([LINES.join('\n'), ...LINES]), files), ([text, file]) => {
  const lines = text.split('\n');
  expect(highlight(lines, file).map((pieces) => pieces.map(([part]) => part).join(''))).toEqual(lines);
});

test('a string of several lines is coloured to its end, and no further', () => {
  const [, inside, , after] = highlight(['"""Notes', 'if not code', '"""', 'import os'], 'a.py');
  expect([inside, after?.[0]]).toEqual([[['if not code', 'triple-quoted-string']], ['import', 'keyword']]);
});

fuzz('quotes to mark in a text', mutatedText(LINES), (quote) => {
  const text = `Before ${quote.replaceAll(' ', '\n  ')} after`;
  const found = locate(text, quote);
  expect(found === undefined).toBe(quote.replaceAll('…', '').trim() === '');
  if (found) expect(quote.replace(/\s+/g, ' ')).toContain(text.slice(...found).replace(/\s+/g, ' '));
});
