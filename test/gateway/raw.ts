// Both ends of the wire without an SDK, which would round the very numbers that are under test.
import { spawn } from 'node:child_process';
import { on } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { CLI } from '../support/cli.js';
import { answer } from './raw-server.mjs';
import { type Era, gatewayAt, listen, TOKEN } from './support.js';

export const RAW_STDIO = {
  command: process.execPath,
  args: [fileURLToPath(new URL('raw-server.mjs', import.meta.url))],
};

/** The raw server over HTTP, with sessions. `state.refuse` may answer a call in its place. */
export async function rawHttp(form: 'json' | 'events' = 'json') {
  const state = { session: 0, calls: 0, refuse: undefined as (() => Response) | undefined };
  const url = await listen(async (request) => {
    if (request.method !== 'POST') return new Response(null, { status: 405 });
    const line = await request.text();
    const { method } = JSON.parse(line);
    if (method === 'initialize') state.session++;
    else if (request.headers.get('mcp-session-id') !== `s${state.session}`) return new Response(null, { status: 404 });
    if (method === 'tools/call' && state.refuse) return state.refuse();
    if (method === 'tools/call') state.calls++;
    const reply = answer(line);
    const type = form === 'json' ? 'application/json' : 'text/event-stream';
    const headers = { 'content-type': type, 'mcp-session-id': `s${state.session}` };
    if (!reply) return new Response(null, { status: 202 });
    return new Response(form === 'json' ? reply : `event: message\ndata: ${reply}\n\n`, { headers });
  });
  return { state, entry: { url, legacy: true } };
}

const CLIENT = { name: 'raw', version: '1' };
const CAPABILITIES = { elicitation: {} };
const ENVELOPE = JSON.stringify({
  'io.modelcontextprotocol/protocolVersion': '2026-07-28',
  'io.modelcontextprotocol/clientInfo': CLIENT,
  'io.modelcontextprotocol/clientCapabilities': CAPABILITIES,
});
type Send = (line: string, headers?: object) => Promise<string>;

/** Calls a tool with arguments given as text, and returns the gateway's reply as text. */
export async function rawClient(home: string, transport: 'stdio' | 'http', era: Era) {
  const send = transport === 'stdio' ? overStdio(home) : await overHttp(home);
  let id = 0;
  if (era === 'legacy') {
    const params = { protocolVersion: '2025-11-25', capabilities: CAPABILITIES, clientInfo: CLIENT };
    await send(JSON.stringify({ jsonrpc: '2.0', id, method: 'initialize', params }));
  }
  return (name: string, input: string): Promise<string> => {
    const meta = `,"_meta":{"progressToken":"p"${era === 'modern' ? `,${ENVELOPE.slice(1)}` : '}'}`;
    const headers = { 'mcp-protocol-version': '2026-07-28', 'mcp-method': 'tools/call', 'mcp-name': name };
    const params = `{"name":"${name}","arguments":${input}${meta}}`;
    return send(
      `{"jsonrpc":"2.0","id":${++id},"method":"tools/call","params":${params}}`,
      era === 'modern' ? headers : {},
    );
  };
}

function overStdio(home: string): Send {
  const child = spawn(process.execPath, [CLI, 'gateway'], { env: { PROBATIVE_HOME: home } });
  onTestFinished(() => new Promise<void>((resolve) => child.on('close', () => resolve()).stdin.end()));
  const lines = on(createInterface({ input: child.stdout }), 'line');
  return async (line) => {
    child.stdin.write(`${line}\n`);
    return (await lines.next()).value[0];
  };
}

async function overHttp(home: string): Promise<Send> {
  const { url } = await gatewayAt(home);
  const usual: Record<string, string> = {
    authorization: `Bearer ${TOKEN}`,
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
  };
  return async (body, headers) => {
    const response = await fetch(url, { method: 'POST', headers: { ...usual, ...headers }, body });
    const session = response.headers.get('mcp-session-id');
    if (session) usual['mcp-session-id'] = session;
    const text = await response.text();
    return (
      text
        .split('\n')
        .findLast((line) => line.startsWith('data: {'))
        ?.slice('data: '.length) ?? text
    );
  };
}
