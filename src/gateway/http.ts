import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import {
  createMcpHandler,
  hostHeaderValidationResponse,
  INVALID_REQUEST,
  isInitializeRequest,
  isLegacyRequest,
  localhostAllowedHostnames,
  localhostAllowedOrigins,
  type Notification,
  originValidationResponse,
  PARSE_ERROR,
  readRequestBody,
  type ServerNotifier,
  WebStandardStreamableHTTPServerTransport as SessionTransport,
} from '@modelcontextprotocol/server';
import { hasBearerToken, LOOPBACK, listenOn } from '../core/listening.js';
import { readMessage, unsealMessage } from '../tools/wire.js';
import type { Gateway } from './gateway.js';
import { openingInstructions } from './instructions.js';
import { MAX_REQUEST_BYTES, MAX_SESSIONS } from './limits.js';
import { connectionServer, followListenRequest, mcpServer } from './mcp-server.js';
import { Session } from './session.js';
import type { Endpoint } from './stdio.js';

const PATH = '/mcp';

/** Serves Streamable HTTP on loopback. Every request needs the token, a loopback Host, and no foreign Origin. */
export async function serveOverHttp(gateway: Gateway, port: number, token: string): Promise<Required<Endpoint>> {
  // Revision 2026-07-28 has no sessions, so its clients share one. Their tool list is fixed anyway.
  const shared = new Session(gateway, true, (notification) => publish(stateless.notify, notification), true);
  const stateless = createMcpHandler(async () => mcpServer(shared, await openingInstructions(gateway)), {
    legacy: 'reject',
    maxRequestBodySize: MAX_REQUEST_BYTES,
  });
  const sessions = new HttpSessions(gateway);

  const answer = async (request: Request): Promise<Response> => {
    const refusal = refuse(request, token);
    if (refusal) return refusal;
    let parsedBody: unknown;
    if (request.method === 'POST') {
      const body = await readRequestBody(request, MAX_REQUEST_BYTES);
      if (body.tooLarge) return failure(413, `A request may have ${MAX_REQUEST_BYTES} bytes at most.`);
      try {
        parsedBody = readMessage(body.text);
      } catch {
        return failure(400, 'The request is not JSON.', PARSE_ERROR);
      }
    }
    if (await isLegacyRequest(request, parsedBody)) return unsealed(await sessions.answer(request, parsedBody));
    followListenRequest(shared, parsedBody);
    return unsealed(await stateless.fetch(request, { parsedBody }));
  };

  const listener = createServer(getRequestListener(answer, { overrideGlobalObjects: false }));
  const taken = await listenOn(listener, port);
  const ended = new Promise<void>((resolve) => listener.once('close', resolve));
  return {
    url: `http://${LOOPBACK}:${taken}${PATH}`,
    ended,
    async close() {
      listener.close();
      await Promise.all([stateless.close(), sessions.close()]);
      shared.close();
      listener.closeAllConnections();
      await ended;
    },
  };
}

/** The sessions of clients on earlier revisions, least recently used first. */
class HttpSessions {
  private readonly transports = new Map<string, SessionTransport>();

  constructor(private readonly gateway: Gateway) {}

  async answer(request: Request, parsedBody: unknown): Promise<Response> {
    const id = request.headers.get('mcp-session-id');
    if (id === null)
      return isInitializeRequest(parsedBody) ? this.open(request, parsedBody) : failure(400, 'Send initialize first.');
    const transport = this.transports.get(id);
    if (!transport) return failure(404, 'This session has ended. Send initialize again.');
    this.transports.delete(id);
    this.transports.set(id, transport);
    return transport.handleRequest(request, { parsedBody });
  }

  async close(): Promise<void> {
    await Promise.all([...this.transports.values()].map((transport) => transport.close()));
  }

  private async open(request: Request, parsedBody: unknown): Promise<Response> {
    const id = randomUUID();
    const transport = new SessionTransport({ sessionIdGenerator: () => id });
    transport.onclose = () => this.transports.delete(id);
    this.transports.set(id, transport);
    await (await connectionServer(this.gateway, 'legacy')).server.connect(transport);
    const response = await transport.handleRequest(request, { parsedBody });
    const [idlest] = this.transports.size > MAX_SESSIONS ? this.transports.values() : [];
    await (response.ok ? idlest : transport)?.close();
    return response;
  }
}

async function unsealed(response: Response): Promise<Response> {
  if (!response.body) return response;
  if (!response.headers.get('content-type')?.startsWith('text/event-stream'))
    return new Response(unsealMessage(await response.text()), response);
  // The SDK writes each event as one chunk.
  const events = new TransformStream<Uint8Array, Uint8Array>({
    transform: (event, controller) => controller.enqueue(Buffer.from(unsealMessage(Buffer.from(event).toString()))),
  });
  return new Response(response.body.pipeThrough(events), response);
}

function refuse(request: Request, token: string): Response | undefined {
  const foreign =
    hostHeaderValidationResponse(request, localhostAllowedHostnames()) ??
    originValidationResponse(request, localhostAllowedOrigins());
  if (foreign) return foreign;
  if (!hasBearerToken(request.headers.get('authorization'), token)) {
    const response = failure(401, "Send the gateway's token as: Authorization: Bearer TOKEN");
    response.headers.set('www-authenticate', 'Bearer');
    return response;
  }
  return [PATH, '/'].includes(new URL(request.url).pathname) ? undefined : failure(404, `The gateway is at ${PATH}.`);
}

function failure(status: number, message: string, code: number = INVALID_REQUEST): Response {
  return Response.json({ jsonrpc: '2.0', id: null, error: { code, message } }, { status });
}

function publish(notifier: ServerNotifier, { method, params }: Notification): void {
  if (method === 'notifications/tools/list_changed') notifier.toolsChanged();
  else if (method === 'notifications/prompts/list_changed') notifier.promptsChanged();
  else if (method === 'notifications/resources/list_changed') notifier.resourcesChanged();
  else if (method === 'notifications/resources/updated') notifier.resourceUpdated(String(params?.uri));
}
