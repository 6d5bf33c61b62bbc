import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAI } from '@ai-sdk/openai';
import { generateText, jsonSchema, streamText } from 'ai';
import { describe, expect, test } from 'vitest';
import { callTool } from '../support/model-server/index.mjs';
import { scratchModelServer } from '../support/model-server/scratch.js';

const clients = {
  anthropic: (baseURL: string) => createAnthropic({ baseURL, apiKey: 'key' })('claude-sonnet-4-5'),
  chat: (baseURL: string) => createOpenAI({ baseURL, apiKey: 'key' }).chat('gpt-4o'),
  responses: (baseURL: string) => createOpenAI({ baseURL, apiKey: 'key' }).responses('gpt-4o'),
};
const reply = { ...callTool('look', { word: '证据' }, 'Looking.'), usage: { input: 100, cacheRead: 40, output: 7 } };

describe.each(Object.entries(clients))('the scripted server over %s', (protocol, connect) => {
  test.each([generateText, streamText])('is understood by a real client (%#)', async (ask) => {
    const server = await scratchModelServer(() => reply);
    const tools = { look: { inputSchema: jsonSchema({ type: 'object' }) } };
    const result = await ask({ model: connect(server.baseUrl), system: 'Be brief.', prompt: 'Hello', tools });
    expect(await result.text).toBe('Looking.');
    expect(await result.toolCalls).toMatchObject([{ toolName: 'look', input: { word: '证据' } }]);
    expect(await result.usage).toMatchObject({ inputTokens: 100, cachedInputTokens: 40, outputTokens: 7 });
    expect(server.requests).toMatchObject([
      { protocol, system: 'Be brief.', lastText: 'Hello', tools: [{ name: 'look' }] },
    ]);
    expect(server.billed).toMatchObject({ requests: 1, input: 100, output: 7 });
  });
});

test('the scripted server reads and answers Gemini', async () => {
  const server = await scratchModelServer(() => reply);
  const contents = [{ role: 'user', parts: [{ functionResponse: { name: 'look', response: { output: 'found' } } }] }];
  const response = await fetch(`${server.url}/v1beta/models/gemini-2.5-pro:generateContent`, {
    method: 'POST',
    body: JSON.stringify({ contents }),
  });
  expect(await response.json()).toMatchObject({
    candidates: [{ content: { parts: [{ text: 'Looking.' }, { functionCall: { args: { word: '证据' } } }] } }],
    usageMetadata: { promptTokenCount: 100, cachedContentTokenCount: 40 },
  });
  expect(server.requests).toMatchObject([{ model: 'gemini-2.5-pro', toolResults: ['found'] }]);
});
