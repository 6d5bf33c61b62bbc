import { describe, expect, test } from 'vitest';
import { callTool, inOrder, type ScriptedReply } from '../../../test/support/model-server/index.mjs';
import { scratchModelServer } from '../../../test/support/model-server/scratch.js';
import { askModel } from './ask.js';
import { connectModel } from './connect.js';
import { resolveEndpoint } from './endpoint.js';
import type { Attempt } from './model.js';
import { costOf } from './prices.js';
import { addSpend, NO_SPEND, NO_USAGE } from './usage.js';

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
