import { expect, test } from 'vitest';
import type { AgentEvent } from '../../src/agent/loop/events.js';
import { type AgentRunView, viewAgentRun } from '../../src/app/agent/view.js';
import { recordingOfRun } from '../../src/app/tap-report.js';
import { parseExactJson } from '../../src/core/exact-json.js';
import { describeSpend } from '../../src/core/usage.js';
import { agentRoutes } from '../../src/server/routes/agents.js';
import { analyse, buildReport } from '../../src/tap/report/build.js';
import { costText } from '../../src/tap/report/wording.js';
import { stepsOf, summaryOf } from '../../web/agents/steps.js';
import { shownArguments } from '../../web/ui/arguments.js';
import { rig, spyTool } from '../agent/rig.js';
import { callTool, inOrder } from '../support/model-server/index.mjs';

test.each([
  [{ fault: 'rate_limit', retryAfter: 0 }, /^\$/],
  [{ fault: 'raw', status: 200, headers: { 'content-type': 'text/event-stream' }, body: '' }, /^at least \$/],
  [{ fault: 'cut', text: 'It began' }, /^at least \$/],
] as const)('after %j, a run and its traffic give one cost', async (fault, wording) => {
  const { run, store } = await rig(inOrder(fault, 'Done.'), { price: { input: 3, output: 15 } });
  const { runId } = await run({});
  const { totals } = buildReport(analyse(recordingOfRun(store, runId)));
  const { spend } = viewAgentRun(store, runId).used;
  expect(totals).toMatchObject({ requests: 2, requests_unreported: spend.unreported });
  expect(costText(totals)).toMatch(wording);
  expect(describeSpend(spend)).toContain(`out, ${costText(totals)}`);
});

test('a call to approve and its plan are shown as they will be sent', async () => {
  const rawArguments = '{"version":1.10,"ids":[12345678901234567890],"text":"1.10","path":"a.txt ","name":"b"}';
  const { run, store } = await rig(inOrder({ toolCalls: [{ name: 'files__write', rawArguments }] }));
  const remote = { ...spyTool('files__write', undefined, false), domain: 'files' };
  const { runId } = await run({ tools: [remote] });
  const read = async (path: string) => parseExactJson(await (await agentRoutes(store).request(path)).text());
  const { question } = (await read(`/agents/${runId}`)) as AgentRunView;
  expect(shownArguments(question!.input).map(({ path, text }) => `${path}=${text}`)).toEqual([
    'version=1.10',
    'ids[0]=12345678901234567890',
    'text="1.10"',
    'path="a.txt "',
    'name=b',
  ]);
  const [step] = stepsOf((await read(`/agents/${runId}/events`)) as AgentEvent[]);
  expect(summaryOf(step!)).toBe(`files__write ${rawArguments}`);
});

test("a call that failed is an error in the run's traffic too, and a skill that it sought was not loaded", async () => {
  const load = (name: string) => callTool('use_skill', { name });
  const { run, store } = await rig(inOrder(load('absent'), load('tidy'), 'Done.'));
  const skill = spyTool('use_skill', ({ name }) => (name === 'tidy' ? 'Tidy up.' : Promise.reject(new Error('None.'))));
  const { runId } = await run({ tools: [skill] });
  const report = buildReport(analyse(recordingOfRun(store, runId)));
  expect(report.tool_calls.map(({ result }) => result?.is_error)).toEqual([true, false]);
  expect(report.skill_loads.map(({ name }) => name)).toEqual(['tidy']);
});
