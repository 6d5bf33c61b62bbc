import { expect, test } from 'vitest';
import { changeRequirement } from '../../src/agent/control.js';
import type { AgentEvent } from '../../src/agent/loop/events.js';
import { viewAgentRun } from '../../src/app/agent/view.js';
import { stepsOf } from '../../web/agents/steps.js';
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
