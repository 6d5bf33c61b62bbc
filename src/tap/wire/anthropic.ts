import { type Fields, fieldsOf } from '../../core/json.js';
import type { Block, ModelReply, ModelRequest, Role, Usage } from '../model.js';
import {
  callBlock,
  contentBlocks,
  countOf,
  errorOf,
  listOf,
  partsOf,
  readJson,
  resultText,
  roleOf,
  schemaBlock,
  settingsOf,
  stringOf,
  thinkingBlocks,
  type WireReader,
} from './json.js';

/** Anthropic Messages. */
export const anthropic: WireReader = { request, reply };

function request(body: Fields): ModelRequest {
  const input: Block[] = [];
  let cacheMark: ModelRequest['cacheMark'];
  const add = (blocks: Block[], holder: Fields): void => {
    input.push(...blocks);
    if (!holder.cache_control) return;
    cacheMark = { blocks: input.length, seconds: fieldsOf(holder.cache_control).ttl === '1h' ? 3600 : 300 };
  };
  for (const tool of listOf(body.tools)) add([schemaBlock(stringOf(tool.name) ?? '', tool)], tool);
  for (const part of partsOf(body.system)) add(anthropicBlocks('system', part), part);
  const messages = listOf(body.messages);
  for (const message of messages) {
    for (const part of partsOf(message.content)) add(anthropicBlocks(roleOf(message.role), part), part);
  }
  // A marker on the request itself caches everything in it.
  add([], body);
  const cacheSettings = settingsOf(body, ['thinking', 'tool_choice']);
  return { model: stringOf(body.model), input, messages: messages.length, cacheMark, cacheSettings };
}

export function anthropicBlocks(role: Role, part: Fields): Block[] {
  const type = stringOf(part.type) ?? '';
  if (type.endsWith('tool_use')) return [callBlock(part.name, part.id, part.input ?? {})];
  if (type.endsWith('tool_result')) {
    const isError = part.is_error === true || undefined;
    const callId = stringOf(part.tool_use_id);
    return [{ type: 'tool_result', role: 'tool', callId, isError, text: resultText(part.content) }];
  }
  if (type.endsWith('thinking')) return thinkingBlocks(part.thinking);
  return contentBlocks(role, part);
}

function reply(events: Fields[]): ModelReply {
  const result: ModelReply = { output: [] };
  const parts = new Map<unknown, Fields>();
  const usage: Fields = {};
  for (const event of events) {
    const message = event.type === 'message_start' ? fieldsOf(event.message) : event;
    const delta = fieldsOf(event.delta);
    result.model ??= stringOf(message.model);
    result.responseId ??= stringOf(message.id);
    result.finishReason ??= stringOf(message.stop_reason) ?? stringOf(delta.stop_reason);
    result.error ??= errorOf(event);
    // Streamed usage is cumulative: a later figure replaces an earlier one.
    for (const [name, value] of Object.entries(fieldsOf(message.usage))) if (value) usage[name] = value;
    if (fieldsOf(message.usage).cache_read_input_tokens === 0) usage.cache_read_input_tokens ??= 0;
    for (const [index, part] of partsOf(message.content).entries()) parts.set(index, part);
    if (event.type === 'content_block_start') parts.set(event.index, { ...fieldsOf(event.content_block) });
    if (event.type === 'content_block_delta') extend(parts, event.index, delta);
  }
  result.output = [...parts.values()].flatMap(({ partial_json: json, ...part }) =>
    anthropicBlocks('assistant', typeof json === 'string' && json ? { ...part, input: readJson(json) ?? json } : part),
  );
  return { ...result, usage: anthropicUsage(usage) };
}

function extend(parts: Map<unknown, Fields>, index: unknown, delta: Fields): void {
  const part = parts.get(index) ?? { type: 'text' };
  parts.set(index, part);
  for (const field of ['text', 'thinking', 'partial_json']) {
    if (typeof delta[field] === 'string') part[field] = (stringOf(part[field]) ?? '') + delta[field];
  }
}

/** The top level leaves out what a compaction and an advisor used. Both are billed, the advisor at its own model's prices. */
export function anthropicUsage(usage: Fields): Usage | undefined {
  if (Object.keys(usage).length === 0) return undefined;
  const others = listOf(usage.iterations)
    .filter(({ type }) => type === 'compaction' || type === 'advisor_message')
    .map((iteration) => ({ ...tokensOf(iteration), model: stringOf(iteration.model) }));
  const total = tokensOf(usage);
  for (const other of others) {
    for (const key of ['input', 'output', 'cacheRead', 'cacheWrite', 'cacheWriteHour'] as const)
      if (other[key]) total[key] = (total[key] ?? 0) + other[key];
  }
  return others.length > 0 ? { ...total, others } : total;
}

function tokensOf(usage: Fields): Usage {
  const cacheRead = countOf(usage.cache_read_input_tokens);
  const cacheWrite = countOf(usage.cache_creation_input_tokens);
  return {
    input: (countOf(usage.input_tokens) ?? 0) + (cacheRead ?? 0) + (cacheWrite ?? 0),
    output: countOf(usage.output_tokens) ?? 0,
    cacheRead,
    cacheWrite,
    cacheWriteHour: countOf(fieldsOf(usage.cache_creation).ephemeral_1h_input_tokens),
  };
}
