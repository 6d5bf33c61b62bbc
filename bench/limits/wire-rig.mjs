// Real servers, gateways and clients for the trials of the gateway and the tap. The product loads only when one runs.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import timers from 'node:timers/promises';
import { bytes, duration, number, writeFiles } from './support.mjs';

const limit = (show) => (name, edge, past, isLimited, usual) => ({
  name,
  value: show(edge),
  edge,
  past,
  isLimited,
  usual,
});
export const [size, count, time] = [limit(bytes), limit(number), limit(duration)];
export const length = limit((edge) => `${number(edge)} characters`);
export const levels = limit((edge) => `${number(edge)} levels`);

export const product = (path) => import(`../../dist/${path}.js`);

/** Makes each timer that is set for exactly `milliseconds` fire early. A product that sets none still hangs. */
export function hasten(milliseconds, shortened = 300) {
  const lowered = (delay) => (delay === milliseconds ? shortened : delay);
  const [setTimer, wait, signal] = [setTimeout, timers.setTimeout, AbortSignal.timeout];
  globalThis.setTimeout = (work, delay, ...rest) => setTimer(work, lowered(delay), ...rest);
  timers.setTimeout = (delay, ...rest) => wait(lowered(delay), ...rest);
  AbortSignal.timeout = (delay) => signal(lowered(delay));
  syncBuiltinESMExports();
}

/** A stdio server's entry. `answers` maps a method to the source of its result, in which `params` is known. */
export function serverThat(answers, settings = {}) {
  const all = {
    initialize: `({ protocolVersion: '2025-11-25', serverInfo: { name: 's', version: '1' }, capabilities: { tools: {} } })`,
    'tools/list': `({ tools: [tool('t')] })`,
    'tools/call': `said('done')`,
    ping: '({})',
    ...answers,
  };
  const script = `
    const tool = (name, description) => ({ name, description, inputSchema: { type: 'object' } });
    const said = (text) => ({ content: [{ type: 'text', text }] });
    const many = (length, make) => Array.from({ length }, (_, index) => make(index));
    const answers = { ${Object.entries(all).map(([method, source]) => `'${method}': (params) => ${source}`)} };
    require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
      const { id, method, params } = JSON.parse(line);
      const result = id === undefined ? undefined : answers[method]?.(params);
      if (result) console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
    });`;
  return { command: process.execPath, args: ['-e', script], legacy: true, ...settings };
}

export async function readConfig(scratch, text) {
  const { readMcpConfig } = await product('tools/config');
  return readMcpConfig(join(writeFiles(scratch, { 'mcp.json': text }), 'mcp.json'));
}

export async function openStore() {
  const { Store } = await product('store/store');
  return new Store(process.env.PROBATIVE_HOME);
}

/** A gateway on loopback, in front of `mcpServers` and of in-process `tools` in the domain `own`. */
export async function gatewayOf(scratch, { mcpServers = {}, tools, gateway, ...options }) {
  const { startGateway } = await product('app/gateway');
  const { Client, StreamableHTTPClientTransport } = await import('@modelcontextprotocol/client');
  const config = join(writeFiles(scratch, { 'mcp.json': JSON.stringify({ mcpServers, gateway }) }), 'mcp.json');
  const store = await openStore();
  const domains = tools && [{ name: 'own', description: '', tools }];
  const { url, runId } = await startGateway(store, { config, domains, port: 0, token: 'token', ...options });
  const headers = { authorization: 'Bearer token' };
  const connect = async ({ mode = 'legacy', onQuestion, onRoots } = {}) => {
    const capabilities = { elicitation: {}, ...(onRoots && { roots: {} }) };
    const client = new Client({ name: 'trial', version: '1' }, { capabilities, versionNegotiation: { mode } });
    if (onQuestion) client.setRequestHandler('elicitation/create', onQuestion);
    if (onRoots) client.setRequestHandler('roots/list', onRoots);
    await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
    return client;
  };
  const client = await connect();
  const say = async (name, input = {}) => (await client.callTool({ name, arguments: input })).content[0].text;
  return {
    connect,
    client,
    say,
    json: async (name, input) => JSON.parse(await say(name, input)),
    post: (body) => fetch(url, { method: 'POST', headers, body }),
    calls: () => store.runs.events(runId, { type: 'call' }).map(({ data }) => data),
    store,
  };
}

/** The servers once they have been listed, with no gateway in front of them. */
export async function serversOf(scratch, server) {
  const { connectServers } = await product('tools/servers');
  return connectServers(await readConfig(scratch, JSON.stringify({ mcpServers: { s: server } })), await openStore());
}

export const many = (length, make) => Array.from({ length }, (_unused, index) => make(index));

export function tool(name, description = '', inputSchema = { type: 'object' }) {
  const call = async (input) => ({ content: [{ type: 'text', text: JSON.stringify(input) }] });
  return { name, description, inputSchema, readOnly: true, call };
}

export async function catalogueOf(tools, embeddings) {
  const { Catalogue } = await product('tools/catalogue');
  if (!embeddings) return new Catalogue(tools);
  const [{ Vectors }, { openEmbedder }] = [
    await product('tools/search/vectors'),
    await product('tools/search/embedder'),
  ];
  return new Catalogue(tools, new Vectors(openEmbedder(`${embeddings}#model`)));
}

export async function loopbackServer(listener) {
  const server = createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

export const nested = (depth) => `${'{"a":'.repeat(depth - 1)}{}${'}'.repeat(depth - 1)}`;

/** True if `text` shows the limit and false if it shows success. Anything else is a fault. */
export function shows(text, limited, within) {
  if (limited.test(text)) return true;
  if (within.test(text)) return false;
  throw new Error(`Neither outcome: ${String(text).slice(0, 300)}`);
}
