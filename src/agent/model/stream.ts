import { MAX_REPLY_CHARACTERS } from '../limits.js';
import { parseArguments } from './arguments.js';
import type { ModelCall, ModelReply, ProviderData, Reasoning } from './model.js';
import type { StreamPart } from './sdk.js';
import type { Usage } from './usage.js';

type FinishPart = Extract<StreamPart, { type: 'finish' }>;

/** Gathers one streamed reply. What it has seen stays readable after the stream breaks. */
export class ReplyReader {
  usage: Usage | undefined;
  finish: FinishPart['finishReason'] | undefined;
  private text = '';
  private characters = 0;
  private readonly reasoning = new Map<string, Reasoning>();
  private readonly calls: ModelCall[] = [];
  /** Calls that began and were never closed, which happens at the limit on output tokens. */
  private readonly openCalls = new Map<string, string>();

  constructor(private readonly onText?: (delta: string) => void) {}

  /** Throws the stream's own error, once the rest of it has been read for its usage. */
  async read(stream: AsyncIterable<StreamPart>): Promise<void> {
    const errors: unknown[] = [];
    for await (const part of stream) {
      if (part.type === 'error') errors.push(part.error);
      else this.take(part);
      this.characters += 'delta' in part ? part.delta.length + 1 : 1;
      if (this.characters > MAX_REPLY_CHARACTERS) throw new Error(`it passed ${MAX_REPLY_CHARACTERS} characters`);
    }
    if (errors.length > 0) throw errors[0];
    // The clients make up a finish for a stream that just ends. It has neither a reason nor a count of tokens.
    const finished = this.finish && (this.finish.raw !== undefined || (this.finish.unified !== 'other' && this.usage));
    if (!finished) throw new Error('it ended before the reply was complete');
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
      const { value: input = {}, error: parseError } = parseArguments(part.input);
      const providerData = part.providerMetadata as ProviderData | undefined;
      this.calls.push({ id: part.toolCallId, name: part.toolName, input, parseError, providerData });
    } else if (part.type === 'raw') {
      this.usage = openingUsageOf(part.rawValue) ?? this.usage;
    } else if (part.type === 'finish') {
      this.finish = part.finishReason;
      this.usage = usageOf(part.usage) ?? this.usage;
    }
  }
}

function usageOf({ inputTokens, outputTokens, raw }: FinishPart['usage']): Usage | undefined {
  if (inputTokens.total === undefined) return undefined;
  const deepSeekHits = typeof raw?.prompt_cache_hit_tokens === 'number' ? raw.prompt_cache_hit_tokens : 0;
  return {
    input: inputTokens.total,
    output: outputTokens.total ?? 0,
    cacheRead: inputTokens.cacheRead || deepSeekHits,
    cacheWrite: inputTokens.cacheWrite ?? 0,
    reasoning: outputTokens.reasoning ?? 0,
  };
}

/** Anthropic states the input in its first event and bills it even if the stream is then cut. */
function openingUsageOf(event: unknown): Usage | undefined {
  const usage = (event as { message?: { usage?: Record<string, number | null> } } | null)?.message?.usage;
  if (!usage) return undefined;
  const cacheRead = usage.cache_read_input_tokens ?? 0;
  const cacheWrite = usage.cache_creation_input_tokens ?? 0;
  const input = (usage.input_tokens ?? 0) + cacheRead + cacheWrite;
  return { input, output: usage.output_tokens ?? 0, cacheRead, cacheWrite, reasoning: 0 };
}
