import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkNode } from '../src/app/doctor/installation.js';
import { realServer } from './gateway/support.js';
import { probative } from './support/cli.js';
import { callTool } from './support/model-server/index.mjs';
import { scratchModelServer } from './support/model-server/scratch.js';
import { scratchFolder, scratchStore } from './support/scratch.js';

async function doctor(args: string[] = [], { cwd = scratchFolder(), home = scratchFolder(), env = {} } = {}) {
  const { code, stdout } = await probative(['doctor', '--format', 'json', ...args], {
    cwd,
    env: { PROBATIVE_HOME: home, ...env },
  });
  const { checks } = JSON.parse(stdout);
  return { code, stdout, ...Object.fromEntries(checks.map((check: any) => [check.name, check])) };
}

const failure = (detail: RegExp, fix: RegExp) => ({
  status: 'failed',
  detail: expect.stringMatching(detail),
  fix: expect.stringMatching(fix),
});

test('a machine with nothing optional is healthy, and is told how to add each part', async () => {
  const report = await doctor([], { env: { PATH: scratchFolder() } });
  expect(report).toMatchObject({ code: 0, installation: { status: 'ok' }, store: { status: 'ok' } });
  for (const name of ['model', 'mcp config', 'git', 'semgrep', 'gitleaks', 'embeddings']) {
    expect(report[name], name).toMatchObject({ status: 'absent', fix: expect.stringMatching(/\w/) });
  }
});

test('Node.js is compared by number', () => {
  const statuses = ['18.20.0', '20.9.0', '20.19.0', '100.0.0'].map((version) => checkNode(version).status);
  expect(statuses).toEqual(['failed', 'failed', 'ok', 'ok']);
});

test('a damaged store and bad settings are each named, and the other checks go on', async () => {
  const home = scratchFolder({ 'store.db': 'Not a database. '.repeat(100) });
  const cwd = scratchFolder({ 'probative.yaml': 'audit:\n  fail_on: urgent\n' });
  expect(await doctor([], { home, cwd })).toMatchObject({
    code: 1,
    store: failure(/is damaged/, /aside/),
    settings: failure(/^probative\.yaml:2: audit\.fail_on/, /Correct/),
    'mcp config': { status: 'absent' },
    git: { status: 'ok' },
  });
  expect(readFileSync(join(home, 'store.db'), 'utf8')).toBe('Not a database. '.repeat(100));
});

test('a store that others can read, and a section that nothing reads, fail', async () => {
  const { home } = scratchStore();
  chmodSync(join(home, 'store.db'), 0o644);
  expect(await doctor([], { home, cwd: scratchFolder({ 'probative.yaml': 'exclude: [test/]\n' }) })).toMatchObject({
    store: failure(/Other users can open .*store\.db/, /chmod 600/),
    settings: failure(/Nothing reads exclude/, /audit/),
  });
});

test('each server is started, and one that is broken does not hide the others', async () => {
  const mcpServers = { memory: realServer('memory'), gone: { command: 'no-such-program' } };
  const gateway = { permissions: { memory__delet_entities: 'deny' } };
  const cwd = scratchFolder({ 'servers.json': JSON.stringify({ mcpServers, gateway }) });
  expect(await doctor(['--config', 'servers.json'], { cwd })).toMatchObject({
    code: 1,
    'mcp config': failure(/match no tool: .*delet_entities/, /spelling/),
    'server memory': { status: 'ok', detail: expect.stringMatching(/^\d+ tools$/) },
    'server gone': failure(/Cannot start no-such-program/, /disabled/),
  });
});

test('the model must call a tool, and its key is never printed', async () => {
  const key = 'a-key-with-no-known-shape';
  const server = await scratchModelServer(() => callTool('ready'));
  const ask = () =>
    doctor(['--model', 'openai-compatible/m', '--base-url', server.baseUrl], {
      env: { OPENAI_COMPATIBLE_API_KEY: key },
    });
  expect(await ask()).toMatchObject({ code: 0, model: { status: 'ok' } });

  server.script = () => 'I am ready.';
  expect((await ask()).model).toMatchObject(failure(/did not call/, /--tool-protocol text/));

  server.script = () => ({ fault: 'auth', message: `${key} is wrong` });
  const refused = await ask();
  expect(refused.model).toMatchObject(failure(/401.*OPENAI_COMPATIBLE_API_KEY/, /key/));
  expect(refused.stdout).not.toContain(key);
});

test('as text, a server’s name stays text and the fix follows its fault', async () => {
  const cwd = scratchFolder({
    'servers.json': JSON.stringify({ mcpServers: { 'a\u001b[2J': { command: 'no-such' } } }),
  });
  const { stdout } = await probative(['doctor', '--config', 'servers.json'], { cwd });
  expect(stdout).toMatch(/^FAILED +server a\\u001b\[2J +Cannot start.*\n +Correct its entry/m);
  expect(stdout).toMatch(/\n1 check failed\.\n$/);
});
