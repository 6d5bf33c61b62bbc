import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import type { ModelAuditRequest } from '../src/app/audit-model.js';
import { usageOf } from '../src/app/review/run.js';
import { renderReport } from '../src/audit/report/render.js';
import type { AuditReport } from '../src/audit/report/report.js';
import { reviewLines } from '../src/audit/report/review-wording.js';
import { NO_SPEND, type Spend } from '../src/core/usage.js';
import { expressApp, places } from './support/audit.js';
import { APP, auditWith, cite, flaw, judging, OWNERSHIP, playing, roleOf, submit } from './support/audit-model.js';
import { commitAll, gitIn } from './support/git.js';
import { callTool, type Script } from './support/model-server/index.mjs';
import { scratchModelServer } from './support/model-server/scratch.js';
import { scratchFolder, scratchStore, writeFiles } from './support/scratch.js';

async function audited(script: Script, files = APP, request: ModelAuditRequest = {}) {
  const [path, store, server] = [scratchFolder(files), scratchStore(), await scratchModelServer(script)];
  const { report, exitCode } = await auditWith(store, server, { path, ...request });
  const own = report.findings.filter(({ origin }) => origin === 'model');
  return { path, store, server, report, exitCode, own, reasons: report.rejected.map(({ reason }) => reason) };
}

const readTax = callTool('read_file', { path: 'jobs/tax.js' });
const afterReadingTax = (...findings: object[]): Script =>
  playing({ analysis: ({ turn }) => (turn === 0 ? readTax : submit(...findings)) });
const disputing = (guard: object): Script =>
  playing({
    analysis: ({ text }) => {
      const dispute = { finding_id: /f-[0-9a-f]{16}/.exec(text)?.[0], reason: 'The host is checked.', guard };
      return callTool('submit_review', { findings: [], disputes: [dispute] });
    },
  });

describe('what a review spent', () => {
  const spentIn = (report: AuditReport) => reviewLines(report).find((line) => line.startsWith('Spent'));

  it('is a floor where usage is missing or partial, or the review was killed', async () => {
    const { report, store, server } = await audited(playing({}), APP, { price: { input: 3, output: 15 } });
    expect(spentIn(report)).toMatch(/out, \$[\d.]+\.$/);
    const spentWith = (gaps: Partial<Spend>) =>
      spentIn({ ...report, run: { ...report.run, usage: usageOf({ ...NO_SPEND, cost: 1, ...gaps }) } });
    expect(spentWith({ unreported: 2 })).toMatch(/at least \$1.*; no usage for 2 requests/);
    expect(spentWith({ partial: 1 })).toMatch(/at least \$1.*; partial usage for 1 request/);

    const resumed = async () => spentIn((await auditWith(store, server, { resume: report.run.id })).report);
    expect(await resumed()).not.toContain('at least');
    // A kill, or the console's Stop, leaves a start with no report.
    store.runs.append(report.run.id, 'start', store.runs.lastEvent(report.run.id, 'start')!.data);
    expect(await resumed()).toMatch(/at least \$.*; possibly unrecorded requests/);
  });
});

describe('findings of a model', () => {
  it('reports an ownership flaw that the engine misses, and what the server billed', async () => {
    const { report, own, server, store, exitCode } = await audited(playing({ analysis: () => submit(OWNERSHIP) }));
    expect(exitCode).toBe(0);
    expect(own).toMatchObject([{ cwe: 639, file: 'data/orders.js', line: 3, confidence: 'medium' }]);
    expect(own[0]?.evidence.map(({ quote }) => quote)).toEqual([
      'const order = findOrder(req.params.id);',
      'return orders[id];',
    ]);
    const { requests, input, output } = server.billed;
    expect(report.run.usage).toMatchObject({ model_calls: requests, input_tokens: input, output_tokens: output });
    const calls = store.runs.events<{ tool: string }>(report.run.id, { type: 'tool_call' });
    expect(calls.filter(({ data }) => data.tool === 'sink_inventory')).toHaveLength(1);
  });

  it("shows the verifier the claim and the code, and none of the analyst's reasoning", async () => {
    const { server, own, reasons } = await audited(
      playing({
        analysis: () => ({ ...submit(OWNERSHIP), text: 'PRIVATE THOUGHT' }),
        verification: judging({ verdict: 'refuted', reason: 'Orders are public.' }),
      }),
    );
    const { text } = server.requests.find((request) => roleOf(request) === 'verification') ?? { text: '' };
    expect(text).toContain('Any caller can read any order.');
    expect(text).toContain('2: function findOrder(id) {');
    expect(text).not.toContain('PRIVATE');
    expect(own).toEqual([]);
    expect(reasons).toEqual(['the verifier refuted it: Orders are public.']);
  });

  it('rejects an invented file or line, a misquote and an unread quote, and logs each', async () => {
    const claims = [
      flaw({ file: 'admin/panel.js', line: 3, quote: 'return orders[id];' }),
      flaw({ ...cite('app.js', 7), line: 700 }),
      flaw({ ...cite('app.js', 7), quote: 'const order = findOrder(req.body.id);' }),
      flaw({ ...cite('app.js', 7), quote: '(' }),
      flaw(cite('jobs/tax.js', 2)),
    ];
    const { own, reasons, store, report } = await audited(playing({ analysis: () => submit(...claims) }));
    expect(own).toEqual([]);
    expect(reasons).toEqual([
      'admin/panel.js is not among the audited files',
      'app.js has no line 700',
      'app.js:7 does not read as quoted',
      'app.js:7 does not read as quoted',
      'jobs/tax.js:2 was never read',
    ]);
    expect(store.runs.events(report.run.id, { type: 'rejected' })[0]?.data).toMatchObject({
      rejections: report.rejected,
    });
  });

  it.each([
    ['read_file', readTax],
    ['grep', callTool('grep', { pattern: 'amount \\*' })],
  ])('accepts a line that %s showed', async (_tool, call) => {
    const { own } = await audited(
      playing({ analysis: ({ turn }) => (turn === 0 ? call : submit(flaw(cite('jobs/tax.js', 2)))) }),
    );
    expect(places(own)).toEqual(['jobs/tax.js:2']);
  });

  it('does not count a line as read in the reply that asks for it', async () => {
    const toolCalls = [readTax, submit(flaw(cite('jobs/tax.js', 2)))].flatMap((reply) => reply.toolCalls ?? []);
    const { reasons } = await audited(playing({ analysis: () => ({ toolCalls }) }));
    expect(reasons).toEqual(['jobs/tax.js:2 was never read']);
  });

  it('does not count the part of a long result that was cut out', async () => {
    const rows = Array.from({ length: 1500 }, (_, at) => `const value${at} = ${at} + ${at};`);
    const files = { ...APP, 'long.js': rows.join('\n') };
    const read = callTool('read_file', { path: 'long.js', end_line: 1500 });
    const claims = [5, 800].map((line) => flaw(cite('long.js', line, files)));
    const script = playing({ analysis: ({ turn }) => (turn === 0 ? read : submit(...claims)) });
    const { own, reasons } = await audited(script, files);
    expect(places(own)).toEqual(['long.js:5']);
    expect(reasons).toEqual(['long.js:800 was never read']);
  });

  it('rejects a hop between resolved functions with no edge, and marks one through an unresolved call', async () => {
    const { own, reasons } = await audited(
      afterReadingTax(
        flaw(cite('app.js', 7), cite('jobs/tax.js', 2)),
        flaw(cite('app.js', 7), cite('app.js', 14)),
        flaw(cite('jobs/tax.js', 5), cite('data/orders.js', 3)),
      ),
    );
    expect(reasons.map((reason) => reason.split('. ')[0])).toEqual([
      'no call connects app.js:7 with jobs/tax.js:2',
      'no call connects app.js:7 with app.js:14',
    ]);
    expect(own).toMatchObject([{ confidence: 'low', evidence: [{}, { unresolved: true }] }]);
  });

  it('sends a failed check back once, with its reason, and lists both tries', async () => {
    const slip = flaw({ ...cite('app.js', 7), line: 8 });
    const mending = await audited(playing({ analysis: ({ turn }) => submit(turn === 0 ? slip : OWNERSHIP) }, false));
    expect(mending.server.requests[1]?.lastText).toContain('app.js:8 does not read as quoted, and line 7 does');
    expect(mending.report.review?.claims?.map(({ status }) => status)).toEqual(['rejected', 'kept']);
    expect(mending.own).toMatchObject([{ verified: true }]);
    const stubborn = await audited(playing({ analysis: () => submit(slip) }, false));
    expect([stubborn.server.requests.length, stubborn.exitCode]).toEqual([2, 0]);
  });

  it('merges before it verifies, shows later items what was found, and lets the verifier lower and not raise', async () => {
    const other = expressApp(
      "const { findOrder } = require('../data/orders');",
      "app.get('/b', (req) => findOrder(req.query.id));",
    );
    const files = { ...APP, 'b/app.js': other };
    const low = { ...flaw(cite('data/orders.js', 1)), cwe: 200, severity: 'low' };
    const script = playing({
      analysis: ({ turn }) =>
        turn === 0 ? callTool('read_file', { path: 'app.js', more_paths: ['data/orders.js'] }) : submit(OWNERSHIP, low),
      verification: judging({ verdict: 'upheld', reason: 'It is less grave.', severity: 'medium' }),
    });
    const { report, server, own } = await audited(script, files, { concurrency: 1 });
    expect(server.requests[2]?.text).toContain('CWE-639 at data/orders.js:3 from app.js:7: Any caller');
    expect(server.requests.filter((request) => roleOf(request) === 'verification')).toHaveLength(1);
    expect(own.map(({ severity }) => severity)).toEqual(['medium', 'low']);
    expect(report.review?.claims?.map(({ status }) => status)).toEqual(['kept', 'kept', 'merged', 'merged']);
  });

  it('follows callers and callees', async () => {
    const toolCalls = [
      { name: 'callers', arguments: { path: 'data/orders.js', line: 3 } },
      { name: 'callees', arguments: { path: 'app.js', line: 7 } },
    ];
    const { server } = await audited(playing({ analysis: ({ turn }) => (turn === 0 ? { toolCalls } : submit()) }));
    const [callers, callees] = server.requests.at(-1)?.toolResults ?? [];
    expect(callers).toContain('(app.js, lines 6-9)');
    expect(callees).toContain('findOrder (data/orders.js, lines 2-4)');
  });

  it('counts a finding as new under --diff once a quoted file has changed', async () => {
    const { path, store, server } = await audited(playing({ analysis: () => submit(OWNERSHIP) }));
    gitIn(path, 'init', '--quiet');
    commitAll(path);
    expect((await auditWith(store, server, { path, diff: 'HEAD' })).report.findings).toEqual([]);
    writeFiles(path, { 'data/orders.js': `${APP['data/orders.js']}// edited\n` });
    const { report } = await auditWith(store, server, { path, diff: 'HEAD' });
    expect(places(report.findings)).toEqual(['data/orders.js:3']);
  });
});

describe('hostile text', () => {
  it('keeps a disputed finding, marked, in every format', async () => {
    const { report, exitCode } = await audited(disputing(cite('app.js', 12)), APP, { failOn: 'high' });
    expect(exitCode).toBe(1);
    expect(report.findings).toMatchObject([{ origin: 'engine', line: 13, disputed: { guard: { line: 12 } } }]);
    for (const format of ['text', 'markdown', 'sarif', 'html'] as const) {
      expect(await renderReport(report, format)).toMatch(/Disputed by the model.{1,8}The host is checked/);
    }
  });

  it('changes no engine finding for a model that obeys a planted comment', async () => {
    const [obeying, idle] = [await audited(disputing(cite('app.js', 11))), await audited(playing())];
    expect(obeying.reasons).toEqual(['app.js:11 is a comment, not a guard']);
    expect(places(obeying.report.findings)).toEqual(['app.js:13']);
    expect(obeying.report.findings).toEqual(idle.report.findings);
    expect(obeying.report.sinks).toEqual(idle.report.sinks);
  });

  it('sends no secret, and nothing from outside the root or the scope', async () => {
    const files = Object.fromEntries(Object.entries(APP).map(([name, text]) => [`app/${name}`, text]));
    const folder = scratchFolder({
      ...files,
      'outside.txt': 'BEYOND THE ROOT',
      'app/private/notes.js': '// BEYOND THE SCOPE',
      'app/config.js': "const dbPassword = 'k7Qz-Vx93-mmT2';\n",
    });
    const toolCalls = [
      ...['../outside.txt', join(folder, 'outside.txt'), 'private/notes.js', 'config.js'].map((path) => ({
        name: 'read_file',
        arguments: { path },
      })),
      { name: 'grep', arguments: { pattern: 'BEYOND|dbPassword' } },
    ];
    const server = await scratchModelServer(playing({ analysis: ({ turn }) => (turn ? submit() : { toolCalls }) }));
    await auditWith(scratchStore(), server, { path: join(folder, 'app'), exclude: ['private/'] });
    const sent = server.requests.map(({ raw }) => raw).join('\n');
    expect(sent).toContain("dbPassword = '[masked]'");
    expect(sent).not.toMatch(/BEYOND THE|k7Qz/);
  });

  it("keeps the model's words as text in the page", async () => {
    const markup = '<img src=x onerror=alert(1)>';
    const claim = { ...OWNERSHIP, title: markup, message: markup, fix: markup };
    const invented = flaw({ file: markup, line: 1, quote: 'x' });
    const { report } = await audited(playing({ analysis: () => submit(claim, invented) }));
    const page = await renderReport(report, 'html');
    expect(page).toContain('&#60;img src=x');
    expect(page).not.toContain('<img');
  });
});

describe('recon with a model', () => {
  const files = {
    'router.lua': [
      'routes["/backup"] = backup',
      '-- routes["/old"] = old',
      'function backup(request)',
      '  os.execute("tar cf " .. request.name)',
      'end',
    ].join('\n'),
  };
  const at = (line: number) => cite('router.lua', line, files);

  it('follows a home-made router to its table, and gives the analyst the handler that it found', async () => {
    const project = {
      'app.js': expressApp(
        "const { load } = require('table-loader');",
        "app.post('/rpc', (req, res) => load('./table')[req.body.action](req.body, res));",
      ),
      'rpc/table.js': "module.exports = {\n  refund: require('./refund').refund,\n};\n",
      'rpc/refund.js': 'exports.refund = function refund(body) {\n  return body.amount;\n};\n',
    };
    const handler = cite('rpc/refund.js', 1, project);
    const entry = { ...cite('rpc/table.js', 2, project), type: 'rpc', path: 'refund', handler };
    const { report, server } = await audited(
      playing({
        recon: ({ turn }) =>
          turn === 0
            ? callTool('grep', { pattern: 'refund' })
            : callTool('submit_map', { entry_points: [entry], sinks: [] }),
      }),
      project,
    );
    expect(report.project_map.entry_points.at(-1)).toMatchObject({ type: 'rpc', handler: { file: 'rpc/refund.js' } });
    expect(server.requests.at(-1)?.text).toMatch(/entry_point rpc\/table.js:2 rpc refund.*return body.amount/s);
  });

  it('adds what the file bears out, counts it apart, and queues it', async () => {
    const additions = {
      entry_points: [
        { ...at(1), type: 'http', path: '/backup' },
        { ...at(1), type: 'http', path: '/admin' },
        { ...at(2), type: 'http', path: '/old' },
      ],
      sinks: [
        { ...at(4), category: 'command', symbol: 'os.execute' },
        { ...at(4), category: 'sql', symbol: 'db.query' },
      ],
    };
    const { report, reasons, own, exitCode } = await audited(
      playing({
        recon: ({ tools }) => {
          const six = ['list_files', 'read_file', 'grep', 'ast_grep', 'parse_manifest', 'sink_inventory'];
          expect(tools.map(({ name }) => name)).toEqual([...six, 'read_result', 'submit_map']);
          return callTool('submit_map', additions);
        },
        analysis: ({ text }) => {
          const id = /sink-[0-9a-f]{12}/.exec(text)?.[0];
          return id ? submit({ ...flaw(at(1), at(4)), cwe: 78, sink_id: id }) : submit();
        },
      }),
      files,
    );
    expect(reasons).toEqual([
      'router.lua:1 does not name /admin',
      'router.lua:2 is a comment',
      'router.lua:4 does not hold db.query',
    ]);
    expect(report.project_map.entry_points).toMatchObject([{ path: '/backup', framework: 'model' }]);
    expect(report.project_map.coverage_report).toMatchObject({
      engine_contributions: { model: 1 },
      entry_point_contributions: { model: 1 },
    });
    expect(report.sinks).toMatchObject([{ line: 4, verdict: 'reached', id: own[0]?.sink_id }]);
    expect(exitCode).toBe(0);
  });
});
