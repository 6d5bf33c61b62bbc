import { dataEvent, openAiError, parseArguments, piecesOf, plainText } from './reply.mjs';

const isSystem = ({ role }) => role === 'system' || role === 'developer';
const wantsUsage = (request) => request.body.stream_options?.include_usage === true;
const finishOf = ({ finish }) => (finish === 'refusal' ? 'content_filter' : finish);

export const chat = {
  name: 'chat',
  path: /\/chat\/completions$/,
  closingEvents: (request) => (wantsUsage(request) ? 3 : 2),
  error: openAiError,

  read: (body) => ({
    model: body.model,
    stream: body.stream === true,
    system: body.messages
      .filter(isSystem)
      .map(({ content }) => plainText(content))
      .join('\n'),
    messages: body.messages.filter((message) => !isSystem(message)).map(readMessage),
    tools: (body.tools ?? []).map((tool) => {
      const { name, description, parameters } = tool.function ?? tool.custom ?? { name: tool.type };
      return { name, description, schema: parameters };
    }),
  }),

  whole(reply, request) {
    const message = { role: 'assistant', content: reply.text || null, reasoning_content: reply.reasoning };
    if (reply.toolCalls.length > 0) message.tool_calls = reply.toolCalls.map((call) => callOf(call, call.json));
    return {
      ...headOf(reply, request, 'chat.completion'),
      choices: [{ index: 0, message, finish_reason: finishOf(reply) }],
      usage: usageOf(reply.usage),
    };
  },

  stream(reply, request) {
    const head = headOf(reply, request, 'chat.completion.chunk');
    const chunk = (delta, finish = null) => ({ ...head, choices: [{ index: 0, delta, finish_reason: finish }] });
    const chunks = [
      chunk({ role: 'assistant', content: '' }),
      ...piecesOf(reply.reasoning ?? '').map((piece) => chunk({ reasoning_content: piece })),
      ...piecesOf(reply.text).map((content) => chunk({ content })),
      ...reply.toolCalls.flatMap((call, index) => [
        chunk({ tool_calls: [{ index, ...callOf(call, '') }] }),
        ...piecesOf(call.json).map((piece) => chunk({ tool_calls: [{ index, function: { arguments: piece } }] })),
      ]),
      chunk({}, finishOf(reply)),
      ...(wantsUsage(request) ? [{ ...head, choices: [], usage: usageOf(reply.usage) }] : []),
    ];
    return [...chunks.map(dataEvent), 'data: [DONE]\n\n'];
  },
};

function readMessage({ role, content, tool_calls, tool_call_id }) {
  const toolCalls = (tool_calls ?? []).map(({ id, function: call }) => ({
    id,
    name: call.name,
    arguments: parseArguments(call.arguments),
  }));
  return { role, text: plainText(content), toolCalls, toolCallId: tool_call_id };
}

const headOf = (reply, { model }, object) => ({ id: `chatcmpl-${reply.id}`, object, created: 1_700_000_000, model });
const callOf = ({ id, name, extra }, json) => ({ id, type: 'function', function: { name, arguments: json }, ...extra });

function usageOf({ input, output, cacheRead, reasoning }) {
  return {
    prompt_tokens: input,
    completion_tokens: output,
    total_tokens: input + output,
    prompt_tokens_details: { cached_tokens: cacheRead },
    completion_tokens_details: { reasoning_tokens: reasoning },
  };
}
