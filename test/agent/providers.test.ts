// Each provider's own rules, which the scripted server enforces, and the way out through a proxy.
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { type AddressInfo, connect, type Server } from 'node:net';
import { join } from 'node:path';
import { createServer as createTlsServer } from 'node:tls';
import { describe, expect, onTestFinished, test } from 'vitest';
import { FIRST_RETRY_DELAY_MS } from '../../src/agent/limits.js';
import { proxyFor } from '../../src/core/proxy.js';
import { probative } from '../support/cli.js';
import { callTool, inOrder, type Script, type ScriptedProvider } from '../support/model-server/index.mjs';
import { scratchModelServer } from '../support/model-server/scratch.js';
import { scratchFolder } from '../support/scratch.js';
import { KEY, rig, spyTool } from './rig.js';

async function provider(name: ScriptedProvider, script: Script, model = 'openai-compatible/m') {
  const made = await rig(script, { model });
  made.server.provider = name;
  return made;
}

const look = () => spyTool('look', ({ page }) => `Page ${page}. ${`Some words of page ${page}. `.repeat(40)}`);
const thinkingOfKey = () => inOrder({ ...callTool('look'), reasoning: `The key is ${KEY}.` }, 'Done.');

describe('Anthropic', () => {
  test('gets its thinking back until a compaction changes what came before it', async () => {
    const script: Script = ({ index }) =>
      index < 9 ? { ...callTool('look', { page: index }), reasoning: `Thought ${index}.` } : 'Done.';
    const { run, server, events } = await provider('anthropic', script, 'anthropic/m');
    const { answer, runId } = await run({ tools: [look()], contextTokens: 2500, summarise: false });
    expect([answer, server.refused]).toEqual(['Done.', []]);
    expect(events(runId, 'compaction').length).toBeGreaterThan(0);
    expect(server.requests[2]?.raw).toMatch(/Thought 0.*Thought 1/);
    expect(server.requests.slice(6).some(({ raw }) => raw.includes('"thinking"'))).toBe(true);
  });

  test('is refused by the server for a block that was changed', async () => {
    const { server } = await provider('anthropic', () => 'Done.');
    const content = [{ type: 'thinking', thinking: 'Changed.', signature: 'b2xk' }];
    const body = JSON.stringify({ messages: [{ role: 'assistant', content }] });
    expect((await fetch(`${server.baseUrl}/messages`, { method: 'POST', body })).status).toBe(400);
  });
});

test.each([
  ['anthropic', 'anthropic/m'],
  ['deepseek', 'openai-compatible/m'],
  ['deepseek', 'openai/m'],
] as const)('%s as %s gets reasoning that holds a secret back, masked', async (name, model) => {
  const { run, server } = await provider(name, thinkingOfKey(), model);
  expect((await run({ tools: [look()] })).answer).toBe('Done.');
  expect(server.requests[1]?.raw).toContain('The key is [masked].');
});

describe('DeepSeek', () => {
  test('gets the field back even with a call that had no reasoning', async () => {
    const { run } = await provider('deepseek', inOrder(callTool('look'), 'Done.'), 'openai-compatible/deepseek-chat');
    expect((await run({ tools: [look()] })).answer).toBe('Done.');
  });

  test('is asked again after a reply that it broke off', async () => {
    const { run } = await provider('deepseek', inOrder({ fault: 'cut', text: 'It is sa' }, 'It is not safe.'));
    expect((await run()).answer).toBe('It is not safe.');
  });
});

test("DashScope's throttle is waited out for over a minute, and OpenAI's empty account is not", async () => {
  const { run, server, events } = await provider('dashscope', () => ({ fault: 'rate_limit' }));
  const waits = events((await run()).runId, 'request').map(({ retryInMs = 0 }) => retryInMs * FIRST_RETRY_DELAY_MS);
  expect(waits.reduce((total, wait) => total + wait)).toBeGreaterThan(60_000);

  const error = { code: 'insufficient_quota', message: 'See https://platform.openai.com/docs/guides/error-codes.' };
  server.script = () => ({ fault: 'raw', status: 429, body: JSON.stringify({ error }) });
  expect((await run()).usage.requests).toBe(1);
});

test.each(['openai-compatible/m', 'openai/gemini'])(
  'Gemini as %s gets its signature back, and is understood',
  async (model) => {
    const refusal = { fault: 'server_error', status: 400, message: 'The region is not served.' } as const;
    const script = inOrder({ fault: 'rate_limit', retryAfter: 0.04 }, callTool('look'), refusal);
    const { run, server, events } = await provider('gemini', script, model);
    const { detail, runId } = await run({ tools: [look()] });
    expect(detail).toMatch(/answered 400: The region is not served\.$/);
    expect([server.refused, events(runId, 'request')[0]?.retryInMs]).toEqual([[], 40]);
  },
);

test('a prompt that Ollama cut stops the run with the fix, and one that fits does not', async () => {
  const { run } = await provider('ollama', () => 'Done.');
  const withLines = (lines: number) =>
    run({ attachments: [{ source: 'a', text: 'const total = a + b;\n'.repeat(lines) }] });
  expect((await withLines(600)).answer).toBe('Done.');
  expect(await withLines(900)).toMatchObject({
    stopReason: 'model_error',
    detail: expect.stringMatching(/cut the prompt: it read 4,096 of about .*OLLAMA_CONTEXT_LENGTH/),
  });
});

test('a call in which the reply was cut off does not end the run, although it parses', async () => {
  const finishTool = spyTool('finish');
  const { run } = await rig(inOrder({ ...callTool('finish'), finish: 'length' }, callTool('finish', { all: true })));
  await run({ finishTool });
  expect(finishTool.calls).toEqual([{ all: true }]);
});

describe('HTTPS_PROXY', () => {
  async function listening(server: Server): Promise<number> {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    return (server.address() as AddressInfo).port;
  }

  test.each([
    ['https://api.example.com', {}, true],
    ['http://api.example.com', {}, false],
    ['https://localhost:8443', {}, false],
    ['https://api.example.com', { NO_PROXY: 'other.test, .example.com' }, false],
    ['https://api.example.com', { NO_PROXY: 'api.example.com:443' }, false],
    ['https://api.example.com', { NO_PROXY: 'ample.com' }, true],
  ])('for %s with %j is used: %s', (url, env, isUsed) => {
    expect(proxyFor(new URL(url), { HTTPS_PROXY: 'proxy.test:3128', ...env }) !== undefined).toBe(isUsed);
  });

  test.skipIf(spawnSync('openssl', ['version']).error)('carries a model, an MCP server and a download', async () => {
    const folder = scratchFolder();
    const [key, cert] = [join(folder, 'key.pem'), join(folder, 'cert.pem')];
    const subject = ['-subj', '/CN=test', '-addext', 'subjectAltName=IP:127.0.0.1', '-keyout', key, '-out', cert];
    spawnSync('openssl', [
      'req',
      '-x509',
      '-newkey',
      'ec',
      '-pkeyopt',
      'ec_paramgen_curve:prime256v1',
      '-nodes',
      '-days',
      '1',
      ...subject,
    ]);
    const model = await scratchModelServer(() => 'Through the tunnel.');
    const splice = (one: NodeJS.ReadWriteStream, port: number): void => {
      const other = connect(port, '127.0.0.1').on('error', () => {});
      one
        .on('error', () => other.destroy())
        .pipe(other)
        .pipe(one);
    };
    const secure = { key: readFileSync(key), cert: readFileSync(cert) };
    const port = await listening(createTlsServer(secure, (socket) => splice(socket, model.port)));
    const asked: unknown[] = [];
    const proxy = createServer().on('connect', ({ url, headers }, socket) => {
      asked.push([url, headers['proxy-authorization']]);
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      splice(socket, port);
    });
    const address = `https://127.0.0.1:${port}`;
    const HTTPS_PROXY = `http://me:pw@127.0.0.1:${await listening(proxy)}`;
    const env = { HTTPS_PROXY, https_proxy: '', no_proxy: '', NODE_EXTRA_CA_CERTS: cert, HF_ENDPOINT: address };
    const cwd = scratchFolder({ 'servers.json': JSON.stringify({ mcpServers: { far: { url: `${address}/mcp` } } }) });
    const through = async (...args: string[]): Promise<string> => {
      const { stdout, stderr } = await probative(args, { env, cwd });
      expect(asked.splice(0)).toContainEqual([`127.0.0.1:${port}`, `Basic ${btoa('me:pw')}`]);
      return stdout + stderr;
    };
    const flags = ['--model', 'openai-compatible/m', '--base-url', address];
    expect(await through('run', 'Say it.', ...flags)).toContain('Through the tunnel.');
    expect(await through('gateway', 'inspect', '--config', 'servers.json')).toContain('No route for POST /mcp');
    expect(await through('gateway', 'install-search')).toContain('the hub answered 404');

    const socks = await probative(['run', 'Say it.', ...flags], { env: { ...env, HTTPS_PROXY: 'socks5://127.0.0.1' } });
    expect([socks.code, socks.stderr]).toEqual([2, expect.stringContaining('HTTPS_PROXY is not')]);
  });
});
