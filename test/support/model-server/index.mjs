// A scripted model behind a real loopback HTTP server. It speaks Anthropic Messages, OpenAI Chat Completions,
// OpenAI Responses and Gemini, streamed or not, under any path prefix. index.d.mts documents requests and replies.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { brotliDecompressSync, gunzipSync, inflateSync } from 'node:zlib';
import { anthropic } from './anthropic.mjs';
import { chat } from './chat.mjs';
import { gemini } from './gemini.mjs';
import { PROVIDERS } from './providers.mjs';
import { completeReply, estimateTokens, httpFaultOf } from './reply.mjs';
import { responses } from './responses.mjs';

const PROTOCOLS = [anthropic, chat, responses, gemini];
const DECODERS = { gzip: gunzipSync, deflate: inflateSync, br: brotliDecompressSync };

/** A script that gives these replies in order, and then repeats the last one. */
export function inOrder(...replies) {
  let next = 0;
  return (request) => {
    const reply = replies[Math.min(next++, replies.length - 1)];
    return typeof reply === 'function' ? reply(request) : reply;
  };
}

/** A reply that calls one tool. */
export function callTool(name, input = {}, text = '') {
  return { text, toolCalls: [{ name, arguments: input }] };
}

export async function startModelServer(script, { port = 0, provider } = {}) {
  const state = {
    script,
    provider,
    refused: [],
    requests: [],
    errors: [],
    billed: { requests: 0, input: 0, output: 0, cacheRead: 0, cacheWrite: 0, reasoning: 0 },
  };
  const server = createServer((incoming, response) => {
    answer(state, incoming, response).catch((error) => {
      state.errors.push(error);
      // Not a 5xx: a client would retry, and hide the fault in the script.
      if (response.headersSent) response.destroy();
      else sendJson(response, 400, { error: { type: 'invalid_request_error', message: `Script failed: ${error}` } });
    });
  });
  // A client that tries WebSocket first falls back to HTTP at once on this status.
  server.on('upgrade', (_request, socket) => {
    socket.on('error', () => {}).end('HTTP/1.1 426 Upgrade Required\r\ncontent-length: 0\r\n\r\n');
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  const close = async () => {
    const closed = new Promise((resolve) => server.close(resolve));
    server.closeAllConnections();
    await closed;
  };
  return Object.assign(state, { url, baseUrl: `${url}/v1`, port: server.address().port, close });
}

async function answer(state, incoming, response) {
  const chunks = [];
  for await (const chunk of incoming) chunks.push(chunk);
  const raw = (await decode(Buffer.concat(chunks), incoming.headers['content-encoding'])).toString('utf8');
  const url = new URL(incoming.url, 'http://127.0.0.1');
  const protocol = incoming.method === 'POST' ? PROTOCOLS.find(({ path }) => path.test(url.pathname)) : undefined;
  if (!protocol) return answerSideCall(incoming.method, url.pathname, raw, response);

  const body = JSON.parse(raw);
  const read = protocol.read(body, url);
  const request = {
    index: state.requests.length,
    protocol: protocol.name,
    path: incoming.url,
    headers: incoming.headers,
    raw,
    body,
    ...read,
    text: [read.system, ...read.messages.map(({ text }) => text)].join('\n'),
    lastText: read.messages.at(-1)?.text ?? '',
    toolResults: read.messages.filter(({ role }) => role === 'tool').map(({ text }) => text),
    turn: read.messages.filter(({ role }) => role === 'assistant').length,
  };
  state.requests.push(request);
  const reply = completeReply(await replyTo(request, state), request);
  request.reply = reply;
  await send(state, protocol, request, reply, response);
}

async function replyTo(request, state) {
  const { refuse, shape = (reply) => reply } = PROVIDERS[state.provider] ?? {};
  const refusal = refuse?.(request);
  if (refusal) state.refused.push(request);
  const reply = refusal ?? (await state.script(request));
  return refusal ?? shape(typeof reply === 'string' ? { text: reply } : reply, request);
}

async function send(state, protocol, request, reply, response) {
  if (reply.fault === 'hang') return;
  if (reply.fault === 'raw') {
    response.writeHead(reply.status ?? 200, reply.headers ?? { 'content-type': 'application/json' });
    for (const chunk of [reply.body ?? ''].flat()) await write(response, chunk);
    return response.end();
  }
  const fault = httpFaultOf(reply);
  if (fault) return sendJson(response, fault.status, protocol.error(fault), fault.headers);

  const cut = reply.fault === 'cut';
  request.billed = cut ? billOfCut(protocol, request, reply) : reply.usage;
  if (request.billed) {
    state.billed.requests++;
    for (const [field, tokens] of Object.entries(request.billed)) state.billed[field] += tokens;
  }
  const pieces = request.stream ? protocol.stream(reply, request) : [JSON.stringify(protocol.whole(reply, request))];
  const type = request.stream ? 'text/event-stream' : 'application/json';
  response.writeHead(200, { 'content-type': type, 'request-id': `req_${reply.id}`, ...reply.headers });
  const beforeCut = request.stream ? pieces.slice(0, -protocol.closingEvents(request)) : [pieces[0].slice(0, -10)];
  for (const piece of cut ? beforeCut : pieces) await write(response, piece);
  if (cut && !reply.cleanly) response.destroy();
  else response.end();
}

/** Only what the client was told is billed: an Anthropic stream states its input before the cut, the others do not. */
function billOfCut(protocol, request, reply) {
  return protocol === anthropic && request.stream ? { ...reply.usage, output: 1, reasoning: 0 } : undefined;
}

function answerSideCall(method, path, raw, response) {
  if (path.endsWith('/count_tokens')) return sendJson(response, 200, { input_tokens: estimateTokens(raw) });
  if (path.endsWith(':countTokens')) return sendJson(response, 200, { totalTokens: estimateTokens(raw) });
  if (path.endsWith('/models')) return sendJson(response, 200, { object: 'list', data: [], models: [] });
  if (method === 'HEAD') return response.end();
  return sendJson(response, 404, { error: { type: 'not_found_error', message: `No route for ${method} ${path}` } });
}

async function decode(bytes, encoding) {
  if (encoding === 'zstd') return Buffer.from((await import('fzstd')).decompress(bytes));
  return DECODERS[encoding]?.(bytes) ?? bytes;
}

function write(response, chunk) {
  return new Promise((resolve) => response.write(chunk, resolve));
}

function sendJson(response, status, value, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(value));
}
