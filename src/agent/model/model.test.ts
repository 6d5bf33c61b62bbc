import { describe, expect, test } from 'vitest';
import { callTool, inOrder, type ScriptedReply } from '../../../test/support/model-server/index.mjs';
import { scratchModelServer } from '../../../test/support/model-server/scratch.js';
import { addSpend, NO_SPEND, NO_USAGE } from '../../core/usage.js';
import { MAX_REPLY_CHARACTERS } from '../limits.js';
import { askModel } from './ask.js';
import { connectModel } from './connect.js';
import { inheritedBaseUrl, resolveEndpoint } from './endpoint.js';
import type { Attempt } from './model.js';
import { costOf } from './prices.js';
import { readCallsInText } from './text-protocol.js';

const KEY = 'a-key-of-some-length';
const env = { ANTHROPIC_API_KEY: KEY, OPENAI_API_KEY: KEY };
const tools = [{ name: 'look', description: 'Looks.', inputSchema: { type: 'object' } }];

describe.each(['anthropic', 'openai', 'openai-responses', 'openai-compatible'])('%s', (provider) => {
  async function ask(...replies: (ScriptedReply | string)[]) {
    const server = await scratchModelServer(inOrder(...replies));
    const model = await connectModel({ model: `${provider}/m`, baseUrl: server.url, env, firstRetryDelayMs: 1 });
    const retries: { attempt: Attempt; waitMs: number }[] = [];
    const request = { system: 'Be brief.', messages: [{ role: 'user' as const, text: 'Hi' }], tools };
    const last = await askModel(model, request, { onRetry: (attempt, waitMs) => retries.push({ attempt, waitMs }) });
    const spend = [...retries.map(({ attempt }) => attempt), last].map((each) => each.spend).reduce(addSpend, NO_SPEND);
    return { ...last, retries, spend, server };
  }

  test('streams text, calls and the usage that was billed', async () => {
    const usage = { input: 90, cacheRead: 30, output: 9 };
    const { reply, spend, server } = await ask({ ...callTool('look', { q: '证据' }, 'Looking.'), usage });
    expect(reply).toMatchObject({ text: 'Looking.', calls: [{ name: 'look', input: { q: '证据' } }] });
    expect(spend).toMatchObject({ ...usage, cost: null });
    expect(server.requests[0]?.stream).toBe(true);
  });

  test('waits as long as a 429 says, and retries a 5xx and a cut stream', async () => {
    const { reply, retries, spend, server } = await ask(
      { fault: 'rate_limit', retryAfter: 0.05 },
      { fault: 'server_error', status: 529 },
      { fault: 'cut' },
      { fault: 'cut', cleanly: true },
      'Done.',
    );
    expect(reply?.text).toBe('Done.');
    expect(retries.map(({ attempt }) => attempt.failure?.kind)).toEqual(['rate_limit', 'server', 'cut', 'cut']);
    expect(retries[0]?.waitMs).toBe(50);
    expect(spend).toMatchObject({ input: server.billed.input, output: server.billed.output, requests: 5 });
    expect(spend.unreported).toBe(provider === 'anthropic' ? 0 : 2);
    expect(spend.partial).toBe(provider === 'anthropic' ? 2 : undefined);
  });

  test.each([
    [{ fault: 'overflow' }, 'overflow', 1],
    [{ fault: 'refusal' }, 'refusal', 1],
    [{ fault: 'auth', message: `Bad key ${KEY}` }, 'auth', 1],
    [{ fault: 'rate_limit', retryAfter: 3600 }, 'rate_limit', 1],
    [{ fault: 'server_error' }, 'server', 5],
    [{ fault: 'raw', body: '<html>a login page</html>' }, 'cut', 5],
    [{ fault: 'raw', status: 307, headers: { location: '/v2/messages' } }, 'rejected', 1],
  ] as const)('gives up on %j', async (reply, kind, requests) => {
    const { failure, server } = await ask(reply);
    expect(failure?.kind).toBe(kind);
    expect(failure?.message).not.toContain(KEY);
    expect(server.requests).toHaveLength(requests);
  });

  test('masks the key in an error before it cuts the error short', async () => {
    const { failure } = await ask({ fault: 'auth', message: 'x'.repeat(385) + KEY });
    expect(failure?.message).not.toContain(KEY.slice(0, 8));
  });

  test('counts usage that cannot be true as unreported', async () => {
    const { spend } = await ask({ text: 'Done.', usage: { input: -5000, output: 9 } });
    expect(spend).toMatchObject({ input: 0, unreported: 1 });
  });

  test('reports cut-off arguments as a parse error of that call', async () => {
    const { reply } = await ask({ toolCalls: [{ name: 'look', rawArguments: '{"q": "x' }], finish: 'length' });
    expect(reply?.calls).toMatchObject([{ name: 'look', parseError: expect.stringContaining('cut off') }]);
  });
});

test('a missing key names its variable, and a vendor never gets the OpenAI key', () => {
  expect(() => resolveEndpoint('anthropic/m', undefined, {})).toThrow('ANTHROPIC_API_KEY');
  expect(() => resolveEndpoint('openai/m', undefined, {})).toThrow('OPENAI_API_KEY');
  expect(() => resolveEndpoint('openai-compatible/m', 'https://api.deepseek.com', env)).toThrow('DEEPSEEK_API_KEY');
  expect(resolveEndpoint('OpenAI-Compatible/org/m:7b', 'http://127.0.0.1:1/', {})).toMatchObject({
    name: 'org/m:7b',
    baseUrl: 'http://127.0.0.1:1/v1',
  });
});

test('a price comes from the user, then from the list, and is otherwise unknown', () => {
  const usage = { ...NO_USAGE, input: 100_000, cacheRead: 40_000, output: 1000 };
  expect(costOf({ provider: 'openai', name: 'gpt-4o' }, usage)).toBeCloseTo(0.15 + 0.05 + 0.01);
  expect(costOf({ name: 'GPT-4o' }, usage, { 'gpt-4o': { input: 1, output: 10, cache_read: 0 } })).toBeCloseTo(0.07);
  expect(costOf({ provider: 'openai-compatible', name: 'gpt-4o', baseUrl: 'http://127.0.0.1:1/v1' }, usage)).toBeNull();
});

test('a price under the name that the user gave the model is found', () => {
  const usage = { ...NO_USAGE, input: 1_000_000 };
  for (const key of ['openai-responses/m', 'openai/m', 'm']) {
    expect(costOf({ provider: 'openai-responses', name: 'm' }, usage, { [key]: { input: 2, output: 0 } })).toBe(2);
  }
});

test('a reply that passes its limit is not paid for again', async () => {
  const chunk = { choices: [{ delta: { content: 'x'.repeat(MAX_REPLY_CHARACTERS + 1) } }] };
  const server = await scratchModelServer(() => ({ fault: 'raw', body: `data: ${JSON.stringify(chunk)}\n\n` }));
  const model = await connectModel({ model: 'openai-compatible/m', baseUrl: server.url, env, firstRetryDelayMs: 1 });
  const { failure } = await askModel(model, { system: '', messages: [{ role: 'user', text: 'Hi' }] });
  expect([failure?.message, server.requests.length]).toEqual([expect.stringContaining('2,097,152 characters'), 1]);
});

test('a resume keeps its address for another model of the same provider, and only for that', () => {
  const stored = { model: 'openai/small', baseUrl: 'http://127.0.0.1:1/v1' };
  const models = [undefined, 'OpenAI/large', 'anthropic/large'];
  expect(models.map((model) => inheritedBaseUrl(stored, model))).toEqual([stored.baseUrl, stored.baseUrl, undefined]);
});

test.each([
  ['5', 5],
  ['[1, 2]', [1, 2]],
  ['1, 2', '1, 2'],
  ['5] or so', '5] or so'],
])('the parameter %j of a text call becomes %j, whole or not at all', (written, value) => {
  const text = `<function=look><parameter=n>${written}</parameter></function>`;
  const typed = [{ name: 'look', description: '', inputSchema: { properties: { n: { type: 'integer' } } } }];
  const { calls } = readCallsInText({ text, reasoning: [], calls: [], parseErrors: [], cutOff: false }, typed, 'text');
  expect(calls[0]?.input).toEqual({ n: value });
});
