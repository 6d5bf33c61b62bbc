import { join } from 'node:path';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { scratchFolder, scratchStore } from '../../../test/support/scratch.js';
import { DONE, rowsOf, shell } from '../../../test/tap/dialogue.js';
import { exportRun } from '../../app/runs/runs.js';
import { importTraffic, recordingOfFile, reportOn } from '../../app/tap-report.js';

const ROWS = rowsOf([{ user: '请列出这个目录里的全部文件' }, shell('ls', 'a.txt'), DONE]);
const lines = (rows: object[]) => rows.map((row) => JSON.stringify(row)).join('\n');
const read = (content: string | Uint8Array) => recordingOfFile(join(scratchFolder({ log: content }), 'log'));
const essence = (content: string | Uint8Array) => {
  const { exchanges, gaps, toolCalls } = read(content);
  return {
    gaps,
    toolCalls,
    exchanges: exchanges.map(({ input, output, startedAt }) => ({ input, output, at: Math.round(startedAt) })),
  };
};

test('a log is read into requests, replies and calls', () => {
  expect(read(lines(ROWS))).toMatchObject({
    gaps: [],
    conversations: [{ exchanges: [1, 2] }],
    toolCalls: [{ name: 'bash', arguments: '{"command":"ls"}', result: { text: 'a.txt' } }],
  });
});

test("a call's long number keeps its digits, and a time may be written with a fraction of zero", () => {
  const { toolCalls, exchanges } = read(
    lines(ROWS).replaceAll('"ls"', '1234567890123456789').replace('1790000020', '1790000020.0'),
  );
  expect(toolCalls[0].arguments).toBe('{"command":1234567890123456789}');
  expect(exchanges[0].startedAt).toBe(1_790_000_020_000);
});

test.each<[string, string | Uint8Array]>([
  ['a byte-order mark, CRLF and blank lines', `\uFEFF${lines(ROWS).replaceAll('\n', '\r\n\r\n')}`],
  ['UTF-16', iconv.encode(lines(ROWS), 'utf-16')],
  ['GBK', iconv.encode(lines(ROWS), 'gbk')],
  ['trailing commas and a round that is NaN', lines(ROWS).replace('"round":1', '"round":NaN').replace(/}$/gm, ',},')],
  ['rows pasted on one line', lines(ROWS).replaceAll('\n', '')],
  ['rows on one line, with commas between', lines(ROWS).replaceAll('\n', ', ')],
  ['indented rows with no break between', ROWS.map((row) => JSON.stringify(row, null, 2)).join('')],
  ['one array', JSON.stringify(ROWS, null, 2)],
  ['one array with a comment and a trailing comma', `// Mine\n${JSON.stringify(ROWS, null, 2).replace(/\n]$/, ',]')}`],
  ['indented rows', ROWS.map((row) => JSON.stringify(row, null, 2)).join('\n')],
  [
    'dates and capitals',
    lines(
      ROWS.map(({ ts, kind, ...row }) => ({
        ...row,
        TS: new Date(Math.round(ts * 1000)).toISOString(),
        Kind: kind.toUpperCase(),
      })),
    ),
  ],
  [
    'a payload',
    lines(ROWS.map(({ ts, kind, round, ...data }) => ({ ts: ts * 1000, kind, round: String(round), data }))),
  ],
  ['rows of other kinds', lines([{ kind: 'start' }, ...ROWS, { kind: 'tool_result', content: 'x' }])],
])('a log with %s gives the same', (_form, content) => {
  expect(essence(content)).toEqual(essence(lines(ROWS)));
});

test('a bad line is named and the rest is kept', () => {
  const { exchanges, gaps } = read(
    [lines(ROWS.slice(0, 2)), '{"kind": "llm_req', '{"kind": "llm_request"}', lines(ROWS.slice(2))].join('\n'),
  );
  expect(exchanges).toHaveLength(2);
  expect(gaps.map(({ detail }) => detail)).toEqual([
    'log:3: this line is not JSON.',
    'log:4: this request has no list of messages.',
  ]);
});

test('a file with no request says what is expected', () => {
  expect(() => read('a,b\n1,2\n')).toThrow(/holds no request to a model\. log:1/);
});

const entry = (url: string, body: object) => ({
  startedDateTime: '2026-01-01T00:00:00Z',
  request: {
    method: 'POST',
    url,
    headers: [{ name: 'X-Api-Key', value: 'har-key-0123456789' }],
    postData: { text: JSON.stringify(body) },
  },
  response: {
    status: 200,
    headers: [{ name: 'Content-Encoding', value: 'gzip' }],
    content: { encoding: 'base64', text: btoa('{"content":[{"type":"text","text":"Hi har-key-0123456789"}]}') },
  },
});
const CALL = entry('https://m.test/v1/messages?key=abc', { messages: [{ role: 'user', content: 'Hello' }] });
const HAR = JSON.stringify({ log: { entries: [entry('https://m.test/track', {}), CALL, CALL] } });

test("a HAR file gives its model calls, without the page's other traffic or its keys", () => {
  const expected = {
    url: 'https://m.test/v1/messages?key=[masked]',
    protocol: 'anthropic',
    output: [{ text: 'Hi [masked]' }],
  };
  expect(read(HAR)).toMatchObject({ gaps: [], exchanges: [expected, expected] });
});

test('a HAR file that was cut short keeps its whole entries', () => {
  const { exchanges, gaps } = read(HAR.slice(0, -400));
  expect(exchanges[0]?.output).toHaveLength(1);
  expect(gaps[0]?.detail).toContain('cut short');
});

test('JSON that is nested too deeply costs only its own line', () => {
  const deep = '['.repeat(9000) + ']'.repeat(9000);
  const { exchanges, gaps } = read(`${lines(ROWS)}\n{"kind": "llm_request", "messages": [{"content": ${deep}}]}`);
  expect([exchanges.length, gaps[0]?.detail]).toEqual([2, 'log:5: this line has more than 500 levels.']);
  expect(() => read(`{"log": {"entries": ${deep}`)).toThrow(/holds no request/);
  const calling = lines(ROWS).replaceAll('{"command":"ls"}', JSON.stringify(deep));
  expect(reportOn(read(calling)).tool_calls).toHaveLength(1);
});

test('an export says that its run was unfinished, and is refused if it has lost an event', () => {
  const store = scratchStore();
  const exported = exportRun(store, importTraffic(store, join(scratchFolder({ log: lines(ROWS) }), 'log')).run);
  const unfinished = { ...exported, run: { ...exported.run, ended_at: null } };
  expect(read(JSON.stringify(unfinished)).gaps).toMatchObject([{ reason: 'unfinished' }]);
  expect(() => read(JSON.stringify({ ...exported, events: exported.events.slice(1) }))).toThrow(/names a block/);
});

test('a call that a HAR file holds without its body is a gap', () => {
  const bare = { ...CALL, request: { ...CALL.request, postData: undefined } };
  expect(read(JSON.stringify({ log: { entries: [CALL, bare] } })).gaps).toMatchObject([
    { detail: 'log: entry 2 was saved without its request body.' },
  ]);
});

test('usage that is written as text is counted', () => {
  const rows = rowsOf([{ user: 'Hello' }, DONE], { usage: () => ({ prompt_tokens: '1200', completion_tokens: '20' }) });
  expect(read(lines(rows)).exchanges[0]?.usage).toMatchObject({ input: 1200, output: 20 });
});
