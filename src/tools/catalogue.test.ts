import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Tool, textResult } from '../core/tool.js';
import { Catalogue } from './catalogue.js';
import { best, fuse } from './search/ranking.js';

const tool = (name: string, description: string, properties = {}): Tool => ({
  name,
  description,
  inputSchema: { type: 'object', properties },
  readOnly: true,
  call: async () => textResult(name),
});
const catalogue = new Catalogue([
  tool('read_file_lines', 'Read a file, then read the next file, line by line.'),
  tool('read_file', 'Returns contents.'),
  tool('getHTTPStatus', 'Asks a site how it is.'),
  tool('forecast', '查询城市的天气预报'),
  tool('open_ticket', 'Opens an issue on GitHub.', { assignee: { description: 'The résumé owner' } }),
]);

test.each([
  ['read_file', 'read_file'],
  ['http status', 'getHTTPStatus'],
  ['明天北京天气怎么样', 'forecast'],
  ['opening github issues', 'open_ticket'],
  ['tikcet', 'open_ticket'],
  ['resume', 'open_ticket'],
  ['ＨＴＴＰ', 'getHTTPStatus'],
])('%s finds %s first', async (query, name) => {
  const { hits, mode } = await catalogue.search(query);
  expect([hits[0]?.tool.name, mode]).toEqual([name, 'lexical']);
});

test('a query that matches nothing finds nothing', () => {
  expect(catalogue.searchLexical('the zebra')).toEqual([]);
});

test('a made-up name gets real ones, by spelling or by its words', () => {
  expect(catalogue.nearest('fs__readfile')[0]).toBe('read_file');
  expect(catalogue.nearest('create_github_issue')[0]).toBe('open_ticket');
});

test('picking the best scores agrees with sorting them all', () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: -3, max: 9 })), fc.integer({ min: 1, max: 6 }), (scores, limit) => {
      const sorted = [...scores.keys()].filter((index) => scores[index]! > 0).sort((a, b) => scores[b]! - scores[a]!);
      expect(best(Float32Array.from(scores), limit, 0)).toEqual(sorted.slice(0, limit));
    }),
  );
});

test('a chance match of one word does not beat the vectors for a query in another language', () => {
  const lexical = Float32Array.from({ length: 500 }, (_, index) => (index === 1 ? 9 : 0));
  const similarity = Float32Array.from({ length: 500 }, (_, index) => (index === 2 ? 0.45 : 0.1 + (index % 7) / 30));
  const words = { scores: lexical, glossed: lexical.map(() => 0), glossedShare: 0 };
  expect(best(fuse({ ...words, familiarity: 0.05 }, similarity), 1, 0)).toEqual([2]);
  expect(best(fuse({ ...words, familiarity: 1 }, similarity), 1, 0)).toEqual([1]);
});
