import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { getRequestListener } from '@hono/node-server';
import { Client, type ElicitResult, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished } from 'vitest';
import { type ServeOptions, startGateway } from '../../src/app/gateway.js';
import { textOf } from '../../src/core/tool.js';
import { CLI } from '../support/cli.js';
import { scratchFolder, scratchStore, writeFiles } from '../support/scratch.js';

export const ERAS = ['legacy', 'modern'] as const;
export type Era = (typeof ERAS)[number];
export const TOKEN = 'test-token';

const pathOf = (relative: string): string => fileURLToPath(new URL(relative, import.meta.url));

export function realServer(name: 'everything' | 'filesystem' | 'memory', ...args: string[]) {
  const script = pathOf(`../../node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);
  return { command: process.execPath, args: [script, ...args] };
}

/** The entry of an odd server, its folder, and a reader of its log. */
export function odd(settings: object = {}) {
  const folder = scratchFolder();
  const log = (): string[] =>
    existsSync(join(folder, 'log')) ? readFileSync(join(folder, 'log'), 'utf8').trim().split('\n') : [];
  return { folder, log, entry: { command: process.execPath, args: [pathOf('odd-server.mjs'), folder], ...settings } };
}

export async function listen(answer: (request: Request) => Promise<Response>): Promise<string> {
  const server = createServer(getRequestListener(answer, { overrideGlobalObjects: false }));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** A store's folder with a config in it. */
export function homeWith(mcpServers: object, gateway: object = {}): string {
  const home = scratchFolder();
  writeFiles(home, { 'mcp.json': JSON.stringify({ mcpServers, gateway }) });
  return home;
}

/** A gateway in this process, on a loopback port. */
export async function gatewayAt(home: string, options: ServeOptions = {}) {
  const store = scratchStore(home);
  const warnings: string[] = [];
  const gateway = await startGateway(store, { port: 0, token: TOKEN, warn: (line) => warnings.push(line), ...options });
  let closing: Promise<void> | undefined;
  const close = (): Promise<void> => (closing ??= gateway.close());
  onTestFinished(close);
  const connect = (era: Era = 'legacy', answer?: Answer, roots?: Roots) => {
    const requestInit = { headers: { authorization: `Bearer ${TOKEN}` } };
    return connectClient(new StreamableHTTPClientTransport(new URL(gateway.url!), { requestInit }), era, answer, roots);
  };
  return { url: gateway.url!, runId: gateway.runId, store, warnings, close, connect };
}

/** The built command, on stdio. */
export async function gatewayCommand(home: string, era: Era, args: string[] = [], answer?: Answer) {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [CLI, 'gateway', ...args],
    env: { PROBATIVE_HOME: home },
  });
  return { ...(await connectClient(transport, era, answer)), pid: transport.pid! };
}

type Roots = () => { uri: string }[];
type Answer = (message: string) => ElicitResult | Promise<ElicitResult>;

async function connectClient(transport: Parameters<Client['connect']>[0], era: Era, answer?: Answer, roots?: Roots) {
  const client = new Client(
    { name: 'test', version: '1' },
    {
      capabilities: { ...(answer && { elicitation: {} }), ...(roots && { roots: { listChanged: true } }) },
      versionNegotiation: { mode: era === 'modern' ? 'auto' : 'legacy' },
    },
  );
  if (answer) client.setRequestHandler('elicitation/create', ({ params }) => answer(params.message));
  if (roots) client.setRequestHandler('roots/list', () => ({ roots: roots() }));
  const heard: string[] = [];
  client.fallbackNotificationHandler = async ({ method }) => void heard.push(method);
  await client.connect(transport);
  onTestFinished(() => client.close());
  expect(client.getProtocolEra()).toBe(era);

  const direct = (name: string, input: object = {}, options = {}): Promise<any> =>
    client.callTool({ name, arguments: { ...input } }, options);
  const call = (name: string, input: unknown = {}, options = {}) =>
    direct('call_tool', { name, arguments: input }, options);
  return {
    client,
    heard,
    direct,
    call,
    say: async (name: string, input: unknown = {}) => textOf(await call(name, input)),
    json: async (name: string, input: object = {}) => JSON.parse(textOf(await direct(name, input))),
    listed: async () => (await client.listTools(undefined, { cacheMode: 'bypass' })).tools.map(({ name }) => name),
  };
}

export function eventually<Value>(read: () => Value | Promise<Value>) {
  return expect.poll(read, { timeout: 60_000 });
}

/** A first start may outlast the time that a search waits for it, on a loaded machine. */
export async function allListed({ json }: { json(name: string): Promise<any> }): Promise<void> {
  await eventually(async () =>
    (await json('coverage_report')).domains.some((domain: any) => domain.state === 'starting' && domain.tools === 0),
  ).toBe(false);
}
