import { expect, test } from 'vitest';
import { DONE, filler, recordingOfRows, reportOf, rowsOf, shell, tool } from '../../../test/tap/dialogue.js';
import { countTokens } from '../../core/tokens.js';
import { analyse, buildReport, describeRequest } from './build.js';
import { renderPage } from './page.js';
import { renderText } from './text.js';

const SKILLS = '<available_skills>\n<skill>greet</skill>\n</available_skills>';
const MEMORY = '--- Context from: NOTES.md ---\nUse tabs.\n--- End of Context from: NOTES.md ---';
const REMINDER = '<system-reminder>\nIt is Friday.\n</system-reminder>';
const STEPS = [
  { user: `${REMINDER}Say hello` },
  { call: 'Skill', input: { skill: 'greet' }, result: 'Be polite' },
  DONE,
];
const SETTING = { system: () => `Be good.\n${SKILLS}\n${MEMORY}`, tools: () => [tool('Skill')] };

test('a request is split into its parts, and new is told from resent', () => {
  const { requests, skill_loads: loads } = reportOf(STEPS, SETTING);
  const [first, second] = requests.map(({ estimated }) => estimated);
  expect(first?.parts).toEqual({
    system: countTokens('Be good.\n'),
    tools: countTokens(JSON.stringify(tool('Skill'))),
    skills: countTokens(SKILLS),
    memory: countTokens(MEMORY),
    host: countTokens(REMINDER),
    user: 2,
    history: 0,
    tool_results: 0,
  });
  expect(first?.resent).toBe(0);
  expect(second).toMatchObject({
    new: countTokens('Be polite'),
    parts: { user: 0, history: 2 + countTokens('{"skill":"greet"}') },
  });
  expect(loads).toMatchObject([{ name: 'greet', request: 1 }]);
});

test('a refusal is flagged in its row, and in the totals of even a brief report', () => {
  const recording = recordingOfRows(rowsOf(STEPS));
  expect(renderText(buildReport(analyse(recording)))).not.toMatch(/refused/i);
  Object.assign(recording.exchanges[1] ?? {}, { finishReason: 'content_filter' });
  const report = buildReport(analyse(recording));
  expect(renderText(report)).toContain('refused by a content filter');
  expect(renderText(report, true)).toMatch(/Refused +1 request: 2/);
  expect(renderPage(report)).toContain('<dt>Refused</dt>');
});

test("a request's blocks are shown against the one before", () => {
  const detail = describeRequest(analyse(recordingOfRows(rowsOf(STEPS, { system: (round) => `Round ${round}` }))), 2);
  expect(detail.input.filter((block) => block.new).map(({ text }) => text)).toEqual(['Round 2', 'Be polite']);
  expect(detail.input[0]?.part).toBe('system');
  expect(detail.removed.map(({ text }) => text)).toEqual(['Round 1']);
});

test('cache reads and both kinds of write have their own price', () => {
  const usage = () => ({
    input_tokens: 100,
    output_tokens: 10,
    cache_read_input_tokens: 10_000,
    cache_creation_input_tokens: 3000,
    cache_creation: { ephemeral_1h_input_tokens: 1000 },
  });
  const { totals } = reportOf([{ user: 'Hi' }, DONE], { usage });
  expect(totals.billed).toMatchObject({ input: 13_100, cache_read: 10_000, cache_write: 3000 });
  expect(totals.cost).toBeCloseTo((100 * 3 + 10_000 * 0.3 + 2000 * 3.75 + 1000 * 6 + 10 * 15) / 1e6, 8);
});

test('an unknown model is unpriced until the user gives its price, and missing usage is not free', () => {
  const usage = () => ({ prompt_tokens: 1000, completion_tokens: 0 });
  const recording = recordingOfRows(rowsOf([{ user: 'Hi' }, DONE], { usage, model: 'home-made' }));
  expect(renderText(buildReport(analyse(recording)))).toMatch(/Cost +unpriced \(home-made\)/);
  expect(buildReport(analyse(recording, { 'home-made': { input: 2, output: 2 } })).totals.cost).toBeCloseTo(0.002);
  expect(reportOf([{ user: 'Hi' }, DONE]).totals).toMatchObject({ cost: null, requests_without_usage: 1 });
});

test('a cost is a floor after a reply with no usage, and whole after a request that was turned away', () => {
  const recording = recordingOfRows(rowsOf(STEPS, { usage: () => ({ input_tokens: 1000, output_tokens: 10 }) }));
  const textAfter = (status: number): string => {
    Object.assign(recording.exchanges[0] ?? {}, { status, usage: undefined });
    return renderText(buildReport(analyse(recording)));
  };
  expect(textAfter(200)).toMatch(/Cost +at least \$/);
  expect(textAfter(429)).toMatch(/Cost +\$/);
});

test('a cost is a floor after a stream that gave usage and never reached its end', () => {
  const recording = recordingOfRows(rowsOf(STEPS, { usage: () => ({ input_tokens: 1000, output_tokens: 1 }) }));
  expect(renderText(buildReport(analyse(recording)))).not.toContain('at least');
  Object.assign(recording.exchanges[0] ?? {}, { protocol: 'anthropic', finishReason: undefined });
  expect(renderText(buildReport(analyse(recording)))).toMatch(/partial usage for 1 request.*Cost +at least \$/s);
});

test.each([
  ['unfinished', /Cost +at least \$/],
  ['backlog', /Cost +at least \$/],
  ['bad_line', /Cost +at least \$/],
  ['unread', /Cost +\$/],
] as const)('a cost is a floor where a gap may hold requests: %s', (reason, cost) => {
  const recording = recordingOfRows(rowsOf(STEPS, { usage: () => ({ input_tokens: 1000, output_tokens: 1 }) }));
  recording.gaps.push({ reason, detail: 'A gap.' });
  expect(renderText(buildReport(analyse(recording)))).toMatch(cost);
});

test('a sampled count stays near the full one', () => {
  const text = filler(400_000);
  const report = reportOf([{ user: text }, DONE]);
  expect(report.estimator.sampled).toBeLessThan(0.5);
  expect(Math.abs(report.totals.estimated.total / countTokens(text) - 1)).toBeLessThan(0.03);
});

test('foreign text stays text on the page and in the terminal', () => {
  const hostile = '"><script>alert(1)</script>\u001b[2J';
  const call = { call: hostile, input: { hostile }, result: hostile };
  const report = reportOf([{ user: hostile }, call, call, call, shell('ls'), DONE], {
    model: hostile,
    tools: () => [tool(hostile)],
    usage: () => ({ prompt_tokens: 9 }),
  });
  expect(renderPage(report)).not.toContain('<script');
  expect(renderPage(report)).toContain('&#60;script');
  expect(renderText(report)).not.toContain('\u001b');
});
