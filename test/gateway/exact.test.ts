import fc from 'fast-check';
import { expect, test } from 'vitest';
import { project } from '../agent/project.js';
import { probative } from '../support/cli.js';
import { jsonObjectText, jsonText } from '../support/json-text.js';
import { scratchStore } from '../support/scratch.js';
import { RAW_STDIO, rawClient, rawHttp } from './raw.js';
import { homeWith } from './support.js';

const ID = '1234567890123456789';

test.each([
  ['stdio', 'legacy', 'stdio'],
  ['stdio', 'modern', 'events'],
  ['http', 'legacy', 'json'],
  ['http', 'modern', 'stdio'],
] as const)('any JSON value passes unchanged both ways: a %s %s client, a %s server', async (transport, era, form) => {
  const raw = form === 'stdio' ? RAW_STDIO : (await rawHttp(form)).entry;
  const call = await rawClient(homeWith({ raw }), transport, era);
  const property = fc.asyncProperty(jsonObjectText, jsonText, fc.boolean(), async (sent, reply, wrapped) => {
    const input = `${sent.slice(0, -1)}${sent === '{}' ? '' : ','}"reply":${JSON.stringify(reply)}}`;
    const answer = await (wrapped
      ? call('call_tool', `{"name":"raw__mirror","arguments":${input}}`)
      : call('raw__mirror', input));
    expect(answer).toContain(`"structuredContent":{"reply":${reply}}`);
    expect(JSON.parse(answer).result.content[0].text).toContain(`"arguments":${input}`);
  });
  await fc.assert(property);

  const blocks = fc.asyncProperty(jsonText, async (value) => {
    const content = `[${[
      `{"text":"a","type":"text","extra":${value},"annotations":{"priority":1.0,"extra":${value}}}`,
      `{"type":"resource","resource":{"uri":"x://a","text":"t","extra":${value}}}`,
      `{"type":"resource_link","uri":"x://a","name":"a","size":${ID}}`,
      `{"type":"video","frames":${value}}`,
    ]}]`;
    const vendor = `"vendor":{"id":1.0,"code":${ID},"total":1E+2,"name":-0}`;
    const outcome = `"result":{"content":${content},${vendor}}`;
    const answer = await call('raw__mirror', JSON.stringify({ outcome }));
    expect(answer).toContain(`"content":${content}`);
    expect(answer).toContain(vendor);
  });
  await fc.assert(blocks, { numRuns: 25 });
});

test('long numbers are checked, described, recorded and exported with every digit', async () => {
  const home = homeWith({ raw: RAW_STDIO });
  const call = await rawClient(home, 'http', 'legacy');
  expect(await call('raw__bounded', `{"id":${ID},"reply":"9007199254740993"}`)).not.toContain('isError');
  // All three are one number to JavaScript.
  expect(await call('raw__bounded', '{"id":1234567890123456788}')).toContain(`>= ${ID}`);
  expect(await call('describe_tool', '{"name":"raw__bounded"}')).toContain(`:${ID},`);
  const [run] = scratchStore(home).runs.list();
  const { stdout } = await probative(['runs', 'export', run!.id], { env: { PROBATIVE_HOME: home } });
  expect(stdout).toMatch(/"id": ?1234567890123456789\b.*"reply": ?9007199254740993\b/s);
});

test.each(['stdio', 'events'] as const)('run checks, sends and shows long numbers exactly over %s', async (form) => {
  const raw = form === 'stdio' ? RAW_STDIO : (await rawHttp(form)).entry;
  const { run, server } = await project({}, () => ({ raw }));
  const input = `{"name":"raw__bounded","arguments":{"id":${ID}}}`;
  await run(({ index }) => (index === 0 ? { toolCalls: [{ name: 'call_tool', rawArguments: input }] } : 'Done.'));
  expect(JSON.stringify(server.requests.at(-1))).toMatch(new RegExp(`tools/call.*id\\W+${ID}\\}`));
});

test.each([
  ['an error', { error: { code: -32001, message: `${'x'.repeat(300_000)} the-end` } }],
  ["an error's data", { error: { code: -32001, message: 'No.', data: { log: `${'x'.repeat(300_000)} the-end` } } }],
  [
    'a list of links',
    {
      result: {
        content: [...Array(9000).fill('a'), 'the-end'].map((name) => ({ type: 'resource_link', name, uri: 'x://a' })),
      },
    },
  ],
])('%s that is huge comes in parts', async (_name, outcome) => {
  const call = await rawClient(homeWith({ raw: RAW_STDIO }), 'stdio', 'legacy');
  const answer = await call('raw__mirror', JSON.stringify({ outcome: JSON.stringify(outcome).slice(1, -1) }));
  expect(answer.length).toBeLessThan(70_000);
  expect(JSON.parse(answer).error?.code).toBe('error' in outcome ? -32001 : undefined);
  const id = /read_result\W+arguments\W+id\W+(\w+)/.exec(answer)![1];
  expect(await call('gateway__read_result', JSON.stringify({ id, find: 'the-end' }))).toContain('"text":"the-end');
});

test('text that comes in parts keeps the other fields of its blocks', async () => {
  const call = await rawClient(homeWith({ raw: RAW_STDIO }), 'stdio', 'legacy');
  const content = [
    { type: 'text', text: 'a'.repeat(150_000), annotations: { priority: 1 } },
    { type: 'text', text: 'b', _meta: { page: 'second' } },
  ];
  const outcome = JSON.stringify({ result: { content } }).slice(1, -1);
  const blocks = JSON.parse(await call('raw__mirror', JSON.stringify({ outcome }))).result.content;
  expect(blocks[0].annotations).toEqual({ priority: 1 });
  const id = /"id":"(\w+)/.exec(blocks.at(-1).text)![1];
  const fields = JSON.parse(await call('gateway__read_result', JSON.stringify({ id }))).result.content[0].text;
  expect(JSON.parse(fields)[1]).toEqual({ type: 'text', text: '[1 characters]', _meta: { page: 'second' } });
});

test('run and the record keep the order of keys that are numbers', async () => {
  const { run, server } = await project({}, () => ({ raw: RAW_STDIO }));
  const ranks = '{"b":1,"10":2,"2":3}';
  const input = `{"name":"raw__mirror","arguments":${ranks}}`;
  await run(({ index }) => (index === 0 ? { toolCalls: [{ name: 'call_tool', rawArguments: input }] } : 'Done.'));
  expect(server.requests.at(-1)!.toolResults[0]).toContain(ranks);
  expect(server.requests.at(-1)!.raw).not.toContain('key-');

  const home = homeWith({ raw: RAW_STDIO });
  await (await rawClient(home, 'stdio', 'legacy'))('raw__mirror', ranks);
  const { stdout } = await probative(['runs', 'export', scratchStore(home).runs.list()[0]!.id], {
    env: { PROBATIVE_HOME: home },
  });
  expect(stdout.replace(/\s/g, '')).toContain(ranks);
});

test.each(['legacy', 'modern'] as const)("a server's question reaches a %s client with its numbers", async (era) => {
  const schema = `{"type":"object","properties":{"id":{"type":"integer","minimum":0.0,"default":${ID}}}}`;
  const call = await rawClient(homeWith({ raw: RAW_STDIO }), 'stdio', era);
  const question = `{"message":"Which?","requestedSchema":${schema}}`;
  expect(await call('raw__mirror', JSON.stringify({ question }))).toContain(schema);
});

test.each(['legacy', 'modern'] as const)('progress reaches a %s client as it was written', async (era) => {
  const progress = `"progress":9007199254740993,"total":1.0,"extra":${ID}`;
  const call = await rawClient(homeWith({ raw: RAW_STDIO }), 'stdio', era);
  expect(await call('raw__mirror', JSON.stringify({ progress }))).toContain(`{${progress},"progressToken":"p"}`);
});
