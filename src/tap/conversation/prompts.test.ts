// What the model read, where that is not what the request carried.
import { describe, expect, test } from 'vitest';
import { DONE, diagnosesOf, filler, recordingOfRows, reportOf } from '../../../test/tap/dialogue.js';
import { analyse, buildReport } from '../report/build.js';

const reportOfRows = (rows) => buildReport(analyse(recordingOfRows(rows)));

describe('a conversation that the provider keeps', () => {
  const row = (conversation, input, output) => ({
    request: { model: 'gpt-5', conversation, input },
    response: { status: 'completed', output },
  });
  const say = (text) => [{ type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] }];

  test('is one conversation, whose requests hold its history', () => {
    const { conversations, exchanges, toolCalls } = recordingOfRows([
      row('conv_a', 'List the files.', [{ type: 'function_call', call_id: 'c1', name: 'ls', arguments: '{}' }]),
      row('conv_b', 'List the files.', say('Which folder?')),
      row({ id: 'conv_a' }, [{ type: 'function_call_output', call_id: 'c1', output: 'a.txt' }], say('One file.')),
      row('conv_a', 'Thanks.', say('Welcome.')),
    ]);
    expect(conversations.map((each) => each.exchanges)).toEqual([[1, 3, 4], [2]]);
    expect(exchanges[3].input.map(({ text }) => text)).toEqual([
      'List the files.',
      '{}',
      'a.txt',
      'One file.',
      'Thanks.',
    ]);
    expect(toolCalls).toMatchObject([{ name: 'ls', result: { text: 'a.txt' } }]);
  });
});

describe('schemas in the system text', () => {
  const parameters = { type: 'object', properties: { path: { type: 'string' } } };
  const json = (name, indent?) => JSON.stringify({ name, description: `Does ${name}`, parameters }, null, indent);
  const toolsIn = (text) =>
    reportOf([{ user: 'Go.' }, DONE], { system: () => `You are an agent.\n${text}\nBe brief.` })
      .tools.map(({ name }) => name)
      .sort();

  test.each([
    `<tools>\n{"type": "function", "function": ${json('read')}}\n{"type": "function", "function": ${json('write')}}\n</tools>`,
    `Tools:\n\`\`\`json\n{"tools": [${json('read', 2)}, ${json('write', 2)}]}\n\`\`\``,
    '<tool name="read"><description>Reads</description></tool>\n<tool>\n<name>write</name><description>Writes</description></tool>',
    '## read\nDescription: Reads.\nParameters:\n- path\n\n## write\nDescription: Writes.\nParameters:\n- path\n\n# Rules',
    `- read: Reads a file\n  Parameters: ${JSON.stringify(parameters)}\n### write\nWrites.\nInput schema: ${JSON.stringify(parameters)}`,
    'namespace functions {\ntype read = (_: {\npath: string,\n}) => any;\ntype write = () => any;\n}',
  ])('are tools: %s', (text) => expect(toolsIn(text)).toEqual(['read', 'write']));

  test.each([
    'Call a tool so: <tool_call>{"name": "read", "arguments": {"path": "a"}}</tool_call>',
    `## Format\nAnswer with this shape: ${JSON.stringify(parameters)}`,
    '## Project\nDescription: A shop.\n{"name": "shop", "description": "A shop"}',
  ])('are not seen in %s', (text) => expect(toolsIn(text)).toEqual([]));

  test('count as tools in the parts and the diagnoses', () => {
    const large = JSON.stringify({ name: 'deploy', description: filler(800), parameters });
    const setting = { system: (round) => `Round ${round}.\n${json('read')}\n${large}` };
    const steps = [
      { user: 'Go.' },
      { reply: '<tool_call>{"name": "read", "arguments": {}}</tool_call>' },
      { user: 'Result: a' },
      DONE,
    ];
    const { parts } = reportOf(steps, setting).totals.estimated;
    expect(parts.tools).toBeGreaterThan(50 * parts.system);
    expect(diagnosesOf('unused_tools', steps, setting)[0].message).toMatch(/^1 of 2 tools .*deploy/);
  });
});

describe('Messages', () => {
  const tools = [
    { name: 'search', input_schema: {} },
    { name: 'weather', description: filler(800), input_schema: {}, defer_loading: true },
    { name: 'deploy', description: filler(800, 1), input_schema: {}, defer_loading: true },
  ];
  const row = (messages, content, usage = {}) => ({
    request: { model: 'claude-haiku-4-5', system: 'You are an agent.', tools, messages },
    response: [{ type: 'message_start', message: { content, usage } }],
  });
  const ask = { role: 'user', content: 'What is the weather?' };

  test('a deferred tool is in the prompt only once a search has found it', () => {
    const search = [{ type: 'tool_use', id: 't1', name: 'search', input: {} }];
    const found = {
      type: 'tool_result',
      tool_use_id: 't1',
      content: [{ type: 'tool_reference', tool_name: 'weather' }],
    };
    const { requests, diagnoses } = reportOfRows([
      row([ask], search),
      row(
        [ask, { role: 'assistant', content: search }, { role: 'user', content: [found] }],
        [{ type: 'tool_use', id: 't2', name: 'weather', input: {} }],
      ),
    ]);
    const [first, second] = requests.map(({ estimated }) => estimated.parts.tools);
    expect(first).toBeLessThan(50);
    expect(Math.round(second / 800)).toBe(1);
    expect(diagnoses).toEqual([]);
  });

  test("a compaction and an advisor are billed, the advisor at its own model's prices", () => {
    const used = (type, input_tokens, output_tokens, model?) => ({ type, input_tokens, output_tokens, model });
    const iterations = [
      used('compaction', 100_000, 2000),
      used('message', 1000, 100),
      used('advisor_message', 10_000, 1000, 'claude-opus-4-5'),
    ];
    const { totals } = reportOfRows([
      row([ask], [{ type: 'text', text: 'Fine.' }], { input_tokens: 1000, output_tokens: 100, iterations }),
    ]);
    expect(totals.billed).toMatchObject({ input: 111_000, output: 3100 });
    expect(totals.cost).toBeCloseTo((101_000 * 1 + 2100 * 5 + 10_000 * 5 + 1000 * 25) / 1e6);
  });

  test('a compaction is billed in a logged reply that has no figures for the cache', () => {
    const iterations = [{ type: 'compaction', input_tokens: 5000, output_tokens: 500 }];
    const response = { type: 'message', content: 'Fine.', usage: { input_tokens: 100, output_tokens: 10, iterations } };
    const { totals } = reportOfRows([{ request: { messages: [ask] }, response }]);
    expect(totals.billed).toMatchObject({ input: 5100, output: 510 });
  });
});
