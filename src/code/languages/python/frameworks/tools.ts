// The tools of MCP servers and agents, whose arguments are converted to the types that their hints name.
import type { Value } from '../../../flow/values/values.js';
import type { EntryType } from '../../../project-map.js';
import type { Framework, Route, Wiring, WiringCall } from '../../../wiring/framework.js';
import { addTools, listedTools } from '../../../wiring/tool-branches.js';
import { allInput, inputExcept, typeOf } from './bindings.js';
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
];

const listers = new WeakMap<Wiring, Value>();

export const tools: Framework = {
  onCall(call, wiring) {
    if (call.name === 'list_tools' && call.decorated) listers.set(wiring, call.decorated);
    const registration = REGISTRATIONS.find(({ symbol }) => symbol.test(symbolOf(call)));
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

/** `@mcp.tool()` on a parameter has no symbol. */
function symbolOf(call: WiringCall): string {
  if (call.symbol || !call.decorated) return call.symbol ?? '';
  if (call.name === 'tool') return 'mcp.FastMCP.tool';
  return call.name === 'call_tool' ? 'mcp.Server.call_tool' : '';
}
