import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect } from 'vitest';
import { fuzz, mutatedData, mutatedText } from '../../test/support/fuzz.js';
import { writeFiles } from '../../test/support/scratch.js';
import { ProbativeError } from '../core/errors.js';
import { plainNumbers } from '../core/exact-json.js';
import { isInside } from '../core/files.js';
import { isObject, parseJson } from '../core/json.js';
import { type Tool, textResult } from '../core/tool.js';
import { NO_USAGE } from '../core/usage.js';
import { checkClaim } from './claims/check.js';
import { disagree } from './claims/disagree.js';
import { checkUncited } from './claims/uncited.js';
import { checkSummary } from './context/summary.js';
import { MAX_CALLS_PER_STEP } from './limits.js';
import { parseArguments } from './model/arguments.js';
import { costOf, loadPriceOverrides } from './model/prices.js';
import { findTextCalls } from './model/text-calls.js';
import { readCallsInText } from './model/text-protocol.js';
import { findSkills, readSkillBody } from './skills.js';
import { isAllowed, parseRule } from './tools/rules.js';
import { checkScope } from './tools/scope.js';

const root = realpathSync(mkdtempSync(join(tmpdir(), 'probative-fuzz-')));
afterAll(() => rmSync(root, { recursive: true }));
writeFiles(root, { 'src/a.ts': '' });

const LOOK: Tool = {
  name: 'look',
  description: 'Looks.',
  inputSchema: { properties: { path: { type: 'string' }, n: { type: 'integer' }, all: { type: 'array' } } },
  readOnly: false,
  call: async () => textResult(''),
};

const CALLS = [
  '<think>Hm.</think>Sure.\n<tool_call>\n{"name": "look", "arguments": {"path": "src/a.ts", "n": 5}}\n</tool_call>',
  '<tool_call>\n<function=look>\n<parameter=n>\n5\n</parameter>\n<parameter=all>[1]</parameter></function>\n</tool_call>',
  '<tool_call>look\n<arg_key>path</arg_key>\n<arg_value>x</arg_value>\n</tool_call>',
  'As in `<invoke>`: <function_calls><invoke name="look"><parameter name="n">5</parameter></invoke></function_calls>',
  '<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>look\n```json\n{"n": 5}\n```<｜tool▁call▁end｜>',
  '[TOOL_CALLS][{"name": "look", "arguments": "{\\"n\\": 5}"}, {"function": {"name": "look"}}]',
  '<|channel|>commentary to=functions.look <|constrain|>json<|message|>{"n": 5}<|call|>',
  '```json\n{"name": "look", "parameters": {"n": 5}}\n```',
];

fuzz('tool calls written as text', mutatedText(CALLS), (text) => {
  for (const { start, end, input, error } of findTextCalls(text, ['look'])) {
    expect(start < end && end <= text.length).toBe(true);
    expect(input === undefined).toBe(error !== undefined);
  }
  const reply = { text, reasoning: [], calls: [], parseErrors: [], cutOff: false };
  const { calls, parseErrors } = readCallsInText(reply, [LOOK], 'text');
  expect(calls.length).toBeLessThanOrEqual(parseErrors.length > 0 ? 0 : MAX_CALLS_PER_STEP);
  expect(readCallsInText(reply, [LOOK], 'native').calls).toEqual([]);
});

const ARGUMENTS = '{"path": "src/{a}[0].ts", "text": "a \\"quoted\\" \\\\ 证据", "all": [1, {"n": null}], "n": -1.5e3}';

fuzz("a tool call's arguments", mutatedText([ARGUMENTS]), (text) => {
  const { value, error } = parseArguments(text);
  const reference = parseJson(text.trim());
  if (isObject(reference) && !error?.includes('nested')) expect(plainNumbers(value)).toEqual(reference);
  else expect(value ?? {}).toEqual({});
});

fuzz(
  'paths and addresses in a call',
  fc.tuple(mutatedText(['src/new/../a.ts']), mutatedText(['https://a.example:8443/x?y=1#z'])),
  ([path, url]) => {
    const scope = { root, paths: ['src'], hosts: ['a.example'] };
    const place = { cwd: root, folders: [root] };
    if (!checkScope(scope, LOOK, { path }, place)) expect(isInside(join(root, 'src'), resolve(root, path))).toBe(true);
    const host = URL.canParse(url) ? new URL(url).hostname : '';
    if (host && !checkScope(scope, LOOK, { url }, place)) expect(host).toMatch(/^a\.example\.?$/i);
  },
);

fuzz('standing approvals', mutatedText(['look:path=out/*,n=5', 'lo*k']), (text) => {
  const rule = parseRule(text);
  if (rule.arguments?.path === 'out/*') expect(isAllowed(LOOK, { path: 'out/../x', n: 5 }, [rule])).toBe(false);
});

const SKILL =
  '---\nName: triage\ndescription: Use when: a finding needs a verdict, 判定\nallowed-tools: [grep]\n---\n# Triage\n\nRead the path first, and then the guards on it.\n---\n';

fuzz('skills', mutatedText([SKILL, '---\ndescription: >\n  Rotate\n  certificates\n...\nBody']), (text) => {
  writeFiles(root, { 'skill/SKILL.md': text });
  const [skill] = findSkills([join(root, 'skill')], (warning) => {
    throw new ProbativeError('bad_skill', warning, '');
  });
  expect(skill).toMatchObject({ name: expect.stringMatching(/\S/), description: expect.stringMatching(/^.+$/) });
  readSkillBody(skill!);
});

const PRICES = { prices: { m: { input: '$3', output: 15, cache_read: 0.3, cache_write: 3.75, cache_write_hour: 6 } } };
const PRICES_YAML =
  'prices:\n  # In US dollars, for a million tokens.\n  m: { input: 0.25, output: $1.50 }\n  openai/other-model:\n    input: 3\n    output: 15\n';

fuzz(
  'prices',
  fc.oneof(
    mutatedData([PRICES]).map((value) => JSON.stringify(value)),
    mutatedText([PRICES_YAML]),
  ),
  (text) => {
    writeFiles(root, { 'probative.yaml': text });
    const usage = { ...NO_USAGE, input: 900, output: 50, cacheRead: 300, cacheWrite: 200, cacheWriteHour: 100 };
    const cost = costOf({ name: 'm', provider: 'openai-compatible' }, usage, loadPriceOverrides(root));
    expect(cost ?? 0).toBeGreaterThanOrEqual(0);
  },
);

const SENTENCES = [
  'Tried curl/8.0.1, but it was not found in /usr/local/bin. 3 passed, 1 failed',
  "git 2.39 isn't installed on web-1; 0 findings in src/app/main.ts (1,200 bytes).",
  '系统中未安装 curl，共有三个测试失败。用户张伟拥有管理员权限',
];
const sentence = fc.oneof(fc.constantFrom(...SENTENCES), mutatedText(SENTENCES));

fuzz('claims', fc.tuple(sentence, sentence, fc.nat(30), fc.nat(60)), ([source, text, start, length]) => {
  const quote = source.slice(start, start + length);
  for (const claimed of [text, quote]) {
    const checked = checkClaim({ text: claimed, citations: [{ event: 'e1', quote }] }, () => ({ text: source }));
    if (checked.verdict === 'dropped') continue;
    // Whatever counts as fact, or stands beside an inference, is in the source letter for letter.
    expect(source).toContain(checked.verdict === 'fact' ? checked.text : checked.extracts[0]?.quote);
  }
  disagree(text, source);
});

fuzz(
  'claims that cite nothing',
  fc.tuple(sentence, sentence),
  ([source, summary]) => {
    for (const { nearest } of checkUncited(summary, [{ event: 'e1', text: source }])) {
      expect(source).toContain(nearest?.quote ?? '');
    }
  },
  { share: 0.5 },
);

const SUMMARY = { claims: [{ text: 'curl is missing', citations: [{ event: 1, quote: 'not found' }] }, '3 passed'] };
const summaries = fc.oneof(
  mutatedData([SUMMARY]).map((value) => JSON.stringify(value)),
  mutatedText([`Here it is {as asked}:\n\`\`\`json\n${JSON.stringify(SUMMARY)}\n\`\`\``]),
);

fuzz("a model's summary", summaries, (reply) => {
  const sourceOf = (event: string) => (event === '1' ? { text: SENTENCES[0] ?? '' } : undefined);
  for (const claim of checkSummary(reply, sourceOf)) {
    if (claim.verdict !== 'dropped') expect(claim.extracts).toMatchObject([{ event: '1' }]);
  }
});
