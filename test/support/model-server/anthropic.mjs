import { namedEvent, parseArguments, piecesOf, plainText } from './reply.mjs';

const STOP_REASONS = { stop: 'end_turn', tool_calls: 'tool_use', length: 'max_tokens', refusal: 'refusal' };
const ERROR_TYPES = {
  rate_limit: 'rate_limit_error',
  server_error: 'api_error',
  auth: 'authentication_error',
  overflow: 'invalid_request_error',
};

export const anthropic = {
  name: 'anthropic',
  path: /\/messages$/,
  closingEvents: () => 3,

  read: (body) => ({
    model: body.model,
    stream: body.stream === true,
    system: plainText(body.system),
    messages: body.messages.flatMap(readMessage),
    tools: (body.tools ?? []).map(({ name, description, input_schema }) => ({
      name,
      description,
      schema: input_schema,
    })),
  }),

  error: ({ kind, status, message }) => ({
    type: 'error',
    error: {
      type: status === 529 ? 'overloaded_error' : ERROR_TYPES[kind],
      message: message ?? 'prompt is too long: 210000 tokens > 200000 maximum',
    },
  }),

  whole: (reply, request) => ({
    id: `msg_${reply.id}`,
    type: 'message',
    role: 'assistant',
    model: request.model,
    content: blocksOf(reply).map(({ whole }) => whole),
    stop_reason: STOP_REASONS[reply.finish],
    stop_sequence: null,
    usage: usageOf(reply.usage),
  }),

  stream(reply, request) {
    const { stop_reason, usage, ...message } = anthropic.whole(reply, request);
    const opening = { ...message, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } };
    return [
      { type: 'message_start', message: opening },
      { type: 'ping' },
      ...blocksOf(reply).flatMap(({ start, deltas }, index) => [
        { type: 'content_block_start', index, content_block: start },
        ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ]),
      { type: 'message_delta', delta: { stop_reason, stop_sequence: null }, usage },
      { type: 'message_stop' },
    ].map(namedEvent);
  },
};

function readMessage({ role, content }) {
  const blocks = typeof content === 'string' ? [{ type: 'text', text: content }] : content;
  const results = blocks
    .filter(({ type }) => type === 'tool_result')
    .map((block) => ({ role: 'tool', text: plainText(block.content), toolCalls: [], toolCallId: block.tool_use_id }));
  const toolCalls = blocks
    .filter(({ type }) => type === 'tool_use')
    .map(({ id, name, input }) => ({ id, name, arguments: input }));
  const text = plainText(blocks);
  return results.length > 0 && text === '' ? results : [...results, { role, text, toolCalls }];
}

function blocksOf({ text, reasoning, toolCalls, signature = 'c2NyaXB0ZWQ=' }) {
  const thinking = {
    whole: { type: 'thinking', thinking: reasoning, signature },
    start: { type: 'thinking', thinking: '', signature: '' },
    deltas: [
      { type: 'thinking_delta', thinking: reasoning },
      { type: 'signature_delta', signature },
    ],
  };
  const words = {
    whole: { type: 'text', text },
    start: { type: 'text', text: '' },
    deltas: piecesOf(text).map((piece) => ({ type: 'text_delta', text: piece })),
  };
  const calls = toolCalls.map(({ id, name, json }) => ({
    whole: { type: 'tool_use', id, name, input: parseArguments(json) },
    start: { type: 'tool_use', id, name, input: {} },
    deltas: piecesOf(json).map((piece) => ({ type: 'input_json_delta', partial_json: piece })),
  }));
  return [...(reasoning ? [thinking] : []), ...(text ? [words] : []), ...calls];
}

function usageOf({ input, output, cacheRead, cacheWrite }) {
  return {
    input_tokens: input - cacheRead - cacheWrite,
    cache_creation_input_tokens: cacheWrite,
    cache_read_input_tokens: cacheRead,
    output_tokens: output,
  };
}
