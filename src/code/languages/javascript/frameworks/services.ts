// Entry points that are not HTTP routes: GraphQL resolvers, sockets, RPC and the tools of a plain MCP server.

import type { Binding } from '../../../contract/language.js';
import type { Value } from '../../../flow/values/values.js';
import type { CallExpr } from '../../../ir/ir.js';
import { constantText, lastName } from '../../../ir/walk.js';
import type { EntryType } from '../../../project-map.js';
import type { Framework, Place, Wiring, WiringCall } from '../../../wiring/framework.js';
import { addTools, listedTools } from '../../../wiring/tool-branches.js';

const SOCKET_SERVER = /^(ws\.(WebSocket\.)?(WebSocketServer|Server)|socket\.io(\.Server)?(\.of|\.sockets)?)\.on$/;
const REGISTERING_NAMES = new Set(
  'tool registerTool addTool setRequestHandler schedule scheduleJob CronJob Worker consume createServer setGlobalPrefix enableVersioning readdirSync ApolloServer createYoga createSchema makeExecutableSchema graphqlHTTP addService WebSocketServer consumer'.split(
    ' ',
  ),
);
const HANDLER_OPTIONS = new Set(['eachMessage', 'handleMessage', 'onTick']);
const RESOLVER: Binding[] = ['declared', 'input'];

export function mayRegisterService({ callee, args }: CallExpr): boolean {
  const name = lastName(callee);
  const first = args[0]?.value;
  const namesHandler =
    first?.kind === 'map' && first.entries.some(({ key }) => HANDLER_OPTIONS.has(constantText(key) ?? ''));
  return REGISTERING_NAMES.has(name) || namesHandler || (name === 'on' && constantText(first) === 'connection');
}

export const services: Framework = {
  onCall(call, wiring) {
    const symbol = call.symbol ?? `….${call.name}`;
    if (SOCKET_SERVER.test(symbol) && /^connect(ion)?$/.test(wiring.text(call.args[0]) ?? ''))
      return acceptSockets(call, wiring);
    if (symbol === 'socket.Client.on') return onMessage(call, wiring);
    if (call.name === 'setRequestHandler') return onRequestHandler(call, wiring);
    if (call.name === 'addService' && symbol.includes('grpc')) {
      for (const [path, handler] of wiring.entries(call.args[1]))
        add(wiring, call, { type: 'rpc', framework: 'grpc', path }, handler, ['input']);
      return call.result;
    }
    return /apollo|graphql|mercurius/i.test(symbol) ? addResolvers(call, wiring) : undefined;
  },

  finish(wiring) {
    const calls = requestHandlers.get(wiring) ?? [];
    const isSame = (left: Value | undefined, right: Value | undefined): boolean => left?.shapes[0] === right?.shapes[0];
    const listedBy = ({ receiver }: WiringCall): string[] =>
      calls
        .filter((call) => isSame(call.receiver, receiver) && /ListTools|tools\/list/.test(requestOf(call, wiring)))
        .flatMap((call) => listedTools(call.args[1], wiring));
    for (const call of calls) {
      const [request, { file, at }] = [requestOf(call, wiring), call];
      const route = {
        framework: 'mcp',
        method: 'ANY',
        file,
        at,
        handler: call.args[1],
        bind: (): Binding[] => ['input'],
      };
      if (/CallTool|tools\/call/.test(request))
        addTools({ ...route, type: 'mcp_tool', path: 'tools/call' }, listedBy(call), wiring);
      else if (/ReadResource|resources\/read/.test(request))
        wiring.route({ ...route, type: 'rpc', path: 'resources/read' });
      else if (/GetPrompt|prompts\/get/.test(request)) wiring.route({ ...route, type: 'rpc', path: 'prompts/get' });
    }
  },
};

const requestHandlers = new WeakMap<Wiring, WiringCall[]>();

function onRequestHandler(call: WiringCall, wiring: Wiring): Value {
  requestHandlers.set(wiring, [...(requestHandlers.get(wiring) ?? []), call]);
  return call.result;
}

function requestOf({ args: [schema] }: WiringCall, wiring: Wiring): string {
  return wiring.symbolOf(schema) ?? wiring.text(schema) ?? '';
}

function add(
  wiring: Wiring,
  place: Place,
  entry: { type: EntryType; framework: string; path: string; method?: string },
  handler: Value | undefined,
  bindings: Binding[],
): void {
  if (wiring.functionOf(handler))
    wiring.route({ method: 'ANY', ...entry, file: place.file, at: place.at, handler, bind: () => bindings });
}

/** The connection's callback is run to find its listeners, and is an entry point itself for the handshake. */
function acceptSockets(call: WiringCall, wiring: Wiring): Value {
  const [, callback] = call.args;
  if (callback) wiring.invoke(callback, [wiring.create('socket.Client'), wiring.create('express.Request')]);
  add(wiring, call, { type: 'websocket', framework: 'websocket', path: 'connection' }, callback, [
    { type: 'socket.Client' },
    { type: 'express.Request' },
  ]);
  return call.result;
}

function onMessage(call: WiringCall, wiring: Wiring): Value {
  const path = wiring.text(call.args[0]) ?? '';
  if (!/^(disconnect(ing)?|close|error|ping|pong|open)$/.test(path)) {
    add(wiring, call, { type: 'websocket', framework: 'websocket', path }, call.args[1], ['input', 'input']);
  }
  return call.result;
}

function addResolvers(call: WiringCall, wiring: Wiring): Value | undefined {
  const [options] = call.args.slice(-1);
  const addField = (method: string, path: string, handler: Value | undefined, bindings: Binding[]): void => {
    const found = wiring.functionOf(handler);
    if (found)
      add(
        wiring,
        { file: found.file, at: found.ir.at },
        { type: 'graphql', framework: 'graphql', method, path },
        handler,
        bindings,
      );
  };
  const resolvers = wiring.member(options, 'resolvers');
  for (const [type, fields] of (wiring.items(resolvers) ?? [resolvers]).flatMap((map) => wiring.entries(map))) {
    const isRoot = /^(Query|Mutation|Subscription)$/.test(type);
    for (const [name, field] of wiring.entries(fields)) {
      const handler = wiring.member(field, 'resolve') ?? wiring.member(field, 'subscribe') ?? field;
      addField(isRoot ? type : 'ANY', isRoot ? name : `${type}.${name}`, handler, RESOLVER);
    }
  }
  for (const [name, field] of wiring.entries(wiring.member(options, 'rootValue')))
    addField('ANY', name, field, ['input']);
  if (call.name === 'GraphQLObjectType') {
    const given = wiring.member(options, 'fields');
    const fields = given && wiring.functionOf(given) ? wiring.invoke(given, []) : given;
    const method = /Query|Mutation/.exec(wiring.text(wiring.member(options, 'name')) ?? '')?.[0] ?? 'ANY';
    for (const [name, field] of wiring.entries(fields))
      addField(method, name, wiring.member(field, 'resolve'), RESOLVER);
  }
  return undefined;
}
