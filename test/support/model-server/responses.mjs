import { namedEvent, openAiError, parseArguments, piecesOf, plainText } from './reply.mjs';

const isSystem = ({ role }) => role === 'system' || role === 'developer';
const INCOMPLETE_REASONS = { length: 'max_output_tokens', refusal: 'content_filter' };

export const responses = {
  name: 'responses',
  path: /\/responses$/,
  closingEvents: () => 2,
  error: openAiError,

  read(body) {
    const items = typeof body.input === 'string' ? [{ role: 'user', content: body.input }] : (body.input ?? []);
    const late = items.filter(({ type }) => type === 'additional_tools').flatMap(({ tools }) => tools);
    const system = [body.instructions, ...items.filter(isSystem).map(({ content }) => plainText(content))];
    return {
      model: body.model,
      stream: body.stream === true,
      system: system.filter(Boolean).join('\n'),
      messages: readItems(items.filter((item) => !isSystem(item))),
      tools: [...(body.tools ?? []), ...late].flatMap((tool) => readTool(tool)),
    };
  },

  whole(reply, request) {
    const reason = INCOMPLETE_REASONS[reply.finish];
    const { input, output, cacheRead, reasoning } = reply.usage;
    return {
      id: `resp_${reply.id}`,
      object: 'response',
      created_at: 1_700_000_000,
      model: request.model,
      status: reason ? 'incomplete' : 'completed',
      error: null,
      incomplete_details: reason ? { reason } : null,
      output: itemsOf(reply, request).map(({ whole }) => whole),
      usage: {
        input_tokens: input,
        input_tokens_details: { cached_tokens: cacheRead },
        output_tokens: output,
        output_tokens_details: { reasoning_tokens: reasoning },
        total_tokens: input + output,
      },
    };
  },

  stream(reply, request) {
    const response = responses.whole(reply, request);
    const opening = { ...response, status: 'in_progress', incomplete_details: null, output: [], usage: null };
    return [
      { type: 'response.created', response: opening },
      { type: 'response.in_progress', response: opening },
      ...itemsOf(reply, request).flatMap(({ whole, empty, events }, output_index) => [
        { type: 'response.output_item.added', output_index, item: { ...whole, ...empty, status: 'in_progress' } },
        ...events.map((event) => ({ ...event, item_id: whole.id, output_index })),
        { type: 'response.output_item.done', output_index, item: whole },
      ]),
      { type: `response.${response.status}`, response },
    ].map((event, sequence_number) => namedEvent({ ...event, sequence_number }));
  },
};

function readTool(tool, namespace) {
  if (tool.type === 'namespace') return tool.tools.flatMap((inner) => readTool(inner, tool.name));
  const { description, parameters } = tool;
  return [{ name: tool.name ?? tool.type, description, schema: parameters, namespace, custom: tool.type === 'custom' }];
}

/** The items of one assistant turn become one message, as in the other protocols. */
function readItems(items) {
  const messages = [];
  for (const item of items) {
    if (item.type === 'function_call' || item.type === 'custom_tool_call') {
      if (messages.at(-1)?.role !== 'assistant') messages.push({ role: 'assistant', text: '', toolCalls: [] });
      const input = item.type === 'function_call' ? parseArguments(item.arguments) : item.input;
      messages.at(-1).toolCalls.push({ id: item.call_id, name: item.name, arguments: input });
    } else if (item.type?.endsWith('_call_output')) {
      messages.push({ role: 'tool', text: plainText(item.output), toolCalls: [], toolCallId: item.call_id });
    } else if (item.role) {
      messages.push({ role: item.role, text: plainText(item.content), toolCalls: [] });
    }
  }
  return messages;
}

function itemsOf({ id, text, toolCalls }, request) {
  const part = { type: 'output_text', text, annotations: [] };
  const message = {
    whole: { id: `msg_${id}`, type: 'message', role: 'assistant', status: 'completed', content: [part] },
    empty: { content: [] },
    events: [
      { type: 'response.content_part.added', part: { ...part, text: '' } },
      ...piecesOf(text).map((delta) => ({ type: 'response.output_text.delta', delta })),
      { type: 'response.output_text.done', text },
      { type: 'response.content_part.done', part },
    ].map((event) => ({ ...event, content_index: 0 })),
  };
  return [...(text ? [message] : []), ...toolCalls.map((call) => callItemOf(call, request))];
}

/** A call takes the kind and the namespace under which the client offered its tool. */
function callItemOf(call, request) {
  const { custom, namespace } = request.tools.find(({ name }) => name === call.name) ?? {};
  const [type, field] = custom ? ['custom_tool_call', 'input'] : ['function_call', 'arguments'];
  const value = custom && typeof call.arguments === 'string' ? call.arguments : call.json;
  return {
    whole: {
      id: `fc_${call.id}`,
      type,
      status: 'completed',
      call_id: call.id,
      name: call.name,
      namespace,
      [field]: value,
    },
    empty: { [field]: '' },
    events: [
      ...piecesOf(value).map((delta) => ({ type: `response.${type}_${field}.delta`, delta })),
      { type: `response.${type}_${field}.done`, [field]: value },
    ],
  };
}
