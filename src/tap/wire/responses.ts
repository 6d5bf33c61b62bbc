import { stringifyExactJson } from '../../core/exact-json.js';
import { type Fields, fieldsOf, isObject } from '../../core/json.js';
import type { Block, ModelReply, ModelRequest } from '../model.js';
import { openAiUsage } from './chat.js';
import {
  asText,
  callBlock,
  contentBlocks,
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

/** OpenAI Responses. */
export const responses: WireReader = { request, reply };

function request(body: Fields): ModelRequest {
  const items = typeof body.input === 'string' ? [{ role: 'user', content: body.input }] : listOf(body.input);
  return {
    model: stringOf(body.model),
    input: [
      ...schemasOf(body.tools),
      ...partsOf(body.instructions).flatMap((part) => contentBlocks('system', part)),
      ...items.flatMap(itemBlocks),
    ],
    messages: items.length,
    cacheSettings: settingsOf(body, ['reasoning', 'text']),
    previousResponseId: stringOf(body.previous_response_id),
    providerConversation: stringOf(body.conversation) ?? stringOf(fieldsOf(body.conversation).id),
  };
}

/** `functions` is the namespace of tools that have none. */
function qualified(namespace: unknown, name: unknown): string {
  const prefix = typeof namespace === 'string' && namespace !== 'functions' ? namespace.replace(/_{0,2}$/, '__') : '';
  return prefix + asText(name);
}

function schemasOf(tools: unknown, namespace?: unknown): Block[] {
  return listOf(tools).flatMap((tool) =>
    tool.type === 'namespace'
      ? schemasOf(tool.tools, tool.name)
      : [schemaBlock(qualified(namespace, tool.name ?? tool.type), tool)],
  );
}

function itemBlocks(item: Fields): Block[] {
  const type = stringOf(item.type) ?? 'message';
  if (type === 'message' || type === 'agent_message')
    return partsOf(item.content).flatMap((part) => contentBlocks(roleOf(item.role), part));
  if (type === 'additional_tools') return schemasOf(item.tools);
  if (type === 'reasoning') return thinkingBlocks(resultText([...listOf(item.summary), ...listOf(item.content)]));
  if (type.endsWith('_output')) {
    const text = resultText(item.output);
    return [{ type: 'tool_result', role: 'tool', callId: stringOf(item.call_id), text }, ...schemasOf(item.tools)];
  }
  if (type.endsWith('_call')) {
    const name = qualified(item.namespace, item.name ?? type.replace(/_call$/, ''));
    return [callBlock(name, item.call_id ?? item.id, item.arguments ?? item.input ?? item.action ?? {})];
  }
  return [{ type: 'other', role: 'assistant', text: stringifyExactJson(item) }];
}

const STREAMED_FIELDS = new Map([
  ['response.output_text.delta', 'content'],
  ['response.refusal.delta', 'content'],
  ['response.function_call_arguments.delta', 'arguments'],
  ['response.custom_tool_call_input.delta', 'input'],
]);

function finishReasonOf(response: Fields, items: Fields[]): string | undefined {
  const status = stringOf(response.status) ?? (response.usage ? 'completed' : undefined);
  if (status === undefined || status === 'in_progress') return undefined;
  if (fieldsOf(response.incomplete_details).reason === 'content_filter') return 'content_filter';
  return items.some(({ content }) => partsOf(content).some(({ type }) => type === 'refusal')) ? 'refusal' : status;
}

function reply(events: Fields[]): ModelReply {
  const items = new Map<unknown, Fields>();
  let response: Fields = {};
  let error: string | undefined;
  for (const event of events) {
    if (isObject(event.response)) response = event.response;
    else if (event.type === undefined) response = event;
    if (event.type === 'error') error = errorOf(event) ?? asText(event.message);
    const key = event.output_index ?? event.item_id ?? fieldsOf(event.item).id ?? items.size;
    if (isObject(event.item)) items.set(key, { ...event.item });
    // Deltas matter only in a stream that was cut before its item was done.
    const field = STREAMED_FIELDS.get(asText(event.type));
    const item = items.get(key);
    if (field && item) item[field] = (stringOf(item[field]) ?? '') + asText(event.delta);
  }
  const output = listOf(response.output);
  const replied = output.length > 0 ? output : [...items.values()];
  return {
    model: stringOf(response.model),
    responseId: stringOf(response.id),
    output: replied.flatMap((item) => itemBlocks({ role: 'assistant', ...item })),
    usage: openAiUsage(response.usage),
    finishReason: finishReasonOf(response, replied),
    error: error ?? errorOf(response),
  };
}
