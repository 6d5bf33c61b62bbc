import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { AuditReport } from '../src/audit/report/report.js';
import { countTokens } from '../src/core/tokens.js';
import { auditJson, expressApp, flawedRoute, places } from './support/audit.js';
import { APP, auditWith, cite, flaw, OWNERSHIP, playing, submit } from './support/audit-model.js';
import { CLI, probative } from './support/cli.js';
import { callTool, type Script } from './support/model-server/index.mjs';
import { scratchModelServer } from './support/model-server/scratch.js';
import { scratchFolder, scratchStore, writeFiles } from './support/scratch.js';

/** Six items, since no item spans two top-level folders. */
const SIX = Object.fromEntries([...'abcdef'].map((name) => [`${name}/app.js`, expressApp(flawedRoute(name))] as const));

async function setUp(script: Script, files = SIX) {
  const [path, store, server] = [scratchFolder(files), scratchStore(), await scratchModelServer(script)];
  return { path, store, server };
}

const statuses = ({ review }: AuditReport): string[] => review?.items.map(({ status }) => status) ?? [];
const enginePart = ({ findings, sinks, project_map }: AuditReport): object => ({ findings, sinks, project_map });

describe('a model that fails', () => {
  it.each<[string, Script]>([
    ['loops', () => callTool('read_file', { path: 'a/app.js' })],
    ['errors', () => ({ fault: 'server_error' })],
    ['is refused its key', () => ({ fault: 'auth' })],
    ['talks rubbish', () => 'Lorem ipsum {"findings": ['],
    ['submits rubbish', () => callTool('submit_review', { findings: [{ cwe: 'many' }] })],
  ])("leaves the engine's report whole if it %s, and a resume ends the work", async (_name, script) => {
    const { path, store, server } = await setUp(script);
    const failed = await auditWith(store, server, { path });
    expect(failed.exitCode).toBe(3);
    expect(failed.report.run.stop_reason).toBe('model_failed');
    expect(failed.report.findings).toHaveLength(6);
    expect(statuses(failed.report)).not.toContain('reviewed');
    expect(failed.report.run.usage).toMatchObject({
      model_calls: server.requests.length,
      input_tokens: server.billed.input,
      output_tokens: server.billed.output,
    });

    server.script = playing();
    const resumed = await auditWith(store, server, { resume: failed.report.run.id });
    expect(resumed.exitCode).toBe(0);
    expect(enginePart(failed.report)).toEqual(enginePart(resumed.report));
  });

  it('sends an item that failed out again', async () => {
    const { path, store, server } = await setUp((request) =>
      request.index ? playing()(request) : { fault: 'refusal' },
    );
    expect((await auditWith(store, server, { path })).exitCode).toBe(0);
    expect(server.requests).toHaveLength(7);
  });

  it('reports no claim that the verifier did not answer', async () => {
    const script = playing({ analysis: () => submit(OWNERSHIP), verification: () => ({ fault: 'auth' }) });
    const { path, store, server } = await setUp(script, APP);
    const { report, exitCode } = await auditWith(store, server, { path });
    expect([exitCode, places(report.findings)]).toEqual([3, ['app.js:13']]);
    expect(report.rejected[0]?.reason).toContain('before a verifier had judged it');
    server.script = playing();
    expect((await auditWith(store, server, { resume: report.run.id })).report.findings).toHaveLength(2);
  });
});

describe('brakes', () => {
  it('shares a limit on steps between agents, and resumes with no cache and no request repeated', async () => {
    const { path, store, server } = await setUp(playing());
    const { report } = await auditWith(store, server, { path, cache: false, budget: { steps: 2 } });
    expect(report.run.stop_reason).toBe('budget_steps');
    expect(statuses(report)).toEqual(['reviewed', 'reviewed', 'left', 'left', 'left', 'left']);

    const resumed = await auditWith(store, server, { resume: report.run.id });
    expect(resumed.report.run).toMatchObject({
      id: report.run.id,
      stop_reason: 'completed',
      usage: { model_calls: 6, input_tokens: server.billed.input },
    });
    expect(server.requests).toHaveLength(6);
  });

  it.each([
    ['budget_tokens', { tokens: 6000 }],
    ['budget_cost', { cost: 0.006 }],
  ])('stops for %s before the limit is passed', async (reason, budget) => {
    const { path, store, server } = await setUp(playing());
    const { report } = await auditWith(store, server, { path, budget, prices: { scripted: { input: 1, output: 1 } } });
    expect(report.run.stop_reason).toBe(reason);
    expect(server.billed.requests).toBeGreaterThan(0);
    expect(server.billed.input + server.billed.output).toBeLessThanOrEqual(6000);
  });

  it.each<[string, object, Script]>([
    ['budget_tool_calls', { toolCalls: 1 }, () => callTool('list_files')],
    ['budget_time', { seconds: 1 }, () => ({ fault: 'hang' })],
  ])('stops for %s', async (reason, budget, script) => {
    const { path, store, server } = await setUp(script);
    const { report } = await auditWith(store, server, { path, budget });
    expect(report.run.stop_reason).toBe(reason);
    expect(new Set(statuses(report))).toEqual(new Set(['left']));
  });

  it('works on as many items at once as it may, and no more', async () => {
    const waiting: (() => void)[] = [];
    const inWork: number[] = [];
    const { path, store, server } = await setUp(async () => {
      await new Promise<void>((release) => {
        waiting.push(release);
        inWork.push(server.requests.length - server.billed.requests);
        if (waiting.length === 3) for (const next of waiting.splice(0)) next();
      });
      return submit();
    });
    await auditWith(store, server, { path, concurrency: 3 });
    expect(Math.max(...inWork)).toBe(3);
  });
});

it("logs the report's own counts, with what the review added", async () => {
  const files = {
    'app.js': expressApp("app.get('/a', () => eval(vendor.read()));", "vendor.serve('/b', vendor.show);"),
  };
  const lineOf = (text: string): number => files['app.js'].split('\n').findIndex((line) => line.includes(text)) + 1;
  const findings = [{ ...flaw(cite('app.js', lineOf('eval'), files)), cwe: 94 }];
  const entries = [{ ...cite('app.js', lineOf('serve'), files), path: '/b' }];
  const script = playing({ analysis: () => callTool('submit_review', { findings, entry_points: entries }) });
  const { path, store, server } = await setUp(script, files);
  const { report } = await auditWith(store, server, { path });
  const logged = (type: string) => store.runs.events(report.run.id, { type }).map(({ data }) => data);
  expect([report.project_map.entry_points.length, report.sinks[0]?.verdict]).toEqual([2, 'reached']);
  expect(logged('handoff')).toMatchObject([{ summary: expect.stringContaining('2 entry points,') }]);
  expect(logged('analysis')).toMatchObject([{ reached: 1, undecided: 0 }]);
});

describe('the cache', () => {
  it('asks again only where the code that an answer depended on has changed', async () => {
    const search = callTool('grep', { pattern: 'requireOwner' });
    const { path, store, server } = await setUp(
      playing({ analysis: ({ text, turn }) => (turn === 0 && text.includes('GET /a') ? search : submit()) }),
    );
    const askedAgain = async (): Promise<string[]> => {
      const { review } = (await auditWith(store, server, { path })).report;
      return review?.items.filter(({ cached }) => !cached).map(({ subjects }) => subjects[0]?.file ?? '') ?? [];
    };
    expect(await askedAgain()).toHaveLength(6);
    expect(await askedAgain()).toEqual([]);
    expect(server.requests).toHaveLength(7);
    writeFiles(path, { 'b/app.js': expressApp(flawedRoute('other')) });
    expect(await askedAgain()).toEqual(['b/app.js']);
    writeFiles(path, { 'guards.js': 'exports.requireOwner = 1;\n' });
    expect(await askedAgain()).toEqual(['a/app.js']);
  });

  it('gives the same findings for an unchanged repository, with no request', async () => {
    const { path, store, server } = await setUp(playing({ analysis: () => submit(OWNERSHIP) }), APP);
    const [first, second] = [await auditWith(store, server, { path }), await auditWith(store, server, { path })];
    expect(first.report.findings).toHaveLength(2);
    expect(second.report.findings).toEqual(first.report.findings);
    expect(second.report.run.usage.model_calls).toBe(0);
  });
});

describe('the queue', () => {
  it('holds all that is open, reachable code first, and shows long code whole in slices under the limit', async () => {
    const text = fc.string({ unit: 'grapheme', maxLength: 300, size: 'max' });
    const body = fc.sample(text, { seed: 6, numRuns: 60 }).map((value) => `  note(${JSON.stringify(value)});`);
    const files = {
      'z/app.js': expressApp("app.post('/long', (req, res) => {", ...body, '});'),
      'a/unused.js': "exports.run = (command) => require('child_process').exec(command);\n",
      'a/tests/run.js': "exports.run = (command) => require('child_process').exec(command);\n",
      'b/deploy.lua': body.join('\n'),
    };
    const { path, store, server } = await setUp(playing(), files);
    const { report } = await auditWith(store, server, { path });
    const items = report.review?.items ?? [];
    const firstFiles = [...new Set(items.map(({ subjects }) => subjects[0]?.file))];
    expect(firstFiles).toEqual(['z/app.js', 'a/unused.js', 'b/deploy.lua']);
    for (const file of ['z/app.js', 'b/deploy.lua'] as const) {
      const ranges = items.flatMap(({ slice }) => slice).filter((range) => range.file === file);
      const shown = new Set(
        ranges.flatMap(({ line, end_line: end }) => Array.from({ length: end - line + 1 }, (_, at) => line + at)),
      );
      expect(shown.size).toBe(files[file].trimEnd().split('\n').length);
    }
    const sent = server.requests.map(({ text }) => /source="code">\n(.*?)\n<\/run:data>/s.exec(text)?.[1] ?? '');
    expect(Math.max(...sent.map(countTokens))).toBeLessThanOrEqual(6000);
    expect(Math.max(...sent.map(countTokens))).toBeGreaterThan(3000);
  });
});

describe('the command', () => {
  it('prints the queue and a price in a dry run, with no key and no request', async () => {
    const { path, server } = await setUp(playing(), APP);
    const flags = ['--dry-run', '--model', 'openai/gpt-4o', '--base-url', server.baseUrl];
    const { code, stdout } = await probative(['audit', path, ...flags], { env: { OPENAI_API_KEY: '' } });
    expect(code).toBe(0);
    expect(stdout).toMatch(/app\.js +analysis +\d+ tokens .*2 entry points/);
    expect(stdout).toMatch(/at once: 1 request, [\d,]+ tokens in, 50 out, \$0\.00\d+/);
    expect(server.requests).toEqual([]);
  });

  it('writes its report after Ctrl-C, and resumes from the id alone within the same scope', async () => {
    const files = { ...SIX, 'probative.yaml': 'audit:\n  exclude: [f/]\n' };
    const { path, server } = await setUp(playing(), files);
    const flags = ['--format', 'json', '--model', 'openai-compatible/scripted', '--base-url', server.baseUrl];
    const child = spawn(process.execPath, [CLI, 'audit', ...flags, '--concurrency', '1'], { cwd: path });
    server.script = ({ index }) => {
      if (index === 2) child.kill('SIGINT');
      return index === 2 ? { fault: 'hang' } : submit();
    };
    const [chunks, [code]] = await Promise.all([child.stdout.toArray(), once(child, 'close')]);
    const { run } = JSON.parse(Buffer.concat(chunks).toString()) as AuditReport;
    expect([code, run.stop_reason]).toEqual([3, 'interrupted']);

    const resumed = await probative(['audit', '--resume', run.id], { cwd: join(path, 'a') });
    expect(resumed.code).toBe(0);
    expect(resumed.stdout).toContain('reviewed 5 of 5 items');
    expect(server.requests).toHaveLength(6);
    expect(resumed.stderr).toMatch(/Review +5 of 5; [\d,]+ tokens in/);
  });

  it('keeps its address and its gate when it is resumed in another folder with another model', async () => {
    const files = { ...SIX, 'probative.yaml': 'audit:\n  fail_on: high\n' };
    const { path, server } = await setUp(playing(), files);
    const model = ['--model', 'openai-compatible/small', '--base-url', server.baseUrl];
    const { report } = await auditJson(path, ...model, '--max-steps', '1');
    const args = ['audit', '--resume', report.run.id, '--model', 'openai-compatible/large'];
    const resumed = await probative(args, { cwd: scratchFolder(), env: { OPENAI_BASE_URL: '' } });
    expect([resumed.code, server.requests.at(-1)?.model]).toEqual([1, 'large']);
  });

  it('loads none of the model parts without a model', async () => {
    const hook = scratchFolder({
      'hook.mjs': `export async function resolve(name, context, next) {
        const found = await next(name, context);
        if (/audit-model.js|(audit|agent)[/]model[/]|@ai-sdk/.test(found.url)) throw new Error('loaded ' + name);
        return found;
      }`,
      'register.mjs': "import { register } from 'node:module'; register('./hook.mjs', import.meta.url);",
    });
    const options = { cwd: scratchFolder(APP), env: { NODE_OPTIONS: `--import ${join(hook, 'register.mjs')}` } };
    expect((await probative(['audit'], options)).code).toBe(0);
    expect((await probative(['audit', '--dry-run'], options)).stderr).toContain('loaded ./audit-model.js');
  });

  it('refuses a limit with no model, a cost with no price, and a resume of an audit with no model', async () => {
    const { path, store, server } = await setUp(playing(), APP);
    const stray = await probative(['audit', path, '--max-cost', '1']);
    expect([stray.code, stray.stderr]).toEqual([2, expect.stringContaining('--max-cost has no effect')]);
    await expect(auditWith(store, server, { path, budget: { cost: 1 } })).rejects.toThrow('no known price');
    const resume = await probative(['audit', '--resume', (await auditJson(path)).report.run.id]);
    expect([resume.code, resume.stderr]).toEqual([2, expect.stringContaining('nothing to resume')]);
  });
});
