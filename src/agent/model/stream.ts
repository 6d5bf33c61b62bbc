import { unsealJson } from '../../core/exact-json.js';
import { fieldsOf, isObject } from '../../core/json.js';
import { grouped } from '../../core/numbers.js';
import type { Usage } from '../../core/usage.js';
import { MAX_REPLY_CHARACTERS } from '../limits.js';
import { parseArguments } from './arguments.js';
import { Oversized } from './failure.js';
import type { ModelCall, ModelReply, ProviderData, Reasoning } from './model.js';
import type { StreamPart } from './sdk.js';

type FinishPart = Extract<StreamPart, { type: 'finish' }>;

/** Endings that are the server's doing. The first is DeepSeek's. */
const BROKEN_OFF = /^(?:insufficient_system_resource|\w*error|abort\w*|malformed_function_call)$/i;

/** Gathers one streamed reply. What it has seen stays readable after the stream breaks. */
export class ReplyReader {
  usage: Usage | undefined;
  finish: FinishPart['finishReason'] | undefined;
  isComplete = false;
  private text = '';
  private readonly reasoning = new Map<string, Reasoning>();
  private readonly calls: ModelCall[] = [];
  /** Calls that began and were never closed, which happens at the limit on output tokens. */
  private readonly openCalls = new Map<string, string>();

  constructor(private readonly onText?: (delta: string) => void) {}

  /** Throws the stream's own error, once the rest of it has been read for its usage. */
  async read(stream: AsyncIterable<StreamPart>): Promise<void> {
    const errors: unknown[] = [];
    let streamed = 0;
    let inCalls = 0;
    for await (const part of stream) {
      if ('delta' in part) streamed += part.delta.length;
      if (part.type === 'tool-call') inCalls += part.input.length;
      // A call's arguments may come in pieces and then whole, or only whole.
      if (Math.max(streamed, inCalls) > MAX_REPLY_CHARACTERS) {
        throw new Oversized(`passed ${grouped(MAX_REPLY_CHARACTERS)} characters`);
      }
      if (part.type === 'error') errors.push(part.error);
      else this.take(part);
    }
    if (errors.length > 0) throw errors[0];
    if (!this.isComplete) throw new Error('it ended before the reply was complete');
    const ending = this.finish?.raw ?? '';
    if (BROKEN_OFF.test(ending)) throw new Error(`it ended with ${ending}`);
  }

  reply(): ModelReply {
    const unclosed = [...this.openCalls].map(([id, name]) => ({
      id,
      name,
      input: {},
      parseError: 'the JSON is cut off',
    }));
    return {
      text: this.text,
      reasoning: [...this.reasoning.values()],
      calls: [...this.calls, ...unclosed],
      parseErrors: [],
      cutOff: this.finish?.unified === 'length',
    };
  }

  private take(part: StreamPart): void {
    if (part.type === 'text-delta') {
      this.text += part.delta;
      this.onText?.(part.delta);
    } else if (part.type === 'reasoning-start' || part.type === 'reasoning-delta' || part.type === 'reasoning-end') {
      const earlier = this.reasoning.get(part.id);
      this.reasoning.set(part.id, {
        text: (earlier?.text ?? '') + ('delta' in part ? part.delta : ''),
        providerData: (part.providerMetadata as ProviderData | undefined) ?? earlier?.providerData,
      });
    } else if (part.type === 'tool-input-start') {
      this.openCalls.set(part.id, part.toolName);
    } else if (part.type === 'tool-call') {
      this.openCalls.delete(part.toolCallId);
      const { value: input = {}, error: parseError } = parseArguments(unsealJson(part.input));
      const providerData = part.providerMetadata as ProviderData | undefined;
      this.calls.push({ id: part.toolCallId, name: part.toolName, input, parseError, providerData });
    } else if (part.type === 'raw') {
      this.usage = openingUsageOf(part.rawValue) ?? this.usage;
    } else if (part.type === 'finish') {
      this.finish = part.finishReason;
      // The clients make up a finish for a stream that just ends. It has neither a reason nor a count of tokens.
      const isCounted = part.usage.inputTokens.total !== undefined;
      this.isComplete = this.finish.raw !== undefined || (this.finish.unified !== 'other' && isCounted);
      this.usage = usageOf(part.usage) ?? this.usage;
    }
  }
}

function usageOf({ inputTokens, outputTokens, raw }: FinishPart['usage']): Usage | undefined {
  if (!isCount(inputTokens.total)) return undefined;
  return {
    input: inputTokens.total,
    // Gemini counts its thoughts only in the total.
    output: Math.max(countOf(outputTokens.total), countOf(raw?.total_tokens) - inputTokens.total),
    // The second is DeepSeek's.
    cacheRead: countOf(inputTokens.cacheRead) || countOf(raw?.prompt_cache_hit_tokens),
    cacheWrite: countOf(inputTokens.cacheWrite),
    reasoning: countOf(outputTokens.reasoning),
  };
}

/** Anthropic states the input in its first event and bills it even if the stream is then cut. */
function openingUsageOf(event: unknown): Usage | undefined {
  const { usage } = fieldsOf(fieldsOf(event).message);
  if (!isObject(usage) || !isCount(usage.input_tokens)) return undefined;
  const cacheRead = countOf(usage.cache_read_input_tokens);
  const cacheWrite = countOf(usage.cache_creation_input_tokens);
  const input = usage.input_tokens + cacheRead + cacheWrite;
  return { input, output: countOf(usage.output_tokens), cacheRead, cacheWrite, reasoning: 0 };
}

/** A negative number, or text, in a sum of tokens would switch a budget off. */
function isCount(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}

function countOf(value: unknown): number {
  return isCount(value) ? value : 0;
}
