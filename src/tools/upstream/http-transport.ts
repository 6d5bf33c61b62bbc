import {
  extractWWWAuthenticateParams,
  InsufficientScopeError,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client';
import { createParser } from 'eventsource-parser';
import { unsealJson } from '../../core/exact-json.js';
import { fetchByProxy } from '../../core/proxy.js';
import type { HttpTarget } from '../target.js';
import { sealMessage, unsealMessage } from '../wire.js';
import type { Credentials } from './credentials.js';

/** The server refused a request for its session, so the request did not run. */
export class SessionExpiredError extends Error {}

export function httpTransport(target: HttpTarget, credentials: Credentials | undefined): Transport {
  const options = {
    requestInit: { headers: target.headers },
    authProvider: credentials?.forTransport(),
    fetch: (url: string | URL, init: RequestInit = {}) => exchange(target, url, init),
  };
  const url = new URL(target.url);
  return target.kind === 'sse' ? new SSEClientTransport(url, options) : new StreamableHTTPClientTransport(url, options);
}

async function exchange({ kind }: HttpTarget, url: string | URL, init: RequestInit): Promise<Response> {
  const headers = withPlainParameters(new Headers(init.headers));
  const body = typeof init.body === 'string' ? unsealMessage(init.body) : init.body;
  const response = await fetchByProxy(url, { ...init, headers, body });
  const isPost = init.method === 'POST';
  if (isPost && (kind === 'sse' || headers.has('mcp-session-id')) && (await refusesSession(response))) {
    await response.body?.cancel();
    throw new SessionExpiredError('it no longer knows the session');
  }
  // The SDK reads this challenge on the newer transport only.
  const challenge = isPost && kind === 'sse' && response.status === 403 && extractWWWAuthenticateParams(response);
  if (challenge && challenge.error === 'insufficient_scope') {
    await response.body?.cancel();
    throw new InsufficientScopeError({ requiredScope: challenge.scope });
  }
  // An error of revision 2026-07-28 may come with a 400.
  if (!response.body || (response.status !== 200 && response.status !== 400)) return response;
  const type = response.headers.get('content-type') ?? '';
  if (/^application\/json/i.test(type)) return new Response(sealMessage(await response.text()), response);
  if (!/^text\/event-stream/i.test(type)) return response;
  return new Response(response.body.pipeThrough(sealingEvents()), response);
}

/** The protocol asks for a 404. Servers that follow the SDK's older examples answer 400, and name the session. */
async function refusesSession(response: Response): Promise<boolean> {
  if (response.status !== 400) return response.status === 404;
  const refusal = /(?:no valid|invalid|unknown|expired) session|session (?:not found|(?:has )?expired)/i;
  return refusal.test(await response.clone().text());
}

/** Revision 2026-07-28 repeats some arguments as headers. A number past 2^53 has no such form. */
function withPlainParameters(headers: Headers): Headers {
  for (const [name, value] of [...headers].filter(([key]) => key.startsWith('mcp-param-'))) {
    const number: unknown = JSON.parse(unsealJson(JSON.stringify(value)));
    if (typeof number !== 'number') continue;
    if (Math.abs(number) <= Number.MAX_SAFE_INTEGER) headers.set(name, String(number));
    else headers.delete(name);
  }
  return headers;
}

function sealingEvents(): TransformStream<Uint8Array, Uint8Array> {
  const decoder = new TextDecoder();
  let written = '';
  const parser = createParser({
    onEvent({ id, event, data }) {
      if (id !== undefined) written += `id: ${id}\n`;
      if (event !== undefined) written += `event: ${event}\n`;
      written += `data: ${sealMessage(data).replaceAll('\n', '\ndata: ')}\n\n`;
    },
    onRetry(milliseconds) {
      written += `retry: ${milliseconds}\n`;
    },
  });
  return new TransformStream({
    transform(chunk, controller) {
      parser.feed(decoder.decode(chunk, { stream: true }));
      if (written !== '') controller.enqueue(Buffer.from(written));
      written = '';
    },
  });
}
