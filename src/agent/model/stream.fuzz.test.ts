import fc from 'fast-check';
import { afterAll, expect } from 'vitest';
import { fuzz, mutatedData, mutatedText } from '../../../test/support/fuzz.js';
import { callTool, startModelServer } from '../../../test/support/model-server/index.mjs';
import { ProbativeError } from '../../core/errors.js';
import { isObject, parseJson } from '../../core/json.js';
import { connectModel } from './connect.js';

const KEY = 'a-key-of-some-length';
const REPLY = { ...callTool('look', { q: '证据' }, 'Looking.'), reasoning: 'Hm.', usage: { input: 90, cacheRead: 30 } };
const ERROR = { type: 'error', error: { type: 'overloaded_error', code: 'busy', message: `No room for ${KEY}` } };
const REQUEST = { system: 'Be brief.', messages: [{ role: 'user' as const, text: 'Hi' }] };

const server = await startModelServer(() => REPLY);
afterAll(() => server.close());

const framed = (events: unknown): string =>
  [events]
    .flat()
    .map((event) => `data: ${JSON.stringify(event)}\n\n`)
    .join('');

/** The model, and a whole stream as the scripted server answers its client. */
async function recorded(provider: string) {
  const env = { ANTHROPIC_API_KEY: KEY, OPENAI_API_KEY: KEY };
  const prices = { m: { input: 1, output: 1 } };
  const model = await connectModel({ model: `${provider}/m`, baseUrl: server.url, env, prices });
  await model.send(REQUEST);
  const { path, raw } = server.requests.at(-1)!;
  return { model, stream: await (await fetch(server.url + path, { method: 'POST', body: raw })).text() };
}

for (const provider of ['anthropic', 'openai', 'openai-responses', 'openai-compatible']) {
  const { model, stream } = await recorded(provider);
  const events = stream.split('\n').flatMap((line) => parseJson(line.replace(/^data: /, '')) ?? []);
  const answers = fc.oneof(
    { arbitrary: fc.record({ body: mutatedData([events]).map(framed) }), weight: 6 },
    fc.record({ body: mutatedData([[events[0], ERROR], [ERROR]]).map(framed) }),
    fc.record({ body: mutatedText([stream]) }),
    fc.record({
      body: mutatedData([ERROR]).map((value) => JSON.stringify(value)),
      status: fc.constantFrom(204, 400, 429, 500, 999),
    }),
  );

  fuzz(
    `answers from ${provider}`,
    answers,
    async (answer) => {
      server.requests.length = 0;
      server.script = () => ({ fault: 'raw', ...answer });
      const { reply, failure, spend } = await model.send(REQUEST);
      for (const amount of Object.values({ ...spend, partial: spend.partial ?? 0 }))
        expect(Number.isFinite(amount) && amount >= 0).toBe(true);
      if (failure) {
        expect(failure.message).not.toContain(KEY);
        throw new ProbativeError(failure.kind, failure.message, '');
      }
      for (const { id, name, input } of reply.calls)
        expect([typeof id, typeof name, isObject(input)]).toEqual(['string', 'string', true]);
    },
    { share: 0.3 },
  );
}
