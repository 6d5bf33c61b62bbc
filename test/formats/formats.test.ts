// What released versions wrote must stay readable. When one of these fails, mend the product, never the fixture.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { STORE_FORMAT } from '../../src/store/migrations.js';
import { CLI, consoleApi, everyRole, outputOf, pathOf, start } from '../faults/rig.mjs';
import { odd } from '../gateway/support.js';
import { scratchModelServer } from '../support/model-server/scratch.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { contentsOf, copyFixture, FORMAT_FOLDERS } from './fixture.js';
import { uncovered, versionsIn } from './versions.mjs';

function opened(format: string) {
  const cwd = scratchFolder();
  const contents = copyFixture(format, cwd);
  const options = { cwd, env: { PROBATIVE_HOME: join(cwd, 'home') } };
  const text = (...args: string[]): Promise<string> => outputOf([CLI, ...args], options);
  const json = async (...args: string[]) => JSON.parse(await text(...args, '--format', 'json'));
  const file = (name: string) => JSON.parse(readFileSync(join(cwd, name), 'utf8'));
  const serve = () => {
    const running = start([CLI, 'console'], options);
    onTestFinished(async () => void (running.child.kill() && (await running.ended)));
    return consoleApi(running);
  };
  return { ...contents, cwd, text, json, file, serve };
}

describe.each(FORMAT_FOLDERS)('what format %s wrote', (format) => {
  test('is all shown by the console', async () => {
    const { ids, runs, file, serve } = opened(format);
    const api = await serve();
    const get = (path: string) => api('GET', path);
    for (const [id, expected] of Object.entries(runs)) {
      const { run, events, blobs } = await get(`/runs/${id}/export`);
      expect({ kind: run.kind, events: events.length, blobs: Object.keys(blobs).length }).toEqual(expected);
      if (run.kind === 'agent') expect(await get(`/agents/${id}/events`)).toHaveLength(events.length);
      if (run.kind === 'agent' || run.kind === 'tap') await get(`/traffic/${id}/requests/1`);
    }
    expect(await get(`/runs/${ids.tap}/export`)).toMatchObject(file('export.json'));

    // One finding was triaged after the report was written.
    const { findings, ...written } = file('report.json');
    expect((await get(`/audits/${ids.audit}/report`)).report).toMatchObject({
      ...written,
      findings: findings.filter(({ id }: any) => id !== ids.triaged),
      suppressed: findings.filter(({ id }: any) => id === ids.triaged),
    });
    expect((await get(`/audits/${ids.reviewedAudit}/report`)).report.review.items).toHaveLength(2);
    expect((await get(`/audits/${ids.reviewedAudit}/difference?before=${ids.audit}`)).kept).toHaveLength(4);
    for (const rendering of ['text', 'sarif', 'markdown', 'html'])
      expect(await get(`/audits/${ids.reviewedAudit}/export?format=${rendering}`)).toContain('images.js');
    expect(await get(`/audits/${ids.audit}/triage`)).toMatchObject([{ id: ids.triaged, reason: 'Staff only.' }]);

    expect(JSON.stringify(await get(`/agents/${ids.agent}`))).toContain('budget_steps');
    expect(JSON.stringify(await get('/memories'))).toContain('teapots');
    expect((await get(`/traffic/${ids.tap}`)).totals.requests).toBe(3);

    expect((await get(`/gateway/${ids.gateway}`)).servers).toMatchObject([{ server: 'odd' }]);
    expect((await get(`/gateway/${ids.gateway}/search?query=note`)).hits[0].name).toBe('odd__note');
    const long = (await get(`/gateway/${ids.gateway}/calls`)).at(-1);
    expect((await get(`/gateway/${ids.gateway}/calls/${long.seq}`)).arguments).toEqual({ id: 'long '.repeat(2000) });

    expect(await get(`/lab/results/${ids.batch}`)).toMatchObject({ trials: [{ verdict: 'executed' }] });
    const sessions = await Promise.all((await get('/lab/sessions')).map(({ id }: any) => get(`/lab/sessions/${id}`)));
    expect([sessions.length, JSON.stringify(sessions)]).toEqual([2, expect.stringContaining('Only read.')]);
    expect((await get('/lab/status')).listeners).toMatchObject([{ scenario: 'status-page', state: 'published' }]);
  });

  test('serves as a baseline, a triage and evidence for a new audit', async () => {
    const { ids, json } = opened(format);
    expect(await json('verify', 'report.json')).toMatchObject({ findings: 4, findings_holding: 4 });
    expect((await json('audit', 'shop', '--baseline', 'report.json')).findings).toEqual([]);
    expect((await json('audit', 'shop')).suppressed).toMatchObject([{ id: ids.triaged }]);
  });

  test('can be resumed, as an agent run and as an audit', async () => {
    const { ids, json } = opened(format);
    const server = await scratchModelServer(everyRole);
    const model = ['--base-url', server.baseUrl, '--max-steps', '20'];
    expect(await json('run', '--resume', ids.agent, ...model)).toMatchObject({ answer: 'It is a shop.', steps: 6 });
    expect(server.requests).toHaveLength(4);
    const { run } = await json('audit', '--resume', ids.stoppedAudit, ...model);
    expect(run).toMatchObject({ id: ids.stoppedAudit, stop_reason: 'completed' });
  });

  test('is read by the commands for runs, recordings and the gateway', async () => {
    const { cwd, ids, json } = opened(format);
    expect((await json('runs')).runs.map(({ id }: any) => id)).toEqual(expect.arrayContaining([ids.audit, ids.batch]));
    expect(await json('runs', 'retention')).toMatchObject({ count: 1000 });
    expect(await json('tap', 'import', 'export.json')).toMatchObject({ requests: 3, gaps: [] });
    const server = odd();
    writeFiles(server.folder, { description: 'Changed since.' });
    writeFiles(cwd, { 'mcp.json': JSON.stringify({ mcpServers: { odd: server.entry } }) });
    expect((await json('gateway', '--config', 'mcp.json', 'changes')).changes).toMatchObject([{ tool: 'note' }]);
  });

  test('is read by the lab, which serves the old release', async () => {
    const { ids, text, json } = opened(format);
    await text('lab', 'import', 'lab.zip', 'unpacked');
    expect(await json('lab', 'selftest', 'unpacked')).toMatchObject({ passed: true });
    expect((await json('lab', 'compare', ids.batch, 'lab-report.json')).groups).toHaveLength(1);
    const [{ release }] = (await json('lab', 'releases')).listeners;
    onTestFinished(async () => void (await text('lab', 'stop')));
    const [listener] = (await json('lab', 'publish', 'lab', '--port', '0')).listeners;
    expect([listener.release, await (await fetch(listener.url)).text()]).toEqual([
      release,
      expect.stringMatching('RQ-'),
    ]);
  });
});

test('no format has a version that the newest fixture lacks: if one has, run make-fixture.mjs', () => {
  const current = { STORE_FORMAT, ...versionsIn(pathOf('../../src')) };
  expect(Object.keys(current)).toEqual(expect.arrayContaining(['AGENT_FORMAT', 'SCHEMA_VERSION', 'WORKSPACE_FORMAT']));
  expect(uncovered(current, contentsOf(FORMAT_FOLDERS.at(-1)!).versions)).toEqual([]);
});

test('a version that rises is noticed, as a constant and as a literal', () => {
  const sources = scratchFolder({
    'lab/runs.ts': 'export const LAB_FORMAT = 2;\nconst NEW_FORMAT = 1;',
    'gateway/events.ts': 'interface Meta {\n  format: 2;\n}',
  });
  expect(uncovered(versionsIn(sources), contentsOf('1').versions)).toEqual(['gateway/events.ts: format', 'LAB_FORMAT']);
});
