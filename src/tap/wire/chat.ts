import { type Fields, fieldsOf, isObject } from '../../core/json.js';
import type { Block, ModelReply, ModelRequest, Usage } from '../model.js';
import { anthropicBlocks } from './anthropic.js';
import {
  asText,
  callBlock,
  countOf,
  errorOf,
  listOf,
  partsOf,
  resultText,
  roleOf,
  schemaBlock,
  settingsOf,
  stringOf,
  thinkingBlocks,
  type WireReader,
} from './json.js';

/** OpenAI Chat Completions, and the many services that imitate it. */
export const chat: WireReader = { request, reply };

/** A tool or a call keeps its name and arguments one level down, except in older and home-made forms. */
const innerOf = (item: Fields): Fields => fieldsOf(item.function ?? item.custom ?? item);

function request(body: Fields): ModelRequest {
  const tools = listOf(body.tools ?? body.functions);
  const messages = listOf(body.messages);
  return {
    model: stringOf(body.model),
    input: [
      ...tools.map((tool) => schemaBlock(stringOf(innerOf(tool).name) ?? asText(tool.type), tool)),
      ...messages.flatMap(chatBlocks),
    ],
    messages: messages.length,
    cacheSettings: settingsOf(body, ['response_format', 'reasoning_effort']),
  };
}

export function chatBlocks(message: Fields): Block[] {
  const role = roleOf(message.role);
  if (role === 'tool') {
    const callId = stringOf(message.tool_call_id);
    return [{ type: 'tool_result', role, callId, name: stringOf(message.name), text: resultText(message.content) }];
  }
  const calls = listOf(message.tool_calls ?? message.native_calls ?? [message.function_call]);
  return [
    ...thinkingBlocks(message.reasoning_content ?? message.reasoning),
    ...partsOf(message.content || message.refusal).flatMap((part) => anthropicBlocks(role, part)),
    ...calls.map((call) => {
      const inner = innerOf(call);
      const input = inner.arguments ?? inner.args ?? inner.input ?? inner.parameters ?? {};
      return callBlock(inner.name ?? inner.tool, call.id, input);
    }),
  ];
}

interface PartialCall {
  id?: string;
  name: string;
  arguments: string;
}

function reply(events: Fields[]): ModelReply {
  const result: ModelReply = { output: [] };
  const calls: PartialCall[] = [];
  const open = new Map<unknown, PartialCall>();
  let whole: Fields | undefined;
  let content = '';
  let reasoning = '';
  let hasRefused = false;
  for (const event of events) {
    result.model ||= stringOf(event.model);
    result.responseId ||= stringOf(event.id);
    result.error ??= errorOf(event);
    // Some services repeat usage in every chunk, so the last one stands.
    result.usage = openAiUsage(event.usage) ?? result.usage;
    const choice = listOf(event.choices).find(({ index }) => !index) ?? {};
    result.finishReason ||= stringOf(choice.finish_reason);
    if (isObject(choice.message)) whole = choice.message;
    const delta = fieldsOf(choice.delta);
    content += stringOf(delta.content) || stringOf(delta.refusal) || '';
    hasRefused ||= Boolean(delta.refusal || whole?.refusal);
    reasoning += stringOf(delta.reasoning_content) ?? stringOf(delta.reasoning) ?? '';
    for (const piece of listOf(delta.tool_calls ?? [delta.function_call])) {
      const id = stringOf(piece.id) || undefined;
      let call = open.get(piece.index);
      // Some services give every call the same index, or none.
      if (!call || (id && call.id && id !== call.id)) {
        call = { name: '', arguments: '' };
        calls.push(call);
        open.set(piece.index, call);
      }
      call.id ??= id;
      call.name ||= stringOf(innerOf(piece).name) ?? '';
      call.arguments += asText(innerOf(piece).arguments ?? innerOf(piece).input ?? '');
    }
  }
  // A refusal in the model's own words ends with an ordinary stop reason.
  if (hasRefused) result.finishReason &&= 'refusal';
  return { ...result, output: chatBlocks({ content, reasoning, tool_calls: calls, ...whole, role: 'assistant' }) };
}

/** For both of OpenAI's protocols, whose input already includes cached tokens. */
export function openAiUsage(value: unknown): Usage | undefined {
  const usage = fieldsOf(value);
  const details = fieldsOf(usage.prompt_tokens_details ?? usage.input_tokens_details);
  const hits = countOf(usage.prompt_cache_hit_tokens);
  const misses = countOf(usage.prompt_cache_miss_tokens);
  const input =
    countOf(usage.prompt_tokens ?? usage.input_tokens) ?? (misses === undefined ? hits : misses + (hits ?? 0));
  if (input === undefined) return undefined;
  return {
    input,
    output: countOf(usage.completion_tokens ?? usage.output_tokens) ?? 0,
    cacheRead: hits ?? countOf(details.cached_tokens ?? usage.cached_tokens),
    cacheWrite: countOf(details.cache_write_tokens ?? details.cache_creation_input_tokens),
    reasoning: countOf(fieldsOf(usage.completion_tokens_details ?? usage.output_tokens_details).reasoning_tokens),
  };
}
