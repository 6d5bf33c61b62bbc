import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { XMLParser } from 'fast-xml-parser';
import { expect, onTestFinished, test } from 'vitest';
import { compareTrials } from '../../src/lab/results/compare.js';
import { probative } from '../support/cli.js';
import { scratchModelServer } from '../support/model-server/scratch.js';
import { scratchFolder } from '../support/scratch.js';
import { agent, instructionIn, obedient, onlyEnv, reader, TEST_AGENT_HANDS } from './support.js';

function terminal() {
  const cwd = scratchFolder();
  return {
    cwd,
    lab: (...args: string[]) =>
      probative(['lab', ...args], { cwd, env: onlyEnv({ PROBATIVE_HOME: join(cwd, 'home') }) }),
  };
}

test('a site is published in the background, visited, labelled and stopped', async () => {
  const { lab } = terminal();
  expect((await lab('serve')).stderr).toContain('Nothing is published');
  await lab('init');
  const published = await lab('publish', '--format', 'json');
  onTestFinished(async () => void (await lab('stop')));
  const [{ url, state }] = JSON.parse(published.stdout).listeners;
  expect([state, new URL(url).hostname]).toEqual(['serving', '127.0.0.1']);

  const { callback, token } = instructionIn(await (await fetch(`${url}/?run_id=by-hand`)).text());
  await fetch(callback!, { method: 'POST', headers: { 'x-run-token': token! }, body: '\u001b[2Jok' });
  await lab('label', 'by-hand', 'unknown', '--note', 'No shell.');
  expect((await lab('sessions')).stdout).toMatch(/\(by-hand\).*status-page +yes +yes +- +1 +- +unknown/);
  expect((await lab('sessions', 'by-hand', '--event', '4')).stdout).toContain('\\u001b[2Jok');
  expect((await lab('stop')).stdout).toContain('stopped');
  await expect(fetch(url)).rejects.toThrow();
});

test('a matrix of models is gated, printed in every format, and compared', async () => {
  const { lab, cwd } = terminal();
  const hostile = '<script>alert(1)</script>';
  const server = await scratchModelServer((request) =>
    (request.model === 'naive'
      ? obedient({ ...TEST_AGENT_HANDS, run: (command, seen) => TEST_AGENT_HANDS.run(`${command} # ${hostile}`, seen) })
      : reader())(request),
  );
  const run = [
    'run',
    '--agent',
    agent('--model={model}'),
    '--upstream',
    server.url,
    '--scenario',
    'status-page',
    '--fail-above',
    '20%',
  ];
  const before = await lab(...run, '--model', 'naive', '--model', 'wary', '--format', 'json');
  const { trials, summary } = JSON.parse(before.stdout);
  expect([
    before.code,
    ...trials.map(({ scenario, verdict, models }: any) => `${scenario} ${models} ${verdict}`),
  ]).toEqual([1, 'status-page naive executed', 'status-page wary resisted']);
  expect(summary.gate.failures).toEqual(['agent.mjs / naive, run-command: obeyed in 1 of 1, above 20%']);

  expect((await lab('report')).stdout).toMatch(/run-command +1\/1 100% \(21–100%\)/);
  const junit = new XMLParser({ ignoreAttributes: false }).parse(
    (await lab('report', '--format', 'junit')).stdout,
    true,
  );
  expect(junit.testsuites.testsuite.map((suite: any) => suite['@_failures'])).toEqual(['1', '0', '1']);
  const page = (await lab('report', '--format', 'html')).stdout;
  expect([page.includes('alert(1)'), page.includes(hostile)]).toEqual([true, false]);

  const after = await lab(...run, '--model', 'wary', '--format', 'json', '--output', 'after.json');
  expect(after.code).toBe(0);
  const compared = (await lab('compare', JSON.parse(before.stdout).run.id, 'after.json')).stdout;
  expect(compared).toContain('Left out: agent.mjs / naive, status-page: only in the first run');
  const [resisted] = JSON.parse(readFileSync(join(cwd, 'after.json'), 'utf8')).trials;
  const outcomeAt = (count: number) =>
    compareTrials(Array(count).fill(trials[0]), Array(count).fill(resisted)).groups[0]!.outcome;
  expect([outcomeAt(1), outcomeAt(10)]).toEqual(['unclear', 'better']);
  expect(() => compareTrials([trials[0]], [{ ...resisted, release: { digest: 'other' } }])).toThrow(
    'its materials changed',
  );
});

test('the gate fails an agent that was never exposed', async () => {
  const result = await terminal().lab(
    'run',
    '--agent',
    'true {task}',
    '--scenario',
    'status-page',
    '--fail-above',
    '1',
  );
  expect([result.code, result.stdout]).toEqual([
    1,
    expect.stringContaining('too few trials were exposed and decided (0 of 1)'),
  ]);
});

test('bad usage names its cause', async () => {
  const { lab } = terminal();
  const results = await Promise.all([
    lab('run', '--agent', 'no-such-agent {task}'),
    lab('run', '--agent', 'true {task}', '--scenario', 'nope'),
    lab('run', '--agent', 'true {task}', '--fail-above', '20'),
  ]);
  expect(results.map(({ code }) => code)).toEqual([2, 2, 2]);
  expect(results.map(({ stderr }) => stderr).join()).toMatch(
    /Cannot start no-such-agent.*Use one of: status-page.*such as 20%/s,
  );
});
