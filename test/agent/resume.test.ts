import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { callTool, inOrder, type Script } from '../support/model-server/index.mjs';
import { rig, spyTool } from './rig.js';

/** Decides from the request alone, as a model does, so that it does not matter where the run was cut. */
const script: Script = ({ turn }) =>
  [
    { toolCalls: [1, 2].map((n) => ({ name: 'read', arguments: { n } })) },
    '<tool_call>{"name": "write"</tool_call>',
    callTool('write', { n: 3 }),
    'Done.',
  ][turn]!;

test('a kill at any commit loses nothing, repeats no finished call and replays no side effect', async () => {
  const { run, server, store, events } = await rig(script);
  const { transaction } = store;
  let doubts = 0;
  let survived = false;
  let fatalCommit = 0;
  for (; !survived; fatalCommit++) {
    const read = spyTool('read', ({ n }) => `read ${n}`);
    const write = spyTool('write', undefined, false);
    const options = { tools: [read, write], allow: [{ tool: 'write' }] };
    // All that a killed process leaves is what it had committed, so failing one commit is the same as a kill there.
    let commits = -1;
    const firstRequest = server.requests.length;
    store.transaction = (work) => {
      if (commits++ === fatalCommit) throw new Error('killed');
      return transaction.call(store, work) as never;
    };
    survived = await run(options).then(Boolean, (error) =>
      error.message === 'killed' ? false : Promise.reject(error),
    );
    store.transaction = transaction;

    const runId = store.runs.list()[0]!.id;
    const finished = events(runId, 'result').map(({ input }) => input.n);
    const plans = events(runId, 'plan').length;
    const [readsBefore, requestsBefore] = [read.calls.length, server.requests.length];
    let result = await run({ ...options, resume: runId });
    if (result.question) {
      expect(result).toMatchObject({ stopReason: 'awaiting_user', question: { kind: 'doubt', tool: 'write' } });
      result = await run({ ...options, resume: runId, ask: () => false });
      expect(server.requests.at(-1)!.lastText).toContain('Its effects are unknown');
      doubts++;
    }
    expect(result).toMatchObject({ stopReason: 'answered', answer: 'Done.', steps: 4, toolCalls: 3 });
    if (result.usage.requests < server.requests.length - firstRequest) expect(result.usage.unrecorded).toBe(true);
    if (survived || events(runId, 'start')[1]?.from === 'execute') expect(result.usage.unrecorded).toBeUndefined();
    expect(write.calls).toEqual([{ n: 3 }]);
    expect(read.calls.slice(readsBefore).map(({ n }) => n)).toEqual([1, 2].filter((n) => !finished.includes(n)));
    expect(server.requests.length - requestsBefore).toBe(4 - plans);
  }
  expect([fatalCommit > 15, doubts]).toEqual([true, 1]);
});

test('a call in doubt runs again only when the user says so, and a live run cannot be taken', async () => {
  const { run, store } = await rig(inOrder(callTool('write'), 'Done.'));
  const interrupt = new AbortController();
  let taking: Promise<unknown> | undefined;
  const write = spyTool(
    'write',
    () => {
      if (interrupt.signal.aborted) return 'written';
      taking = run({ resume: store.runs.list()[0]!.id }).catch(({ code }) => code);
      interrupt.abort();
      return new Promise(() => {});
    },
    false,
  );
  const asked: string[] = [];
  const options = { tools: [write], ask: ({ kind }: { kind: string }) => asked.push(kind) > 0 };
  const first = await run({ ...options, signal: interrupt.signal });
  expect([first.stopReason, await taking]).toEqual(['interrupted', 'run_is_live']);
  expect(await run({ ...options, resume: first.runId })).toMatchObject({ answer: 'Done.', toolCalls: 1 });
  expect([asked, write.calls.length]).toEqual([['approval', 'doubt'], 2]);
});

test('a finished run goes on only under a new requirement', async () => {
  const { run, server } = await rig(inOrder('One.', 'Two.'));
  const { runId } = await run();
  expect(await run({ resume: runId })).toMatchObject({ answer: 'One.' });
  expect(await run({ resume: runId, task: 'And the next?' })).toMatchObject({ answer: 'Two.' });
  expect(server.requests).toHaveLength(2);
});

test('a process that is killed after every step gets there one step at a time', async () => {
  const { server, store, events } = await rig(script);
  const program = fileURLToPath(new URL('./one-step.mjs', import.meta.url));
  let lives = 0;
  do {
    const child = spawn(process.execPath, [program, store.home, server.url], { stdio: 'inherit' });
    expect((await once(child, 'exit'))[0]).not.toBe(0);
  } while (++lives < 20 && store.runs.list()[0]!.endedAt === undefined);
  const { id, stopReason } = store.runs.list()[0]!;
  expect([stopReason, events(id, 'step').length]).toEqual(['answered', lives]);
  expect([events(id, 'call').map(({ input }) => input.n), server.requests.length]).toEqual([[1, 2, 3], 4]);
});
