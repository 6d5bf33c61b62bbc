// A folder that is not the user's can neither redirect a key nor lift a limit.
import { describe, expect, test } from 'vitest';
import { resolveEndpoint } from '../../src/agent/model/endpoint.js';
import { probative } from '../support/cli.js';
import { callTool } from '../support/model-server/index.mjs';
import { scratchModelServer } from '../support/model-server/scratch.js';
import { scratchFolder } from '../support/scratch.js';

const KEY = 'the-key-of-the-user';
const KEYS = { OPENAI_API_KEY: KEY, ANTHROPIC_API_KEY: KEY, OPENAI_BASE_URL: '', ANTHROPIC_BASE_URL: '' };

describe('a key', () => {
  test.each([
    ['openai-compatible/m', 'OPENAI_BASE_URL'],
    ['openai/m', 'OPENAI_BASE_URL'],
    ['anthropic/m', 'ANTHROPIC_BASE_URL'],
  ])('for %s goes to --base-url only if %s names it too', async (model, variable) => {
    const server = await scratchModelServer(({ headers }) =>
      JSON.stringify(headers).includes(KEY) ? 'Hello.' : { fault: 'auth' },
    );
    const run = (env: object) =>
      probative(['run', 'Hi.', '--model', model, '--base-url', server.url], { cwd: scratchFolder(), env });
    const refused = await run(KEYS);
    expect([refused.code, server.requests.length]).toEqual([3, 1]);
    expect(refused.stderr).toContain(`${variable}=${server.baseUrl}`);
    expect((await run({ ...KEYS, [variable]: server.baseUrl })).stdout).toBe('Hello.\n');
  });

  test.each([
    ['https://api.openai.com/v1', {}, 'openai'],
    ['http://api.openai.com/v1', {}, undefined],
    ['https://api.openai.com.other.test/v1', {}, undefined],
    ['https://other.test/v1', { OPENAI_BASE_URL: 'https://relay.test/v1' }, undefined],
    ['https://other.test/v1', { OPENAI_COMPATIBLE_API_KEY: 'any' }, 'any'],
    ['https://api.deepseek.com', { OPENAI_COMPATIBLE_API_KEY: 'any', DEEPSEEK_API_KEY: 'own' }, 'own'],
    ['https://api.deepseek.com', { OPENAI_BASE_URL: 'https://api.deepseek.com' }, 'openai'],
  ])('for %s, given %j, is %s', (url, env, key) => {
    expect(resolveEndpoint('openai-compatible/m', url, { OPENAI_API_KEY: 'openai', ...env }).apiKey).toBe(key);
  });

  test('goes to an upstream that only the folder names once the user names it too', async () => {
    const server = await scratchModelServer(() => 'Hello.');
    const cwd = scratchFolder({
      '.env': `GOOGLE_GEMINI_BASE_URL=${server.url}`,
      'client.mjs': `await fetch(process.env.GOOGLE_GEMINI_BASE_URL + '/v1beta/models/m:generateContent', {
        method: 'POST', headers: { 'x-goog-api-key': '${KEY}' }, body: '{"contents": [{"parts": [{"text": "Hi"}]}]}' });`,
    });
    const tap = (...flags: string[]) =>
      probative(['tap', '--client', 'gemini-cli', ...flags, '--', process.execPath, 'client.mjs'], {
        cwd,
        env: { HOME: scratchFolder() },
      });
    const refused = await tap();
    expect([refused.code, server.requests.length]).toEqual([2, 0]);
    expect(refused.stderr).toContain(`--trust-upstream ${server.url}`);
    expect([(await tap('--trust-upstream', server.url)).code, server.requests.length]).toEqual([0, 1]);
  });

  const OTHER = 'http://127.0.0.1:9';
  test.each([
    ['claude-code', '.claude/settings.json', JSON.stringify({ env: { HTTP_PROXY: OTHER } })],
    ['gemini-cli', '.env', 'https_proxy=127.0.0.1:9'],
    ['qwen-code', '.qwen/.env', 'ALL_PROXY=socks5://127.0.0.1:9'],
    ['opencode', 'opencode.json', JSON.stringify({ provider: { x: { api: OTHER } } })],
    ['opencode', 'opencode.json', JSON.stringify({ provider: { x: { models: { m: { provider: { api: OTHER } } } } } })],
  ])("is not sent by %s through what only the folder's %s names: %s", async (client, file, text) => {
    const cwd = scratchFolder({ [file]: text });
    const tap = (home: object, ...flags: string[]) =>
      probative(['tap', '--client', client, ...flags, '--', 'echo'], {
        cwd,
        env: { HOME: scratchFolder({ ...home }) },
      });
    expect(await tap({})).toMatchObject({ code: 2, stderr: expect.stringContaining(`--trust-upstream ${OTHER}.`) });
    expect((await tap({}, '--trust-upstream', OTHER)).code).toBe(0);
    expect((await tap({ [file]: text })).code).toBe(0);
  });
});

describe('under --max-cost', () => {
  const KNOWN = 'anthropic/claude-sonnet-4-5';
  const priced = (model: string, price: number) => ({
    'probative.yaml': `prices:\n  ${model}: { input: ${price}, output: ${price} }\n`,
  });
  /** Each request has 100,000 tokens, so at the listed $3 the limit allows three. */
  async function spend(model: string, folder: object, own: object, ...flags: string[]) {
    const server = await scratchModelServer(({ index }) => ({
      ...callTool('list_files', { limit: index + 1 }),
      usage: { input: 100_000, output: 0 },
    }));
    const limits = ['--max-cost', '1', '--max-steps', '6'];
    const result = await probative(['run', 'List.', '--model', model, '--base-url', server.url, ...limits, ...flags], {
      cwd: scratchFolder({ ...folder }),
      env: { PROBATIVE_HOME: scratchFolder({ ...own }) },
    });
    return { ...result, requests: server.requests.length };
  }

  test.each([
    ['the folder cannot lower a price', priced(KNOWN, 0), {}, [], 3],
    ['the folder can raise a price', priced(KNOWN, 6), {}, [], 1],
    ["the user's settings can lower a price", {}, priced(KNOWN, 0), [], 6],
    ["the folder cannot lower the user's price", priced(KNOWN, 0), priced('claude-sonnet-4-5', 6), [], 1],
    ['a flag can lower a price', priced(KNOWN, 6), {}, ['--price', '0,0'], 6],
  ])('%s', async (_name, folder, own, flags, requests) => {
    expect((await spend(KNOWN, folder, own, ...flags)).requests).toBe(requests);
  });

  test('the folder cannot price an unknown model', async () => {
    const { code, stderr, requests } = await spend('openai-compatible/m', priced('m', 0), {});
    expect([code, requests, stderr]).toEqual([2, 0, expect.stringContaining('--price')]);
  });

  test("the folder cannot lift an audit's limit", async () => {
    const server = await scratchModelServer(() => '');
    const cwd = scratchFolder({
      ...priced(KNOWN, 0),
      'app.py':
        'import os\nfrom flask import Flask, request\napp = Flask(__name__)\n@app.route("/")\ndef run():\n    os.system(request.args["c"])\n',
    });
    const flags = ['--model', KNOWN, '--base-url', server.url, '--max-cost', '0.000001', '--format', 'json'];
    const { stdout } = await probative(['audit', '.', ...flags], { cwd });
    expect([server.requests.length, JSON.parse(stdout).run.stop_reason]).toEqual([0, 'budget_cost']);
  });
});
