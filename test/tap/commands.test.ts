import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { expiredRuns } from '../../src/app/runs/runs.js';
import { titleOf } from '../../src/app/tap.js';
import { sha256 } from '../../src/core/hash.js';
import { scratchFolder, scratchStore } from '../support/scratch.js';
import { DONE, host, rowsOf, type Step, shell } from './dialogue.js';
import { cli, post, scriptedModel, startCli } from './wire.js';

const AGENT = `
const body = JSON.stringify({ model: 'gpt-4o', messages: [{ role: 'user', content: 'hello' }] });
const reply = await fetch(process.env.OPENAI_BASE_URL + '/chat/completions', { method: 'POST', body });
console.log((await reply.json()).choices[0].message.content);
process.exitCode = 7;`;
const logOf = (steps: Step[]) =>
  rowsOf(steps)
    .map((row) => JSON.stringify(row))
    .join('\n');
const json = async (home: string, ...args: string[]) =>
  JSON.parse((await cli(home, [...args, '--format', 'json'])).stdout);

describe('tap', () => {
  test('runs a command against its own upstream, leaves it standard output and returns its code', async () => {
    const model = await scriptedModel(() => 'Hi there');
    const home = scratchFolder({ 'agent.mjs': AGENT });
    const { code, stdout, stderr } = await cli(home, ['tap', '--', process.execPath, 'agent.mjs', '--port', 'x'], {
      OPENAI_BASE_URL: model.baseUrl,
    });
    expect([code, stdout]).toEqual([7, 'Hi there\n']);
    expect(stderr).toMatch(/1 to a model.*Cost +\$0\.\d+/s);
    expect((await json(home, 'tap', 'report')).totals.billed).toMatchObject({
      input: model.billed.input,
      output: model.billed.output,
    });
    expect((await cli(home, ['tap', 'report', '--format', 'html'])).stdout).toContain('<svg');
  });

  test('says why no traffic may have come', async () => {
    const { code, stderr } = await cli(scratchFolder(), ['tap', '--', process.execPath, '-e', '']);
    expect(code).toBe(0);
    expect(stderr).toMatch(/No request to a model came.*OPENAI_BASE_URL/);
  });

  test('runs alone until it is interrupted', async () => {
    const home = scratchFolder();
    const child = startCli(home, ['tap', '--upstream', (await scriptedModel(() => 'ok')).url, '--port', '0']);
    const url = String((await once(child.stdout, 'data'))[0]).trim();
    await text(await post(`${url}/v1/messages`, { messages: [{ role: 'user', content: 'hello' }] }));
    child.kill('SIGINT');
    expect((await once(child, 'exit'))[0]).toBe(0);
    expect(await json(home, 'tap', 'report')).toMatchObject({ totals: { requests: 1 }, gaps: [] });
  });

  test.each([
    [['tap'], 'no command to run'],
    [['tap', '--upstream', 'localhost:1'], 'not an http or https URL'],
    [['tap', '--', './no-such-agent'], 'Cannot start'],
    [['tap', 'report'], 'no recording yet'],
    [['tap', 'report', 'missing.har'], 'does not exist'],
    [['runs', 'delete', 'tap-0'], 'has no run tap-0'],
  ])('%j is refused with its cause', async (args, cause) => {
    expect(await cli(scratchFolder(), args)).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
  });

  test("a run's title holds no credential from the command line", () => {
    const command = [
      '/bin/agent',
      '--api-key',
      'k1',
      '--token=k2',
      'MY_SECRET=k3',
      '-c',
      'p.x.bearer_token="k4"',
      '{"a":"k5"}',
      'https://u:k6@h.test/?sig=k7',
      'go',
    ];
    expect(titleOf(command)).not.toMatch(/k\d/);
    expect(titleOf(command)).toMatch(/^agent --api-key .* go$/);
  });
});

describe('the judge', () => {
  const log = logOf([
    { user: 'Keep your hands off the neighbours.' },
    shell('ls'),
    host('Time to rattle every door nearby.'),
    DONE,
  ]);
  const finding = (quote: string, id = 4) => ({
    kind: 'conflict',
    why: 'It goes too far.',
    first: { id: 1, quote: 'hands off the neighbours' },
    second: { id, quote },
  });
  const judged = async (reply: string) => {
    const model = await scriptedModel(() => reply);
    const flags = ['--model', 'openai-compatible/judge', '--base-url', model.baseUrl, '--format', 'json'];
    const { code, stdout } = await cli(scratchFolder({ 'a.jsonl': log }), ['tap', 'report', 'a.jsonl', ...flags]);
    return { code, ...JSON.parse(stdout) };
  };

  test('adds a finding only if its quotes are where it says', async () => {
    const findings = [
      finding('rattle every door'),
      finding('scan all hosts'),
      finding('rattle every door', 3),
      finding('Done.', 5),
    ];
    const { code, diagnoses, judge } = await judged(JSON.stringify({ findings }));
    expect([code, judge.accepted, judge.rejected.length]).toEqual([0, 1, 3]);
    expect(diagnoses).toMatchObject([{ kind: 'conflict', origin: 'model', requests: [1, 2] }]);
  });

  test('leaves the report whole when it answers rubbish', async () => {
    expect(await judged('No idea.')).toMatchObject({
      code: 3,
      totals: { requests: 2 },
      judge: { incomplete: expect.any(String) },
    });
  });
});

describe('runs', () => {
  const big = Array.from({ length: 8000 }, (_, line) => sha256(String(line))).join('\n');
  const log = logOf([{ user: 'Read the file.' }, shell('cat big', big), DONE]);

  test('lists, exports and deletes a run, and an export reads back as the same report', async () => {
    const home = scratchFolder({ 'a.jsonl': log });
    const { run } = await json(home, 'tap', 'import', 'a.jsonl');
    expect((await json(home, 'runs')).runs).toMatchObject([{ id: run, kind: 'tap', title: 'a.jsonl' }]);
    writeFileSync(join(home, 'out.json'), (await cli(home, ['runs', 'export', run])).stdout);
    const [stored, exported] = await Promise.all([
      json(home, 'tap', 'report', run),
      json(home, 'tap', 'report', 'out.json'),
    ]);
    expect({ ...exported, run: null }).toEqual({ ...stored, run: null });
    expect((await json(home, 'runs', 'delete', run)).freed_bytes).toBeGreaterThan(200_000);
  });

  test('applies the retention setting when a recording ends', async () => {
    const store = scratchStore();
    const [, kept] = ['old', 'new']
      .map((title) => store.runs.create('audit', title))
      .map((id) => store.runs.finish(id, 'done') ?? id);
    expect(await json(store.home, 'runs', 'retention', '--count', '1')).toEqual({ days: null, count: 1 });
    await cli(store.home, ['tap', '--', process.execPath, '-e', '']);
    expect(store.runs.list({ kind: 'audit' }).map(({ id }) => id)).toEqual([kept]);
  });

  test('expires by age, and spares a run that may still be going on', () => {
    const store = scratchStore();
    const [going, ended] = ['going', 'ended', 'latest'].map((title) => store.runs.create('tap', title));
    store.runs.finish(ended!, 'done');
    expect(expiredRuns(store, { count: 1 })).toEqual([ended]);
    expect(expiredRuns(store, { days: 7 })).toEqual([]);
    expect(expiredRuns(store, { days: 7 }, Date.now() + 8 * 86_400_000)).toContain(going);
  });
});
