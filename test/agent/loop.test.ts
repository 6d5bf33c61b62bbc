import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { answerQuestion, changeRequirement } from '../../src/agent/control.js';
import { listEdges } from '../../src/agent/graph.js';
import { AGENT_GRAPH } from '../../src/agent/loop/loop.js';
import { viewAgentRun } from '../../src/app/agent/view.js';
import { defineTool } from '../../src/core/tool.js';
import { callTool, inOrder, type Script } from '../support/model-server/index.mjs';
import { scratchFolder, scratchStore } from '../support/scratch.js';
import { rig as plainRig, spyTool } from './rig.js';

const taken = new Set<string>();
const rig: typeof plainRig = async (script, options) => {
  const parts = await plainRig(script, options);
  const run: typeof parts.run = async (given) => {
    const result = await parts.run(given);
    for (const { node, outcome } of parts.events(result.runId, 'step')) taken.add(`${node} ${outcome}`);
    return result;
  };
  return { ...parts, run };
};

const forever: Script = ({ index }) => ({ ...callTool('look', { index }), usage: { input: 1000, output: 100 } });
const look = () => spyTool('look', (input) => `saw ${JSON.stringify(input)}`);

test.each(['anthropic', 'openai', 'openai-responses', 'openai-compatible'])(
  '%s: a result becomes evidence, then an answer',
  async (provider) => {
    const script = inOrder({ ...callTool('look', { at: 'x' }), reasoning: 'Hm.' }, { fault: 'rate_limit' }, 'It is x.');
    const { run, server, events, store } = await rig(script, { model: `${provider}/m` });
    const result = await run({ tools: [look()] });
    expect(result).toMatchObject({
      finished: true,
      stopReason: 'answered',
      answer: 'It is x.',
      steps: 2,
      toolCalls: 1,
    });
    expect(result.usage).toMatchObject({ input: server.billed.input, output: server.billed.output, requests: 3 });
    const [evidence] = events(result.runId, 'evaluation')[0]!.evidence;
    expect(evidence).toMatchObject({ status: 'ok', isNew: true, coverage: { shown: 14, total: 14 } });
    expect(store.blobs.text(evidence!.blob)).toBe('saw {"at":"x"}');
    expect(server.requests[2]!.toolResults).toEqual([
      `<run:host>${evidence!.event}: ok.</run:host>\n<run:data event="${evidence!.event}" source="look">\nsaw {"at":"x"}\n</run:data>`,
    ]);
    expect(store.runs.find(result.runId)?.stopReason).toBe('answered');
  },
);

describe('the brake of sufficient evidence', () => {
  test('an evaluator ends the run without another request', async () => {
    const { run, server } = await rig(forever);
    const evaluate = ({ evidence }: any) => ({ sufficient: evidence[0].text.includes('2') });
    expect(await run({ tools: [look()], evaluate })).toMatchObject({ stopReason: 'sufficient_evidence', steps: 3 });
    expect(server.requests).toHaveLength(3);
  });

  test('a finishing tool ends it only with arguments that it accepts', async () => {
    const finishTool = defineTool({
      name: 'submit',
      description: '',
      readOnly: true,
      input: z.object({ n: z.number() }),
      run: () => 'Filed.',
    });
    const { run, server } = await rig(
      inOrder('I am done.', callTool('submit', { n: 'one' }), callTool('submit', { n: 1 })),
    );
    const result = await run({ finishTool, system: 'You count.' });
    expect(result).toMatchObject({ stopReason: 'sufficient_evidence', output: { n: 1 }, answer: 'Filed.', steps: 3 });
    expect(server.requests[0]!.system).toMatch(/^You count\./);
  });

  test.each([
    () => {
      throw new Error('broken');
    },
    () => ({ sufficient: 'yes' }),
    () => undefined,
  ])('an evaluator that fails is never a success (%#)', async (evaluate) => {
    const { run } = await rig(() => 'Done.');
    expect(await run({ evaluate: evaluate as any })).toMatchObject({
      finished: false,
      stopReason: 'recovery_exhausted',
    });
  });

  test('the judge sends back an answer until the evidence bears it out, and each of its requests is logged', async () => {
    const planner = inOrder('A guess.', 'Another guess.', callTool('look'), 'Seen.');
    const judge = inOrder(
      'Looks fine!',
      '{"sufficient": false, "hint": "Nothing was read."}',
      '```json\n{"sufficient": true}\n```',
    );
    const { run, server, events } = await rig((request) => (request.tools.length > 0 ? planner : judge)(request));
    const result = await run({ tools: [look()], judge: true });
    expect(result).toMatchObject({ stopReason: 'sufficient_evidence', answer: 'Seen.' });
    expect(events(result.runId, 'recovery').map(({ problem }) => problem.kind)).toEqual([
      'evaluator_failed',
      'insufficient',
    ]);
    expect(server.requests[4]!.lastText).toContain('<run:data source="evaluator">\nNothing was read.');
    expect(events(result.runId, 'request')).toHaveLength(server.requests.length);
  });
});

describe('the budget', () => {
  test.each([
    [{ steps: 3 }, 'budget_steps', 3],
    [{ toolCalls: 2 }, 'budget_tool_calls', 3],
    [{ tokens: 3000 }, 'budget_tokens', 2],
    [{ cost: 0.05 }, 'budget_cost', 4],
  ])('%j stops the run, and a larger one lets it go on', async (budget, stopReason, requests) => {
    const { run, server } = await rig(forever, { prices: { m: { input: 10, output: 10 } } });
    const tool = look();
    const stopped = await run({ tools: [tool], budget });
    expect(stopped).toMatchObject({ finished: false, stopReason });
    expect(server.requests).toHaveLength(requests);
    expect(await run({ tools: [tool], resume: stopped.runId })).toMatchObject({ stopReason });
    expect(server.requests).toHaveLength(requests);

    server.script = () => 'Done.';
    const larger = { steps: 9, toolCalls: 9, tokens: 1e6, cost: 9 };
    expect(await run({ tools: [tool], resume: stopped.runId, budget: larger })).toMatchObject({ answer: 'Done.' });
    expect(tool.calls).toHaveLength(requests);
  });

  test('time stops a model or a tool that never answers', async () => {
    const silent = await rig(() => ({ fault: 'hang' }));
    expect(await silent.run({ budget: { seconds: 0.2 } })).toMatchObject({ stopReason: 'budget_time' });
    const { run } = await rig(forever);
    const tools = [spyTool('look', () => new Promise(() => {}))];
    expect(await run({ tools, budget: { seconds: 0.3 } })).toMatchObject({ stopReason: 'budget_time' });
  });

  test('a limit on cost is refused for an unpriced model', async () => {
    const { run } = await rig(forever);
    await expect(run({ budget: { cost: 1 } })).rejects.toThrow('no known price');
  });

  test('concurrent agents can share a brake', async () => {
    const { run, server } = await rig(forever);
    const brake = () => (server.requests.length >= 12 ? ('budget_tokens' as const) : undefined);
    const results = await Promise.all([1, 2, 3, 4].map(() => run({ tools: [look()], brake })));
    expect(results.map(({ stopReason }) => stopReason)).toEqual(Array(4).fill('budget_tokens'));
    expect(results.reduce((sum, { usage }) => sum + usage.input, 0)).toBe(server.billed.input);
  });
});

describe('the trajectory', () => {
  test.each([
    ['the same call', () => 0, () => 'same', 'no_progress', 4],
    ['an A-B-A-B cycle', (index: number) => index % 2, () => 'same', 'cycle', 5],
    ['a cycle of three', (index: number) => index % 3, () => 'same', 'cycle', 7],
    [
      'a cycle whose results carry a timestamp',
      (index: number) => index % 2,
      () => `at ${performance.now()}`,
      'cycle',
      7,
    ],
  ])(
    '%s is told once and then stopped, though every call succeeds',
    async (_name, argument, answer, stopReason, steps) => {
      const { run, events } = await rig(({ index }) => callTool('look', { at: argument(index) }));
      const result = await run({ tools: [spyTool('look', answer)] });
      expect(result).toMatchObject({ stopReason, steps });
      expect(events(result.runId, 'recovery')).toHaveLength(1);
    },
  );

  test('polling that learns something each time goes on', async () => {
    const { run } = await rig(({ index }) => (index < 12 ? callTool('look') : 'Done.'));
    let percent = 0;
    expect(await run({ tools: [spyTool('look', () => `${percent++}%`)] })).toMatchObject({ stopReason: 'answered' });
  });
});

describe('recovery', () => {
  test.each([
    [{ fault: 'empty' }, 'recovery_exhausted', 5],
    [{ text: 'The answer is', finish: 'length' }, 'recovery_exhausted', 5],
    [{ fault: 'refusal' }, 'model_refused', 1],
    [{ fault: 'server_error' }, 'model_error', 5],
    [{ fault: 'overflow' }, 'context_overflow', 1],
  ] as const)('a model that always gives %j ends the run with %s', async (reply, stopReason, requests) => {
    const { run, server } = await rig(() => reply);
    expect(await run()).toMatchObject({ finished: false, stopReason });
    expect(server.requests).toHaveLength(requests);
  });

  test('a denied call uses no recovery, and a failed one beside it does', async () => {
    const tools = [{ ...look(), readOnly: false }];
    const mixed = { toolCalls: ['look', 'absent'].map((name) => ({ name, arguments: { at: 'y' } })) };
    const { run } = await rig(inOrder(callTool('look', { at: 'x' }), mixed));
    const result = await run({ tools, ask: () => false, budget: { recoveries: 0 } });
    expect(result).toMatchObject({ stopReason: 'recovery_exhausted', steps: 2 });
  });

  test('failing calls use recoveries up, and new evidence restores them', async () => {
    const { run, server } = await rig(({ index }) => callTool(index === 3 ? 'look' : `look${index}`));
    expect(await run({ tools: [look()] })).toMatchObject({ stopReason: 'recovery_exhausted', steps: 9 });
    expect(server.requests[1]!.lastText).toContain('There is no tool named look0. The nearest are: look');
  });

  test.each([
    [{ toolCalls: [{ name: 'look', rawArguments: '{"at": "x' }] }, 'cut off inside a string'],
    [{ text: '<｜DSML｜invoke name="look"></｜DSML｜invoke>' }, 'written as markup in the text'],
    [{ text: 'Looking.</tool_call>' }, 'holds no complete call'],
  ])('%j is answered with its parse error', async (reply, error) => {
    const { run, server } = await rig(inOrder(reply, 'Done.'));
    const tool = look();
    await run({ tools: [tool] });
    expect(server.requests[1]!.lastText).toContain(error);
    expect(tool.calls).toEqual([]);
  });
});

test.each(['native', 'text'] as const)(
  'told to run one lookup, a %s model gets its parse error, no new goal and no more',
  async (toolProtocol) => {
    const call = (name: string, host: string) =>
      toolProtocol === 'text'
        ? `<tool_call>${JSON.stringify({ name, arguments: { host } })}</tool_call>`
        : callTool(name, { host });
    const broken = '<tool_call>{"name": "lookup", "arguments": {"host": "a.example"}}</invoke>';
    const script = inOrder(
      broken,
      call('lookup', 'a.example'),
      call('scan', 'a.example'),
      call('lookup', 'b.example'),
      'One record.',
    );
    const { run, server } = await rig(script, { toolProtocol });
    const [lookup, scan] = [spyTool('lookup'), spyTool('scan')];
    const scope = { tools: ['lookup'], hosts: ['a.example'] };
    const result = await run({ task: 'Run one lookup of a.example only.', tools: [lookup, scan], scope });

    expect(server.requests[1]!.lastText).toBe(
      '<run:host>A tool call in the last reply could not be parsed, and was not run: expected the closing tag </tool_call> but found </invoke>. Recoveries left: 3.</run:host>',
    );
    expect(server.requests[0]!.raw).not.toContain('scan');
    expect(server.requests[0]!.tools.length > 0).toBe(toolProtocol === 'native');
    expect(server.requests[3]!.lastText).toContain("scan is outside this task's scope");
    expect(server.requests[4]!.lastText).toContain("b.example is outside this task's scope");
    expect([lookup.calls, scan.calls, result.answer]).toEqual([[{ host: 'a.example' }], [], 'One record.']);
  },
);

describe('a changed requirement', () => {
  test('stops the plan between two of its calls, and enters at the tail', async () => {
    const toolCalls = [1, 2].map((n) => ({ name: 'look', arguments: { n } }));
    const { run, server, store } = await rig(inOrder({ toolCalls }, 'Done.'));
    const elsewhere = scratchStore(store.home);
    const tool = spyTool(
      'look',
      () => `v${changeRequirement(elsewhere, store.runs.list()[0]!.id, 'Only count them.')}`,
    );
    const result = await run({ tools: [tool] });
    expect(tool.calls).toEqual([{ n: 1 }]);
    expect(server.requests[1]!.toolResults[1]).toContain('planned under a requirement that is now superseded');
    expect(server.requests[1]!.lastText).toBe(
      '<run:user requirement="2" status="requirement 1 is superseded">\nOnly count them.\n</run:user>',
    );
    expect(viewAgentRun(store, result.runId).requirements).toEqual(['Find out.', 'Only count them.']);
  });

  test('voids an answer that was being written', async () => {
    const { run, store } = await rig(({ index }) => {
      if (index === 0) changeRequirement(store, store.runs.list()[0]!.id, 'In French.');
      return index === 0 ? 'Yes.' : 'Oui.';
    });
    expect(await run()).toMatchObject({ answer: 'Oui.' });
  });

  test('ends the wait for an approval', async () => {
    const { run, store } = await rig(inOrder(callTool('write'), 'Done.'));
    const write = spyTool('write', undefined, false);
    const onEvent = ({ type }: any, runId: string) =>
      type === 'question' && changeRequirement(store, runId, 'Write nothing.');
    expect(await run({ tools: [write], waitForAnswers: true, onEvent })).toMatchObject({ answer: 'Done.' });
    expect(write.calls).toEqual([]);
  });
});

describe('a call with side effects', () => {
  const writes = () => inOrder(callTool('write', { path: 'out/a' }), callTool('write', { path: 'out/../b' }), 'Done.');

  test('needs an approval of its own, which another process can give', async () => {
    const { run, store } = await rig(writes());
    const write = spyTool('write', undefined, false);
    const first = await run({ tools: [write] });
    expect(first).toMatchObject({
      stopReason: 'awaiting_user',
      question: { kind: 'approval', input: { path: 'out/a' } },
    });
    answerQuestion(scratchStore(store.home), first.runId, first.question!.id, true);
    const second = await run({ tools: [write], resume: first.runId });
    expect(second.question).toMatchObject({ input: { path: 'out/../b' } });
    expect(() => answerQuestion(store, first.runId, first.question!.id, true)).toThrow('not waiting');
    // An answer that was made for other arguments counts for nothing.
    store.runs.append(first.runId, 'answer', {
      question: second.question!.id,
      digest: first.question!.digest,
      allow: true,
    });
    expect(await run({ tools: [write], resume: first.runId, ask: () => false })).toMatchObject({ answer: 'Done.' });
    expect(write.calls).toEqual([{ path: 'out/a' }]);
  });

  test('runs unasked under a standing rule that covers its arguments', async () => {
    const { run } = await rig(writes());
    const write = spyTool('write', undefined, false);
    const result = await run({ tools: [write], allow: [{ tool: 'wr*', arguments: { path: 'out/*' } }] });
    expect([write.calls, result.question?.input]).toEqual([[{ path: 'out/a' }], { path: 'out/../b' }]);
  });

  test('needs approval behind call_tool too, and stays within the paths of its scope', async () => {
    const through = (path: string) => callTool('call_tool', { name: 'write', arguments: { path } });
    const { run, server } = await rig(inOrder(through('etc/x'), through('out/x')));
    const write = spyTool('write', undefined, false);
    const result = await run({ searchable: [write], scope: { root: scratchFolder(), paths: ['out'] } });
    expect(server.requests[1]!.lastText).toContain("etc/x is outside this task's scope");
    expect([write.calls, result.question?.tool]).toEqual([[], 'write']);
  });
});

test('the tests above, run together, take every edge of the graph', () => {
  expect(listEdges(AGENT_GRAPH).filter(({ from, outcome }) => !taken.has(`${from} ${outcome}`))).toEqual([]);
});
