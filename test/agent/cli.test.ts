import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { viewAgentRun } from '../../src/app/agent/view.js';
import { TrafficReader } from '../../src/app/console/traffic.js';
import { describeSpend } from '../../src/core/usage.js';
import { CLI, probative } from '../support/cli.js';
import { callTool, inOrder, type Script } from '../support/model-server/index.mjs';
import { scratchModelServer } from '../support/model-server/scratch.js';
import { scratchFolder, scratchStore, writeFiles } from '../support/scratch.js';

const FILE_SERVER = createRequire(import.meta.url).resolve('@modelcontextprotocol/server-filesystem/dist/index.js');
const PATIENT = { timeout: 100_000, interval: 50 };

async function project(script: Script) {
  const server = await scratchModelServer(script);
  const cwd = scratchFolder({ 'src/app.py': 'PORT = 8080\n', 'private.txt': 'not for the agent' });
  const store = scratchStore();
  const env = { PROBATIVE_HOME: store.home, ANTHROPIC_API_KEY: 'a-key-for-the-script' };
  const cli = (...args: string[]) => probative(args, { cwd, env });
  const start = (...args: string[]) => {
    const child = spawn(process.execPath, [CLI, ...args], { cwd, env: { ...process.env, ...env }, stdio: 'ignore' });
    onTestFinished(() => void child.kill('SIGKILL'));
    return child;
  };
  return {
    server,
    cwd,
    store,
    cli,
    start,
    model: ['--model', 'anthropic/claude-sonnet-4-5', '--base-url', server.url],
  };
}

test('a run that is killed resumes from its id alone, within the same scope', async () => {
  const read = (path: string) => callTool('read_file', { path });
  const { server, store, cli, start, model } = await project(
    inOrder(read('src/app.py'), { fault: 'hang' }, read('private.txt'), 'Port 8080.\u001b[2J'),
  );
  const child = start('run', 'Which port?', '--path', 'src', ...model);
  await vi.waitFor(() => expect(server.requests).toHaveLength(2), PATIENT);
  const { id } = store.runs.list()[0]!;
  expect(viewAgentRun(store, id)).toMatchObject({ status: 'running', node: 'plan' });
  const traffic = new TrafficReader(store);
  const costs = () => [describeSpend(viewAgentRun(store, id).used.spend), traffic.report(id).totals.cost_text];
  expect(costs().join()).not.toContain('at least');
  child.kill('SIGKILL');
  await once(child, 'exit');
  expect(viewAgentRun(store, id).status).toBe('killed');
  for (const cost of costs()) expect(cost).toContain('at least $');

  const { code, stdout, stderr } = await cli('run', '--resume', id);
  expect([code, stdout]).toEqual([0, 'Port 8080.\\u001b[2J\n']);
  expect(stderr).toMatch(/answered: 3 steps, [\d,]+ tokens in, \d+ out, at least \$0\.0/);
  for (const cost of costs()) expect(cost).toContain('at least $');
  expect(server.requests[2]!.raw).toBe(server.requests[1]!.raw);
  expect(server.requests[3]!.toolResults.join()).toMatch(/PORT = 8080[\s\S]*outside this task's scope/);
  expect(store.runs.events(id, { type: 'call' })).toHaveLength(1);
});

test("a real MCP server's tool is found by search, and runs once another process approves it", async () => {
  const { server, cwd, store, cli, start, model } = await project(() => '');
  const path = join(cwd, 'out.txt');
  const write = callTool('call_tool', { name: 'files__write_file', arguments: { path, content: 'hello' } });
  server.script = inOrder(callTool('search_tools', { query: 'write a file' }), write, 'Written.');
  writeFiles(cwd, {
    'mcp.json': JSON.stringify({ mcpServers: { files: { command: process.execPath, args: [FILE_SERVER, cwd] } } }),
  });

  const exit = once(start('run', 'Write hello.', '--config', 'mcp.json', '--wait', ...model), 'exit');
  const { run, question } = await vi.waitFor(() => {
    const view = viewAgentRun(store, store.runs.list()[0]!.id);
    return view.question ? view : Promise.reject(new Error('no question yet'));
  }, PATIENT);
  expect(Buffer.byteLength(server.requests[0]!.raw)).toBeLessThanOrEqual(8000);
  expect(server.requests[1]!.lastText).toContain('files__write_file');
  expect(existsSync(path)).toBe(false);
  expect((await cli('run', '--resume', run.id, '--approve', String(question!.id))).stderr).toContain('Passed to');
  expect([(await exit)[0], readFileSync(path, 'utf8')]).toEqual([0, 'hello']);
});

test('a brake gives exit code 3, its reason and the way on', async () => {
  const { cli, model, server } = await project(() => callTool('list_files'));
  const { code, stdout, stderr } = await cli('run', 'List.', '--max-steps', '2', '--format', 'json', ...model);
  expect(code).toBe(3);
  expect(JSON.parse(stdout)).toMatchObject({
    answer: null,
    run: { stop_reason: 'budget_steps', usage: { input: server.billed.input } },
  });
  expect(stderr).toMatch(/--resume agent-\w+ --max-steps N/);
});

test.each([
  [['Task', '--model', 'openai/gpt-4o'], 'OPENAI_API_KEY'],
  [['Task', '--model', 'gpt-4o'], 'PROVIDER/NAME'],
  [['Task'], '--model'],
  [['--resume', 'agent-0'], 'no run agent-0'],
])('run %j is refused with its cause', async (args, cause) => {
  const { code, stderr } = await probative(['run', ...args], { env: { OPENAI_API_KEY: '' } });
  expect([code, stderr]).toEqual([2, expect.stringContaining(cause)]);
});

test('memory adds, lists and deletes', async () => {
  const { cli } = await project(() => '');
  await cli('memory', 'add', 'PORT = 80', '--ttl', '2h');
  const fact = JSON.parse(
    (await cli('memory', 'add', 'PORT = 8080', '--file', 'src/app.py', '--format', 'json')).stdout,
  );
  expect(fact).toMatchObject({ kind: 'fact', source: 'user', evidence: { quote: 'PORT = 8080' } });
  expect((await cli('memory')).stdout).toContain(`inference, superseded by ${fact.id}`);
  expect((await cli('memory', 'delete', fact.id, 'm-0')).code).toBe(2);
  expect((await cli('memory', 'delete', fact.id)).code).toBe(0);
  expect(JSON.parse((await cli('memory', 'list', '--format', 'json')).stdout).memories).toMatchObject([
    { status: 'active' },
  ]);
});
