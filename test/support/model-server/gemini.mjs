import { dataEvent, parseArguments, piecesOf, plainText } from './reply.mjs';

const FINISH_REASONS = { stop: 'STOP', tool_calls: 'STOP', length: 'MAX_TOKENS', refusal: 'SAFETY' };
const ERROR_STATES = {
  rate_limit: 'RESOURCE_EXHAUSTED',
  server_error: 'INTERNAL',
  auth: 'UNAUTHENTICATED',
  overflow: 'INVALID_ARGUMENT',
};
const OVERFLOW = 'The input token count (1100000) exceeds the maximum number of tokens allowed (1048576).';

export const gemini = {
  name: 'gemini',
  path: /:(?:streamG|g)enerateContent$/,
  closingEvents: () => 1,

  read: (body, url) => ({
    model: /([^/]+):\w+$/.exec(url.pathname)[1],
    stream: url.pathname.endsWith(':streamGenerateContent'),
    system: plainText((body.systemInstruction ?? body.system_instruction)?.parts),
    messages: body.contents.flatMap(readContent),
    tools: (body.tools ?? [])
      .flatMap((tool) => tool.functionDeclarations ?? [])
      .map((tool) => ({
        name: tool.name,
        description: tool.description,
        schema: tool.parametersJsonSchema ?? tool.parameters,
      })),
  }),

  error: ({ kind, status, message }) => ({
    error: { code: status, message: message ?? OVERFLOW, status: ERROR_STATES[kind] },
  }),

  whole: (reply, request) =>
    closing(reply, request, [...thoughtsOf(reply), ...(reply.text ? [{ text: reply.text }] : []), ...callsOf(reply)]),

  stream(reply, request) {
    const parts = [...thoughtsOf(reply), ...piecesOf(reply.text).map((text) => ({ text }))];
    const last = reply.toolCalls.length > 0 ? callsOf(reply) : [{ text: '' }];
    return [...parts.map((part) => chunkOf(reply, request, [part])), closing(reply, request, last)].map(dataEvent);
  },
};

function readContent({ role, parts }) {
  const results = parts.flatMap(({ functionResponse: result }) => {
    if (!result) return [];
    const text = typeof result.response?.output === 'string' ? result.response.output : JSON.stringify(result.response);
    return [{ role: 'tool', text, toolCalls: [], toolCallId: result.id ?? result.name }];
  });
  const toolCalls = parts.flatMap(({ functionCall: call }) =>
    call ? [{ id: call.id ?? call.name, name: call.name, arguments: call.args }] : [],
  );
  const message = { role: role === 'model' ? 'assistant' : 'user', text: plainText(parts), toolCalls };
  return results.length > 0 && message.text === '' ? results : [...results, message];
}

const thoughtsOf = ({ reasoning }) => (reasoning ? [{ text: reasoning, thought: true }] : []);
const callsOf = ({ toolCalls }) =>
  toolCalls.map(({ id, name, json }) => ({ functionCall: { id, name, args: parseArguments(json) } }));

function chunkOf(reply, request, parts, finishReason) {
  const candidates = [{ content: { role: 'model', parts }, finishReason, index: 0 }];
  return { candidates, modelVersion: request.model, responseId: reply.id };
}

function closing(reply, request, parts) {
  const { input, output, cacheRead, reasoning } = reply.usage;
  const usageMetadata = {
    promptTokenCount: input,
    cachedContentTokenCount: cacheRead,
    candidatesTokenCount: output - reasoning,
    thoughtsTokenCount: reasoning,
    totalTokenCount: input + output,
  };
  return { ...chunkOf(reply, request, parts, FINISH_REASONS[reply.finish]), usageMetadata };
}
