import { expect, test } from 'vitest';
import type { Fields } from '../../core/json.js';
import { earlyStopOf } from './stop-reasons.js';
import { READERS } from './traffic.js';

const choice = (fields: Fields): Fields => ({ choices: [fields] });
const said = (part: Fields): Fields => ({ status: 'completed', output: [{ type: 'message', content: [part] }] });
const incomplete = (reason: string): Fields => ({ status: 'incomplete', incomplete_details: { reason } });

test.each<[keyof typeof READERS, string | undefined, ...Fields[]]>([
  ['openai-chat', 'content_filter', choice({ finish_reason: 'content_filter' })],
  ['openai-chat', 'refusal', choice({ message: { content: null, refusal: 'No.' }, finish_reason: 'stop' })],
  ['openai-chat', 'refusal', choice({ delta: { content: '', refusal: 'No.' } }), choice({ finish_reason: 'stop' })],
  ['openai-chat', undefined, choice({ message: { content: 'Yes.', refusal: null }, finish_reason: 'stop' })],
  ['openai-responses', 'refusal', said({ type: 'refusal', refusal: 'No.' })],
  ['openai-responses', undefined, said({ type: 'output_text', text: 'Yes.' })],
  ['openai-responses', 'content_filter', incomplete('content_filter')],
  ['openai-responses', 'output_limit', incomplete('max_output_tokens')],
  ['anthropic', 'refusal', { type: 'message_delta', delta: { stop_reason: 'refusal' } }],
  ['anthropic', undefined, { stop_reason: 'end_turn' }],
  ['gemini', 'content_filter', { candidates: [{ finishReason: 'SAFETY' }] }],
  ['gemini', 'content_filter', { promptFeedback: { blockReason: 'OTHER' } }],
  ['gemini', 'provider', { candidates: [{ finishReason: 'MALFORMED_FUNCTION_CALL' }] }],
  ['gemini', undefined, { candidates: [{ finishReason: 'STOP' }] }],
])('%s stops early for %s: %j', (protocol, expected, ...events) => {
  expect(earlyStopOf(READERS[protocol].reply(events).finishReason)).toBe(expected);
});
