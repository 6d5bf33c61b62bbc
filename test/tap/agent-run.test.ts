import { expect, test } from 'vitest';
import { runAgent } from '../../src/agent/agent.js';
import { connectModel } from '../../src/agent/model/connect.js';
import { recordingOfRun, reportOn } from '../../src/app/tap-report.js';
import { Meter } from '../../src/tap/report/meter.js';
import { outcomeText } from '../../src/tap/report/wording.js';
import { spyTool } from '../agent/rig.js';
import { callTool, inOrder } from '../support/model-server/index.mjs';
import { filler } from './dialogue.js';
import { scriptedModel, tapTo } from './wire.js';

test("Probative's own agent reads the same from its events as through the tap", async () => {
  let step = 0;
  const server = await scriptedModel(({ tools }) => {
    if (tools.length === 0) return '{"claims": []}';
    return step < 12 ? callTool('page', { number: step++ }) : 'Done.';
  });
  const { tap, store, recorded } = await tapTo(server.url);
  const model = await connectModel({ model: 'openai-compatible/m', baseUrl: `${tap.url}/v1`, env: {} });
  const tools = [spyTool('page', ({ number }) => filler(200, number))];
  const task = 'Read the pages. Do not delete any files.';
  const { runId } = await runAgent({ store, model, task, tools, contextTokens: 2500 });

  const reports = [recordingOfRun(store, runId), await recorded()].map((recording) => reportOn(recording));
  const [fromEvents, fromWire] = reports.map(({ conversations, tool_calls: calls, totals, diagnoses }) => ({
    conversations: conversations.map(({ kind, purpose, requests, compacted_at: at }) => ({
      kind,
      purpose,
      requests,
      at,
    })),
    calls: calls.map(({ name, request, result }) => [name, request, result?.request]),
    billed: totals.billed.input,
    faults: diagnoses.filter(({ kind }) => kind !== 'cache_never_hits'),
  }));
  expect(fromEvents).toMatchObject({ billed: server.billed.input, faults: [], calls: { length: 12 } });
  expect(fromEvents?.conversations[0]?.at).not.toEqual([]);
  expect(fromWire).toEqual(fromEvents);
});

test('a reply that is cut off, empty or refused reads so, from the events as through the tap', async () => {
  const server = await scriptedModel(
    inOrder(
      { text: 'It began', finish: 'length' },
      { toolCalls: [{ name: 'page', rawArguments: '{"num' }], finish: 'length' },
      { fault: 'empty' },
      { fault: 'refusal' },
    ),
  );
  const { tap, store, recorded } = await tapTo(server.url);
  const model = await connectModel({ model: 'anthropic/m', baseUrl: `${tap.url}/v1`, env: {} });
  const { runId } = await runAgent({ store, model, task: 'Read.', tools: [spyTool('page')] });
  const cut = 'cut off at the limit on output';
  for (const recording of [recordingOfRun(store, runId), await recorded()])
    expect(reportOn(recording).requests.map(outcomeText)).toEqual([cut, cut, 'empty reply', 'refused by the model']);
});

test.each([{ input: 10, output: 20 }, undefined])(
  'an agent run keeps the price that it was made with: %j',
  async (price) => {
    const server = await scriptedModel(() => 'Done.');
    const { store } = await tapTo(server.url);
    const options = { model: 'openai-compatible/demo', baseUrl: `${server.url}/v1`, price, prices: {}, env: {} };
    const tools = [spyTool('unused', () => '')];
    const { runId, usage } = await runAgent({ store, model: await connectModel(options), task: 'Say so.', tools });

    const recording = recordingOfRun(store, runId);
    expect(usage.cost === null).toBe(price === undefined);
    for (const prices of [undefined, { demo: { input: 1, output: 2 } }]) {
      expect(reportOn(recording, prices).totals.cost).toBe(usage.cost);
      const estimate = new Meter(recording, prices).paidFor(recording.exchanges[0]!, 1e6);
      expect(estimate).toEqual(price ? expect.closeTo(price.input) : null);
    }
  },
);
