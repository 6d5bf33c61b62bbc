// Entry points that are one function, given to a library by a decorator or a call: tools, sockets, queues, jobs, commands.
import type { Value } from '../../../flow/values.js';
import type { EntryType } from '../../../project-map.js';
import type { Framework, Route, Wiring, WiringCall } from '../../../wiring/framework.js';
import { addTools, listedTools } from '../../../wiring/tool-branches.js';
import { allInput, inputExcept, noInput, typeOf } from './bindings.js';
import { argument, placeOf } from './calls.js';

interface Registration {
  symbol: RegExp;
  type: EntryType;
  framework: string;
  bind: Route['bind'];
  /** Where a call takes the function. Without it, only a decorator registers. */
  handler?: [position: number | undefined, ...keywords: string[]];
  /** Where it takes the entry point's name. By default that is the function's own. */
  name?: [position: number | undefined, ...keywords: string[]];
}

const INJECTED =
  /^(mcp|fastmcp|agents|pydantic_ai|lang(chain\w*|graph))\.(.*\.)?(\w*Context(Wrapper)?|RunnableConfig|ToolRuntime)$/;
const toolInput = inputExcept((parameter, handler) => INJECTED.test(typeOf(parameter, handler)));
const socketFirst: Route['bind'] = ({ ir }) =>
  ir.parameters.map((_, position) => (position === 0 ? { type: 'websocket.Peer' } : 'input'));

const REGISTRATIONS: Registration[] = [
  {
    symbol: /^(mcp|fastmcp)\.(.*\.)?(FastMCP|MCPServer)\.(tool|add_tool)$/,
    type: 'mcp_tool',
    framework: 'mcp',
    bind: toolInput,
    handler: [0, 'fn'],
    name: [0, 'name'],
  },
  {
    symbol: /^(mcp|fastmcp)\.(.*\.)?(FastMCP|MCPServer)\.(resource|prompt)$/,
    type: 'rpc',
    framework: 'mcp',
    bind: toolInput,
    name: [0, 'uri', 'name'],
  },
  { symbol: /^mcp\.(.*\.)?Server\.call_tool$/, type: 'mcp_tool', framework: 'mcp', bind: allInput },
  { symbol: /^mcp\.(.*\.)?Server\.(read_resource|get_prompt)$/, type: 'rpc', framework: 'mcp', bind: allInput },
  // A model chooses the arguments of an agent's tools.
  {
    symbol:
      /^(langchain\w*|crewai|smolagents)\.(\w+\.)?tool$|^agents\.function_tool$|^pydantic_ai\.Agent\.tool(_plain)?$/,
    type: 'rpc',
    framework: 'agent',
    bind: toolInput,
    name: [0],
  },

  {
    symbol: /^flask_socketio\.SocketIO\.(on|on_event|event)$/,
    type: 'websocket',
    framework: 'socket.io',
    bind: allInput,
    handler: [1],
    name: [0],
  },
  {
    symbol: /^socketio\.(Async)?Server\.(on|event)$/,
    type: 'websocket',
    framework: 'socket.io',
    bind: ({ ir }) => ir.parameters.map((_, position) => (position === 0 ? 'declared' : 'input')),
    handler: [1],
    name: [0],
  },
  {
    symbol: /^flask_sock(\.Sock|ets\.Sockets)\.route$/,
    type: 'websocket',
    framework: 'flask',
    bind: socketFirst,
    name: [0],
  },
  {
    symbol: /^websockets\.(.*\.)?serve$/,
    type: 'websocket',
    framework: 'websockets',
    bind: () => [{ type: 'websocket.Peer', input: true }],
    handler: [0, 'handler'],
  },

  // A task's arguments come from the project's own calls, which the analysis follows.
  {
    symbol: /^celery\.(Celery\.task|shared_task|task|current_app\.task)$/,
    type: 'queue',
    framework: 'celery',
    bind: noInput,
    name: [undefined, 'name'],
  },
  { symbol: /^dramatiq\.actor$/, type: 'queue', framework: 'dramatiq', bind: noInput },
  { symbol: /^(django_)?rq\.(decorators\.)?job$/, type: 'queue', framework: 'rq', bind: noInput },
  { symbol: /^huey\..*\.(db_)?task$/, type: 'queue', framework: 'huey', bind: noInput },
  {
    symbol: /^pika\..*\.basic_consume$/,
    type: 'queue',
    framework: 'pika',
    bind: () => ['declared', 'declared', 'input', 'input'],
    handler: [1, 'on_message_callback'],
    name: [0, 'queue'],
  },
  { symbol: /^aio_pika\..*\.consume$/, type: 'queue', framework: 'pika', bind: allInput, handler: [0, 'callback'] },
  {
    symbol: /^faststream\..*\.subscriber$|^faust\.App\.agent$/,
    type: 'queue',
    framework: 'kafka',
    bind: allInput,
    name: [0],
  },

  { symbol: /^(flask_)?apscheduler\..*\.(scheduled_job|task)$/, type: 'cron', framework: 'apscheduler', bind: noInput },
  {
    symbol: /^(flask_)?apscheduler\..*\.add_job$/,
    type: 'cron',
    framework: 'apscheduler',
    bind: noInput,
    handler: [0, 'func'],
  },
  { symbol: /^schedule\.(Job\.do|repeat)$/, type: 'cron', framework: 'schedule', bind: noInput, handler: [0] },
  { symbol: /^(celery|huey)\..*periodic_task$/, type: 'cron', framework: 'celery', bind: noInput },
  {
    symbol: /^fastapi_utils\.tasks\.repeat_every$|^aiocron\.crontab$/,
    type: 'cron',
    framework: 'asyncio',
    bind: noInput,
  },

  {
    symbol: /^click\.(.*\.)?command$|^flask\..*(cli|AppGroup)\.command$/,
    type: 'cli',
    framework: 'click',
    bind: noInput,
    name: [0, 'name'],
  },
  {
    symbol: /^typer\.(Typer\.command|run)$/,
    type: 'cli',
    framework: 'typer',
    bind: noInput,
    handler: [0],
    name: [0, 'name'],
  },
];

const listers = new WeakMap<Wiring, Value>();

export const callbacks: Framework = {
  onCall(call, wiring) {
    if (call.name === 'list_tools' && call.decorated) listers.set(wiring, call.decorated);
    const registration = REGISTRATIONS.find(({ symbol }) => symbol.test(symbolOf(call, wiring)));
    const handler = call.decorated ?? (registration?.handler && argument(call, ...registration.handler));
    const found = wiring.functionOf(handler);
    if (!registration || !found) return undefined;
    const { type, framework, bind, name } = registration;
    const path = wiring.text(name && argument(call, ...name)) ?? found.ir.name;
    const route = { ...placeOf(call), type, framework, method: 'ANY', path, handler, bind };
    if (call.name === 'call_tool') addTools(route, listedTools(listers.get(wiring), wiring), wiring);
    else wiring.route(route);
    return handler as Value;
  },
};

/** `@cli.command()` on a function that `@click.group()` has decorated, and `@mcp.tool()` on a parameter, have no symbol. */
function symbolOf(call: WiringCall, wiring: Wiring): string {
  if (call.symbol || !call.decorated) return call.symbol ?? '';
  if (call.name === 'command' && wiring.importsOf(call.file).includes('click')) return 'click.command';
  if (call.name === 'tool') return 'mcp.FastMCP.tool';
  if (call.name === 'call_tool') return 'mcp.Server.call_tool';
  return call.name === 'task' ? 'celery.task' : '';
}
