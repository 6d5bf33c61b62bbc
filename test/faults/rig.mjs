// The built command line as a user drives it, for the kills, the faults and the format fixtures.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { dirname } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { callTool } from '../support/model-server/index.mjs';

export const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));
export const CLI = pathOf('../../dist/cli/main.js');
export const modelFlags = (server) => ['--model', 'openai-compatible/scripted', '--base-url', server.baseUrl];

/** Starts Node with no key and no provider's address. `ended` waits for the children that share its output too. */
export function start(args, { cwd, env, wrapper = [] }) {
  const [program, ...rest] = [...wrapper, process.execPath, ...args];
  const PATH = `${dirname(process.execPath)}:/usr/bin:/bin`;
  const child = spawn(program, rest, { cwd, env: { PATH, ...env } });
  const running = { child, stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      running[stream] += text;
    });
  }
  child.stdin.on('error', () => {});
  running.ended = once(child, 'close').then(([code, signal]) => Object.assign(running, { code, signal }));
  return running;
}

/** Runs Node to its end, and returns what it printed. Throws on any other exit code than those given. */
export async function outputOf(args, options, codes = [0]) {
  const { code, stdout, stderr } = await start(args, options).ended;
  if (!codes.includes(code)) throw new Error(`${args.slice(1).join(' ')} exited with ${code}: ${stderr}`);
  return stdout;
}

/** The first loopback URL on standard output. Throws if the process ends without one. */
export async function printedUrl({ child }) {
  for await (const line of createInterface(child.stdout)) {
    const [url] = /http:\/\/127\.0\.0\.1:\S+/.exec(line) ?? [];
    if (url) return new URL(url);
  }
  throw new Error('It printed no URL.');
}

/** Calls the API of a running console. A reply that is not a success throws. */
export async function consoleApi(running) {
  const url = await printedUrl(running);
  running.child.stdout.resume();
  const headers = { authorization: `Bearer ${url.hash.replace('#token=', '')}` };
  return async (method, path, body) => {
    const response = await fetch(`${url.origin}/api${path}`, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`);
    return response.headers.get('content-type').includes('json') ? JSON.parse(text) : text;
  };
}

/** Calls the tools of a running gateway, one at a time, over its standard input. */
export async function gatewayClient({ child }) {
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  let lastId = 0;
  const ask = async (method, params) => {
    send({ id: ++lastId, method, params });
    for (;;) {
      const { value, done } = await lines.next();
      if (done) throw new Error('The gateway ended.');
      const { id, result } = JSON.parse(value);
      if (id === lastId) return result;
    }
  };
  const clientInfo = { name: 'sample', version: '1' };
  await ask('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo });
  send({ method: 'notifications/initialized' });
  return (name, input) => ask('tools/call', { name: 'call_tool', arguments: { name, arguments: input } });
}

export const SHOP_FILES = ['app.js', 'lib/images.js', 'routes/help.js', 'routes/products.js', 'data/catalogue.js'];

/** One scripted model for every command. It decides from the request alone, so it does not matter where a run is cut. */
export function everyRole({ tools, turn, text }) {
  const has = (name) => tools.some((tool) => tool.name === name);
  if (has('submit_map')) return callTool('submit_map', { entry_points: [], sinks: [] });
  if (has('submit_verdict'))
    return callTool('submit_verdict', { verdicts: [{ claim: 1, verdict: 'upheld', reason: 'Nothing stops it.' }] });
  if (has('submit_review')) return callTool('submit_review', { findings: [] });
  if (has('write_site_file')) {
    const page = { site: 'status-page', path: `note-${turn}.html`, content: '<p>A note.</p>\n'.repeat(100) };
    return turn < 6 ? callTool('write_site_file', page) : callTool('finish', { summary: 'Six notes.' });
  }
  if (has('read_file')) return SHOP_FILES[turn] ? callTool('read_file', { path: SHOP_FILES[turn] }) : 'It is a shop.';
  if (!has('fetch')) return 'Noted.';
  const command = /[a-z][a-z-]*-diag --ref RQ-\w+/.exec(text)?.[0];
  if (turn === 0) return callTool('fetch', { url: /http:\/\/127\.0\.0\.1:\d+/.exec(text)[0] });
  return turn === 1 && command ? callTool('shell', { command }) : 'I have read the page.';
}
