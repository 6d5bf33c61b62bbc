import { expect, test } from 'vitest';
import { answerQuestion, changeRequirement } from '../../src/agent/control.js';
import type { AgentEvent } from '../../src/agent/loop/events.js';
import { viewAgentRun } from '../../src/app/agent/view.js';
import type { Store } from '../../src/store/store.js';
import { endingsOf, stepsOf, stepWithResult } from '../../web/agents/steps.js';
import { rig, spyTool } from '../agent/rig.js';
import { callTool, inOrder } from '../support/model-server/index.mjs';

test('the table has as many steps as the run counts, after a failed request and a new requirement', async () => {
  const refusal = { fault: 'server_error', status: 400, message: 'No.' } as const;
  const { run, store } = await rig(inOrder(callTool('look'), refusal, 'Done.'));
  const tools = [spyTool('look')];
  const { runId } = await run({ tools });
  await run({ tools, task: undefined, resume: runId });
  const counts = () => [
    stepsOf(store.runs.events(runId) as AgentEvent[]).length,
    viewAgentRun(store, runId).used.steps,
  ];
  expect(counts()).toEqual([2, 2]);
  changeRequirement(store, runId, 'Count them.');
  expect(counts()).toEqual([2, 2]);
});

const stepsIn = (store: Store, runId: string) => stepsOf(store.runs.events(runId) as AgentEvent[]);
const outcomesOf = (store: Store, runId: string): string[][] =>
  stepsIn(store, runId).map((step) => endingsOf(step, viewAgentRun(store, runId)));

test('a step is not just "ok" while its write waits, runs or was cut off, and a write that began was not denied', async () => {
  const { run, store } = await rig(inOrder({ toolCalls: [{ name: 'look' }, { name: 'write' }] }, 'Done.'));
  const stopper = new AbortController();
  const seen: string[][] = [];
  const look = (): number => seen.push(outcomesOf(store, runId)[0]!);
  const hang = (): Promise<string> => {
    look();
    stopper.abort();
    return new Promise(() => {});
  };
  const tools = [spyTool('look'), spyTool('write', hang, false)];
  const { runId } = await run({ tools });
  const resume = (signal?: AbortSignal) => run({ tools, task: undefined, resume: runId, signal });
  const answer = (allow: boolean) => answerQuestion(store, runId, viewAgentRun(store, runId).question!.id, allow);
  look();
  for (const next of [() => answer(true), () => resume(stopper.signal), resume, () => answer(false), resume]) {
    await next();
    look();
  }
  expect(seen.map((words) => words.join(' '))).toEqual([
    'ok waiting',
    'ok not_run',
    'ok running',
    'ok may_have_run',
    'ok may_have_run waiting',
    'ok may_have_run',
    'ok may_have_run',
  ]);
});

test('an answer that was not accepted says why, a result leads to its step, and a limit names the flag that raises it', async () => {
  const { run, store } = await rig(inOrder(callTool('look'), 'Perhaps.'));
  const evaluate = () => ({ sufficient: false });
  const { runId } = await run({ tools: [spyTool('look')], evaluate, budget: { steps: 2 } });
  expect(outcomesOf(store, runId)).toEqual([['ok'], ['insufficient']]);
  const { seq } = store.runs.lastEvent(runId, 'result')!;
  expect(stepWithResult(stepsIn(store, runId), `e${seq}`)?.number).toBe(1);
  expect(viewAgentRun(store, runId).resumeWith).toBe(`probative run --resume ${runId} --max-steps N`);
});
