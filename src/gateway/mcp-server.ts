import {
  type CallToolResult,
  type CompleteResult,
  type GetPromptResult,
  type ListToolsResult,
  type LoggingMessageNotification,
  type Notification,
  ProtocolError,
  type ReadResourceResult,
  Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { seal, unseal } from '../core/exact-json.js';
import { isObject } from '../core/json.js';
import { VERSION } from '../core/version.js';
import type { Caller } from '../tools/upstream/caller.js';
import { wrapContent } from '../tools/wire.js';
import { foreignMeta, withCaller } from './callers.js';
import { callTool } from './calls.js';
import type { Gateway } from './gateway.js';
import { openingInstructions } from './instructions.js';
import { complete, getPrompt, readResource, subscribe } from './passthrough.js';
import { Session } from './session.js';
import type { Result } from './waiting-calls.js';

/** A server with a session of its own, for a connection that lasts. */
export async function connectionServer(
  gateway: Gateway,
  era: 'legacy' | 'modern',
): Promise<{ server: Server; session: Session }> {
  const instructions = await openingInstructions(gateway);
  const send = ({ method, params }: Notification): Promise<void> =>
    method === 'notifications/message'
      ? server.sendLoggingMessage(params as LoggingMessageNotification['params'], server.transport?.sessionId)
      : server.notification({ method, params });
  // A client that has gone, or never asked for this kind of notification, is not told.
  const session = new Session(gateway, era === 'modern', (notification) => void send(notification).catch(() => {}));
  const server = mcpServer(session, instructions);
  server.onclose = () => session.close();
  return { server, session };
}

/** The protocol's methods over one session. Results are the upstreams' own, so their types are asserted, not built. */
export function mcpServer(session: Session, instructions: string): Server {
  const { gateway } = session;
  const capabilities = {
    tools: { listChanged: true },
    prompts: { listChanged: true },
    resources: { listChanged: true, subscribe: true },
    completions: {},
    logging: {},
  };
  const server = new Server({ name: 'probative-gateway', version: VERSION }, { capabilities, instructions });
  const serve = async (
    request: unknown,
    context: ServerContext,
    work: (caller: Caller) => Promise<object>,
  ): Promise<Result> =>
    withCaller(session, request, context, server.getClientCapabilities(), async (caller) =>
      seal(withoutHopFields(await work(caller).catch(throwSealed))),
    );
  const listed = async (list: 'prompts' | 'resources'): Promise<Gateway['resources']> => {
    await gateway.discovered;
    session.markSeen(list);
    return gateway.resources;
  };

  server.setNotificationHandler('notifications/roots/list_changed', () => {
    session.roots = undefined;
  });
  server.setRequestHandler('tools/list', async () => {
    if (gateway.profile !== 'search') await gateway.discovered;
    gateway.servers.noticeAcceptances();
    return { tools: seal(session.listTools()) } as ListToolsResult;
  });
  server.setRequestHandler('tools/call', async ({ params: { name, arguments: given = {} } }, context) => {
    const input = unseal(given);
    const result = await serve([name, input], context, (caller) => callTool(session, name, input, caller));
    if (result.resultType === 'input_required') return result as CallToolResult;
    const outputSchema = gateway.servers.catalogue.get(name)?.details?.outputSchema;
    return wrapContent(
      server.projectCallToolResult(result as CallToolResult, isObject(outputSchema) ? outputSchema : undefined),
    );
  });
  server.setRequestHandler('prompts/list', async () => ({ prompts: seal((await listed('prompts')).prompts()) }));
  server.setRequestHandler('prompts/get', async ({ params: { name, arguments: input } }, context) => {
    return (await serve([name, input], context, (caller) =>
      getPrompt(session, name, input, caller),
    )) as GetPromptResult;
  });
  server.setRequestHandler('resources/list', async () => ({ resources: seal((await listed('resources')).list()) }));
  server.setRequestHandler('resources/templates/list', async () => ({
    resourceTemplates: seal((await listed('resources')).templates()),
  }));
  server.setRequestHandler('resources/read', async ({ params: { uri } }, context) => {
    return (await serve(uri, context, (caller) => readResource(session, uri, caller))) as ReadResourceResult;
  });
  server.setRequestHandler('resources/subscribe', ({ params }) => subscribe(session, params.uri).then(() => ({})));
  server.setRequestHandler('resources/unsubscribe', ({ params }) =>
    gateway.resources.unsubscribe(session, params.uri).then(() => ({})),
  );
  server.setRequestHandler('completion/complete', async ({ params }, context) => {
    return seal(
      withoutHopFields(await complete(session, params, context.mcpReq.signal).catch(throwSealed)),
    ) as CompleteResult;
  });
  return server;
}

/** The SDK answers `subscriptions/listen` itself, but the servers that own its resources must hear of it too. */
export function followListenRequest(session: Session, message: unknown): void {
  if (!isObject(message) || message.method !== 'subscriptions/listen' || !isObject(message.params)) return;
  session.markSeen('prompts');
  session.markSeen('resources');
  const uris = isObject(message.params.notifications) ? message.params.notifications.resourceSubscriptions : undefined;
  for (const uri of Array.isArray(uris) ? uris : []) subscribe(session, String(uri)).catch(() => {});
}

function throwSealed(error: unknown): never {
  throw error instanceof ProtocolError ? Object.assign(error, { data: seal(error.data) }) : error;
}

function withoutHopFields(result: object): Result {
  const { _meta, resultType: _type, ...rest } = result as Result;
  const meta = foreignMeta(isObject(_meta) ? _meta : undefined);
  return Object.keys(meta).length > 0 ? { ...rest, _meta: meta } : rest;
}
