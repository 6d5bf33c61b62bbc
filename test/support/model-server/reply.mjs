// What the four protocols share: a reply with its defaults filled in, faults, and stream framing.

const PIECE_CHARACTERS = 24;
const MAX_PIECES = 40;

export const estimateTokens = (text) => Math.ceil(Buffer.byteLength(text) / 4);

export function completeReply(scripted, request) {
  const reply = typeof scripted === 'string' ? { text: scripted } : { ...scripted };
  const id = String(request.index + 1).padStart(6, '0');
  const text = reply.text ?? { refusal: 'I cannot help with that.', cut: 'This reply is cut' }[reply.fault] ?? '';
  const toolCalls = (reply.toolCalls ?? []).map((call, index) => ({
    ...call,
    id: call.id ?? `${request.protocol === 'anthropic' ? 'toolu' : 'call'}_${id}_${index}`,
    json: call.rawArguments ?? JSON.stringify(call.arguments ?? {}),
  }));
  const output = estimateTokens(
    text + (reply.reasoning ?? '') + toolCalls.map(({ name, json }) => name + json).join(''),
  );
  const usage = {
    input: estimateTokens(request.raw),
    output,
    cacheRead: 0,
    cacheWrite: 0,
    reasoning: 0,
    ...reply.usage,
  };
  const natural = toolCalls.length > 0 ? 'tool_calls' : 'stop';
  return {
    ...reply,
    id,
    text,
    toolCalls,
    usage,
    finish: reply.fault === 'refusal' ? 'refusal' : (reply.finish ?? natural),
  };
}

/** The faults that are an HTTP status, as opposed to a strange 200. */
export function httpFaultOf({ fault, status, retryAfter, message }) {
  const known = {
    rate_limit: { status: 429, message: 'Rate limit reached.', headers: { 'retry-after': String(retryAfter ?? 0) } },
    server_error: { status: status ?? 500, message: 'The server had an error.' },
    auth: { status: 401, message: 'Invalid API key.' },
    overflow: { status: 400 },
  }[fault];
  return known && { kind: fault, ...known, message: message ?? known.message };
}

/** Splits text into stream deltas without splitting a character. */
export function piecesOf(text) {
  const characters = [...text];
  const size = Math.max(PIECE_CHARACTERS, Math.ceil(characters.length / MAX_PIECES));
  return Array.from({ length: Math.ceil(characters.length / size) }, (_, index) =>
    characters.slice(index * size, (index + 1) * size).join(''),
  );
}

export const namedEvent = (data) => `event: ${data.type}\ndata: ${JSON.stringify(data)}\n\n`;
export const dataEvent = (data) => `data: ${JSON.stringify(data)}\n\n`;

/** The text of a string, or of a list of content parts. */
export function plainText(content) {
  if (typeof content === 'string') return content;
  return (content ?? []).flatMap((part) => (typeof part.text === 'string' ? [part.text] : [])).join('\n');
}

export function parseArguments(json) {
  try {
    return JSON.parse(json);
  } catch {
    return json;
  }
}

export function openAiError({ kind, message }) {
  const [type, code] = {
    rate_limit: ['requests', 'rate_limit_exceeded'],
    server_error: ['server_error', null],
    auth: ['invalid_request_error', 'invalid_api_key'],
    overflow: ['invalid_request_error', 'context_length_exceeded'],
  }[kind];
  return {
    error: { message: message ?? "This model's maximum context length is 128000 tokens.", type, param: null, code },
  };
}
