import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { startProcess } from '../../src/core/process.js';
import { loadRecording } from '../../src/tap/record/load.js';
import { startTap } from '../../src/tap/tap.js';
import { INSTALLED_CLIENTS, realClient, shellCall } from '../support/clients/index.js';
import { startModelServer } from '../support/model-server/index.mjs';
import { scratchStore } from '../support/scratch.js';

test.each(INSTALLED_CLIENTS)('%s does a task with a tool, through the tap', async (name) => {
  const model = await startModelServer(
    (request) => (request.toolResults.length === 0 && shellCall(request, 'echo tap-$((6*7))')) || 'It printed tap-42.',
  );
  onTestFinished(() => model.close());
  const store = scratchStore();
  const { command, env, cwd } = realClient(name, `${model.url}/prefix`);
  const tap = await startTap({ home: store.home, title: name });
  const launch = tap.point(command('Run the check and tell me what it prints.'), { env, cwd });
  const child = await startProcess(launch.command, launch.args, {
    env: launch.env,
    cwd,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const [stdout, stderr] = await Promise.all([text(child.stdout!), text(child.stderr!), once(child, 'exit')]);
  expect(await tap.stop()).toEqual([]);

  expect(stdout, stderr).toContain('It printed tap-42.');
  const recording = loadRecording(store, tap.runId);
  expect(recording.gaps).toEqual([]);
  expect(recording.exchanges.filter(({ kind }) => kind === 'model')).toHaveLength(model.requests.length);
  expect(recording.conversations.filter(({ kind }) => kind === 'main')).toHaveLength(1);
  expect(recording.toolCalls.map(({ result }) => result?.text)).toEqual([expect.stringContaining('tap-42')]);
});
