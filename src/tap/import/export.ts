import { z } from 'zod';
import { ProbativeError } from '../../core/errors.js';
import { parseJson } from '../../core/json.js';
import type { Block } from '../model.js';
import { EXCHANGE_EVENT, GAP_EVENT, type Ranges, RECORDING_FORMAT, type StoredExchange } from '../record/format.js';
import { decodeEvents, UNFINISHED } from '../record/load.js';
import type { Imported } from './imported.js';

export const EXPORT_FORMAT = 1;

const amount = z.number().nonnegative().max(Number.MAX_SAFE_INTEGER);
const words = z.string().optional();
const block = z.object({
  type: z.enum(['text', 'thinking', 'tool_schema', 'tool_call', 'tool_result', 'media', 'other']),
  role: z.enum(['system', 'user', 'assistant', 'tool']),
  text: z.string(),
  name: z.string().optional(),
  callId: z.string().optional(),
  isError: z.boolean().optional(),
  isDenied: z.boolean().optional(),
  author: z.enum(['user', 'host']).optional(),
  secrets: z.array(z.string()).optional(),
});
const tokens = z.object({
  input: amount,
  output: amount,
  cacheRead: amount.optional(),
  cacheWrite: amount.optional(),
  cacheWriteHour: amount.optional(),
  reasoning: amount.optional(),
});
const usage = tokens.extend({ others: z.array(tokens.extend({ model: words })).optional() });
/** It names every field of `StoredExchange`: one that it lacked would be dropped without a word. */
const exchange = z.object({
  kind: z.enum(['model', 'auxiliary', 'unread']),
  unread: words,
  protocol: z.enum(['anthropic', 'openai-chat', 'openai-responses', 'gemini', 'log']).optional(),
  startedAt: amount.max(1e14),
  firstByteMs: amount.optional(),
  durationMs: amount.optional(),
  method: z.string(),
  url: z.string(),
  status: amount.optional(),
  outcome: z.enum(['complete', 'client_aborted', 'upstream_failed', 'websocket_refused']),
  headers: z.record(z.string(), z.string()),
  requestBytes: amount,
  responseBytes: amount,
  thread: words,
  purpose: z.enum(['title', 'routing', 'summary', 'suggestion', 'probe', 'other']).optional(),
  model: words,
  messages: amount,
  cacheMark: z.object({ blocks: amount, seconds: amount }).optional(),
  cacheSettings: words,
  previousResponseId: words,
  providerConversation: words,
  responseId: words,
  usage: usage.optional(),
  finishReason: words,
  error: words,
  fresh: z.array(z.union([z.string(), block])),
  input: z.array(z.int().nonnegative()),
  output: z.array(z.int().nonnegative()),
} satisfies Record<keyof StoredExchange, z.ZodType>);
const exportSchema = z.object({
  probative_export: z.literal(EXPORT_FORMAT),
  run: z.object({
    kind: z.literal('tap'),
    ended_at: z.unknown().optional(),
    meta: z.object({ format: z.literal(RECORDING_FORMAT) }),
  }),
  events: z.array(
    z.discriminatedUnion('type', [
      z.object({ type: z.literal(EXCHANGE_EVENT), data: exchange }),
      z.object({
        type: z.literal(GAP_EVENT),
        data: z.object({ reason: z.string(), detail: z.string(), requests: amount.optional() }),
      }),
    ]),
  ),
  blobs: z.record(z.string(), z.object({ text: z.string().transform(parseJson).pipe(block) })),
});

/** Reads what `probative runs export` wrote for a recording. */
export function readExport(document: unknown, file: string): Imported {
  const refuse = (problem: string): never => {
    const fix = 'Export the recording again, with this version of Probative.';
    throw new ProbativeError('bad_export', `${file} is not a whole export of a tap run: ${problem}.`, fix);
  };
  const { data, error } = exportSchema.safeParse(document);
  if (!data) return refuse(`${error.issues[0]?.path.join('.')}: ${error.issues[0]?.message}`);
  let blocks = 0;
  for (const [index, event] of data.events.entries()) {
    if (event.type !== EXCHANGE_EVENT) continue;
    blocks += event.data.fresh.length;
    if (!isWithin(event.data.input, blocks) || !isWithin(event.data.output, blocks)) {
      refuse(`event ${index + 1} names a block that no event holds`);
    }
  }
  const blockOf = (hash: string): Block =>
    (Object.hasOwn(data.blobs, hash) && data.blobs[hash]?.text) || refuse(`it lacks the blob ${hash}`);
  const { traffic, gaps } = decodeEvents(data.events, blockOf);
  return { traffic, gaps: data.run.ended_at === null ? [...gaps, UNFINISHED] : gaps };
}

function isWithin(ranges: Ranges, blocks: number): boolean {
  return ranges.every((first, index) => index % 2 === 1 || first + (ranges[index + 1] ?? Infinity) <= blocks);
}
