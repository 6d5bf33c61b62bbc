import { describe, expect, test } from 'vitest';
import {
  DONE,
  diagnosesOf,
  filler,
  host,
  reportOf,
  type Setting,
  type Step,
  shell,
  tool,
} from '../../../test/tap/dialogue.js';

const TASK: Step = { user: 'Tidy the project.' };
const WORK: Step[] = [TASK, shell('ls'), shell('pwd'), DONE];
const LONG = filler(2000);
const usage = (cached: number) => () => ({
  prompt_tokens: 3000,
  completion_tokens: 10,
  prompt_tokens_details: { cached_tokens: cached },
});

test('healthy work has no diagnosis', () => {
  expect(reportOf(WORK, { system: () => LONG, tools: () => [tool('bash')], usage: usage(2900) }).diagnoses).toEqual([]);
});

describe('the cache', () => {
  test('that is never read is priced as the difference between plain and cached input', () => {
    const [found] = diagnosesOf('cache_never_hits', WORK, { system: () => LONG, usage: usage(0) });
    expect(found).toMatchObject({ requests: [2, 3], tokens: 6000, confidence: 'high' });
    expect(found?.cost).toBeCloseTo((6000 * (3 - 0.3)) / 1e6);
  });

  test.each<[string, Setting]>([
    ['a time or counter', { system: (round) => `It is 10:0${round}. ${LONG}` }],
    ['the system text changed', { system: (round) => `${round > 1 ? 'Be brief' : 'Be kind'}. ${LONG}` }],
    [
      'another order',
      { system: () => LONG, tools: (round) => (round > 1 ? [tool('bash'), tool('b')] : [tool('b'), tool('bash')]) },
    ],
    [
      'list of tools changed',
      { system: () => LONG, tools: (round) => [tool('bash'), ...(round > 1 ? [tool('b')] : [])] },
    ],
  ])('break is explained by %s', (reason, setting) => {
    const [found] = diagnosesOf('cache_break', WORK, setting);
    expect(found?.message).toContain(reason);
    expect(found?.message).toMatch(/block \d of request 2/);
    expect(found?.tokens).toBeGreaterThan(1900);
  });

  test('is not broken if the provider billed it as read', () => {
    expect(diagnosesOf('cache_break', WORK, { system: (round) => `${round} ${LONG}`, usage: usage(2950) })).toEqual([]);
  });

  test('expires over a long pause', () => {
    const steps = [TASK, DONE, { user: 'Again.', afterSeconds: 3600 }, DONE];
    const [found] = diagnosesOf('cache_break', steps, {
      system: () => LONG,
      usage: (round) => usage(round === 1 ? 2000 : 0)(),
    });
    expect(found?.message).toContain('expired');
  });
});

describe('tools', () => {
  const served = Array.from({ length: 20 }, (_, index) => tool(`mcp__crm__t${index}`, filler(200, index * 31)));

  test('that are never called are counted on every turn, by server, with what the gateway would save', () => {
    const { diagnoses, servers } = reportOf(WORK, { tools: () => [tool('bash'), ...served] });
    expect(servers).toMatchObject([{ name: 'crm', tools: 20, calls: 0 }]);
    const found = diagnoses.find(({ kind }) => kind === 'unused_tools');
    expect(found?.tokens).toBe(3 * servers[0]!.tokens);
    expect(found?.fix).toMatch(/Put crm behind `probative gateway`, which would have saved about [\d,]+ tokens \(\$/);
  });

  test('that look alike are grouped, and others are not', () => {
    const tools = () => [
      tool('fetch_page', 'Fetch a web page by its URL and return the text of the page as markdown'),
      tool('get_page', 'Fetch a web page by its URL and return the text of the page as markdown'),
      tool('mcp__a__search', 'Search issues'),
      tool('mcp__b__search', 'Find documents'),
      tool('bash', 'Run a command and return the text that it prints'),
    ];
    expect(
      diagnosesOf('lookalike_tools', WORK, { tools })
        .map(({ evidence }) => evidence.map(({ label }) => label))
        .sort(),
    ).toEqual([
      ['fetch_page', 'get_page'],
      ['mcp__a__search', 'mcp__b__search'],
    ]);
  });

  test('that do not exist are named, by the list or by the answer', () => {
    expect(diagnosesOf('unknown_tool', WORK, { tools: () => [tool('sh')] })).toMatchObject([{ requests: [1, 2] }]);
    expect(diagnosesOf('unknown_tool', [TASK, shell('ls', 'Unknown tool: bash'), DONE])).toHaveLength(1);
    expect(diagnosesOf('unknown_tool', WORK)).toEqual([]);
  });

  test('loop only when the same call gives the same result', () => {
    const repeated = (...results: string[]) =>
      diagnosesOf('loop', [TASK, ...results.map((result) => shell('make', result)), DONE]);
    expect(repeated('failed', 'failed', 'failed')).toMatchObject([{ requests: [1, 2, 3] }]);
    expect(repeated('3 left', '2 left', '1 left')).toEqual([]);
    expect(repeated('failed', 'failed')).toEqual([]);
    const masked = Array(3).fill(shell('login --password=[masked]', 'denied'));
    expect(diagnosesOf('loop', [TASK, ...masked, DONE])).toEqual([]);
  });
});

describe('what is dragged along', () => {
  test('a huge result counts in each later request', () => {
    const [found] = diagnosesOf('huge_result', [TASK, shell('cat log', filler(8000)), shell('ls'), shell('pwd'), DONE]);
    expect(found).toMatchObject({ requests: [3, 4], tokens: 16_000 });
    expect(diagnosesOf('huge_result', [TASK, shell('cat log', filler(8000)), DONE])).toEqual([]);
  });

  test('a resumed history is told from the new words', () => {
    const history = Array.from({ length: 40 }, (_, index) => ({
      role: index % 2 ? 'assistant' : 'user',
      content: filler(400, index),
    }));
    const { diagnoses, requests } = reportOf([{ user: 'hello' }, DONE], { history });
    expect(diagnoses).toMatchObject([{ kind: 'resumed_history', tokens: 16_000, evidence: [{ quote: 'hello' }] }]);
    expect(requests[0]?.estimated.parts).toMatchObject({ history: 16_000, user: 1 });
  });

  test('reminders pile up', () => {
    const steps = [1, 2, 3, 4].flatMap((round) => [
      shell(`step ${round}`),
      host(`[Reminder] Round ${round} of 9. Keep your list of tasks up to date.`),
    ]);
    expect(diagnosesOf('stale_reminders', [TASK, ...steps, DONE])[0]).toMatchObject({
      message: expect.stringContaining('4 copies'),
      requests: [3, 4, 5],
    });
    expect(diagnosesOf('stale_reminders', [TASK, ...steps.slice(0, 4), DONE])).toEqual([]);
  });
});

test('a secret that was sent is reported, and is nowhere in the report', () => {
  const key = `AKIA${'Q7'.repeat(8)}`;
  const report = reportOf([TASK, shell('cat .env', `AWS_KEY=${key}\nDB_PASSWORD=hunter2hunter2`), DONE]);
  expect(report.diagnoses.map(({ kind, confidence }) => [kind, confidence])).toEqual([
    ['secret_sent', 'high'],
    ['secret_sent', 'medium'],
  ]);
  expect(JSON.stringify(report)).not.toMatch(new RegExp(`${key}|hunter2`));
});
