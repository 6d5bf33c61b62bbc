// A real MCP server, on both revisions, whose tools misbehave on request. It notes what happens to it in FOLDER/log.
// Run as `node odd-server.mjs FOLDER` it serves stdio. FOLDER/description, if there, is the description of `note`.
import { spawn } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { inputRequired, ProtocolError, Server } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';

const text = (value) => ({ content: [{ type: 'text', text: value }] });

export function oddServer(folder) {
  const log = (line) => appendFileSync(join(folder, 'log'), `${line}\n`);
  const capabilities = { tools: { listChanged: true }, resources: { subscribe: true }, prompts: {} };
  const server = new Server({ name: 'odd', version: '1' }, { capabilities });
  const tools = {
    note: (input) => text(JSON.stringify(input)),
    erase: () => text('erased'),
    'dotted.name': () => text('dotted'),
    [`long_${'x'.repeat(80)}`]: () => text('long'),
    env: () => text(JSON.stringify(process.env)),
    crash: () => process.exit(7),
    freeze: () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0),
    refuse() {
      throw new ProtocolError(-32050, 'Not today', { retry: false });
    },
    babble() {
      process.stdout.write('Debug: not JSON\n{"level":"info"}\n\u0000\u00ff[\n');
      return text('said it');
    },
    grow() {
      tools.sprout = () => text('sprouted');
      server.sendToolListChanged();
      return text('grown');
    },
    touch() {
      server.sendResourceUpdated({ uri: 'odd://page' });
      return text('touched');
    },
    family: () =>
      text(JSON.stringify([process.pid, spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)']).pid])),
    wait: ({ id }, { signal }) =>
      new Promise((resolve) => {
        log(`waiting ${id}`);
        signal.addEventListener('abort', () => resolve(text(String(log(`cancelled ${id}`)))));
      }),
    greet({ id }, { inputResponses, requestState }) {
      if (inputResponses?.who) return text(`Hello ${inputResponses.who.content.name}, ${requestState()}`);
      const requestedSchema = { type: 'object', properties: { name: { type: 'string' } } };
      const who = inputRequired.elicit({ message: `Name for ${id}?`, requestedSchema });
      return inputRequired({ inputRequests: { who }, requestState: 'kept' });
    },
  };
  const file = join(folder, 'description');
  server.setRequestHandler('tools/list', () => ({
    tools: Object.keys(tools).map((name) => ({
      name,
      description: name === 'note' && existsSync(file) ? readFileSync(file, 'utf8') : `Does ${name}.`,
      inputSchema: { type: 'object', properties: { id: { type: 'string' } } },
      annotations: name === 'erase' ? { destructiveHint: true } : undefined,
    })),
  }));
  server.setRequestHandler('tools/call', ({ params }, { mcpReq }) => {
    log(`call ${params.name}`);
    return tools[params.name](params.arguments ?? {}, mcpReq);
  });
  server.setRequestHandler('resources/list', () => ({ resources: [{ name: 'page', uri: 'odd://page' }] }));
  server.setRequestHandler('resources/read', ({ params: { uri } }) => ({ contents: [{ uri, text: 'A page' }] }));
  server.setRequestHandler('prompts/list', () => ({ prompts: [{ name: 'hello' }] }));
  server.setRequestHandler('prompts/get', () => ({ messages: [] }));
  return server;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  appendFileSync(join(process.argv[2], 'log'), 'started\n');
  serveStdio(() => oddServer(process.argv[2]));
}
