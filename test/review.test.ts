// `probative review` and `probative mcp`. Most cases call the use cases, so that they start no process.
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { renderReport } from '../src/audit/report/render.js';
import { receiptText } from '../src/cli/commands/review-text.js';
import { MASK } from '../src/core/redact.js';
import { expressApp, flawedRoute, places } from './support/audit.js';
import { APP, auditWith, cite, flaw, OWNERSHIP, playing, submit as submitting } from './support/audit-model.js';
import { CLI, probative } from './support/cli.js';
import { commitAll, gitIn } from './support/git.js';
import { scratchModelServer } from './support/model-server/scratch.js';
import { scratchFolder, scratchStore, writeFiles } from './support/scratch.js';

const built = (name: string) => import(new URL(`../dist/app/${name}.js`, import.meta.url).href);
const review = (await built('review/review')) as typeof import('../src/app/review/review.js');
const { checkFix } = (await built('review/fix-check')) as typeof import('../src/app/review/fix-check.js');
const { auditProject } = (await built('audit')) as typeof import('../src/app/audit.js');

const { mapAccess } = (await built('access')) as typeof import('../src/app/access.js');

const lines = (...rows: string[]): string => `${rows.join('\n')}\n`;

async function started(files = APP) {
  const [path, store] = [scratchFolder(files), scratchStore()];
  const { run, items } = await review.startReview(store, { path });
  const next = (options = {}) => review.nextItem(store, run.id, options);
  const { item } = await next();
  return {
    ...{ path, store, id: run.id, items, item: item!, next },
    at: (file: string, line: number) => cite(file, line, files),
    submit: (answer: unknown, to = item!.id) => review.submitAnswer(store, run.id, to, answer),
    report: async () => (await review.reportReview(store, run.id)).report,
    audit: async (options = {}) => (await auditProject(store, { path, ...options })).report,
  };
}

describe('the queue', () => {
  const THREE = Object.fromEntries([...'abc'].map((name) => [`${name}/app.js`, expressApp(flawedRoute(name))]));

  it('gives each item to one reviewer, takes a dropped one back, and says what was not reviewed', async () => {
    const { store, id, items, item, next, submit, report } = await started(THREE);
    const [second, third] = [await next({ reviewer: 'b', leaseSeconds: 60 }), await next()];
    expect([items, new Set([item.id, second.item?.id, third.item?.id]).size]).toEqual([3, 3]);
    expect(await next()).toMatchObject({ item: null, held: 3, message: expect.stringContaining('comes back in') });
    expect((await next({ reviewer: 'b', leaseSeconds: 60 })).item?.id).toBe(second.item?.id);

    await submit({});
    await review.releaseItem(store, id, third.item!.id);
    expect((await next()).item?.id).toBe(third.item?.id);
    const later = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 61_000);
    expect((await next().finally(() => later.mockRestore())).item?.id).toBe(second.item?.id);

    const partial = await report();
    expect(partial.run.stop_reason).toBe('review_open');
    expect(await renderReport(partial, 'text')).toMatch(/Not reviewed.*b\/app\.js.*reviewed 1 of 3 items; 2 left/s);
  });

  it('leaves out the sinks of tests and borrowed scripts, unless a route leads there', async () => {
    const run = 'exports.run = (text) => eval(vendor.read(text));\n';
    const { report } = await started({
      'app.js': expressApp("app.get('/a', () => require('./spec/live').run());"),
      'spec/live.js': run,
      'tests/run.js': run,
      'static/vendor/slider.js': run,
      'static/menu.js': `/* Menu 1.2.3, MIT license, https://menu.example */\n${run}`,
      'static/own.js': `/* Copyright Shop. */\n${run}`,
    });
    const { review: reviewed, sinks } = await report();
    const queued = reviewed?.items.flatMap(({ subjects }) => subjects).filter(({ kind }) => kind === 'sink');
    expect(queued?.map(({ file }) => file).sort()).toEqual(['spec/live.js', 'static/own.js']);
    expect(sinks.filter(({ verdict }) => verdict === 'undecided')).toHaveLength(5);
  });

  it('hands out a blind spot once, and says how to map it', async () => {
    const { items, item } = await started({ 'pack.lua': lines('os.execute(arg[1])') });
    expect([items, item.stage, item.instructions]).toEqual([1, 'analysis', expect.stringContaining('"entry_points"')]);
  });

  it('lets a model finish what an outside agent began', async () => {
    const { store, id, submit } = await started(THREE);
    await submit({});
    const server = await scratchModelServer(playing());
    const { report } = await auditWith(store, server, { resume: id });
    expect([report.run.stop_reason, server.requests.length]).toEqual(['completed', 2]);
  });

  it('shows the forms and settings that a handler names before its template', async () => {
    const { item } = await started({
      'app.py': lines(
        'from flask import Flask, render_template',
        'from forms import ProfileForm',
        'app = Flask(__name__)',
        "@app.route('/profile')",
        'def profile():',
        "    return render_template('page.html', form=ProfileForm())",
      ),
      'forms.py': lines('class ProfileForm:', "    fields = ['name', 'is_admin']", 'class Unused:', '    pass'),
      'templates/page.html': '<p>{{ form.name }}</p> and some more words\n'.repeat(380),
    });
    expect(item.code).toContain('is_admin');
    expect(item.code).not.toContain('Unused');
  });
});

it("gives an added sink its callers, and a verifier the application's set-up", async () => {
  const { at, submit, next } = await started({
    ...APP,
    'middleware.js': "module.exports = (app) => app.use(require('csurf')({ cookie: true }));\n",
    'x/pack.lua': lines('function pack(name)', '  os.execute(name)', 'end'),
    'y/jobs.lua': lines('pack(job.name)'),
  });
  await submit({
    findings: [OWNERSHIP],
    sinks: [{ ...at('x/pack.lua', 2), category: 'command', symbol: 'os.execute' }],
  });
  let { item } = await next();
  while (item && item.subjects[0]?.kind !== 'sink') ({ item } = await next());
  expect(item?.code).toContain('pack(job.name)');
  expect((await next({ verify: true, reviewer: 'second' })).item?.code).toContain('csurf');
});

describe('an answer', () => {
  const SHOP = {
    'app.js': lines(
      "const app = require('express')();",
      "const db = require('pg').Pool();",
      'const comments = [];',
      "const pin = 'correct-horse';",
      'function run(text) {',
      '  return db.query(text);',
      '}',
      "app.get('/a', () => run(vendor.a()));",
      "app.get('/b', () => {",
      '  run(vendor.b());',
      '  run(vendor.c());',
      '});',
      "app.post('/note', (req) => {",
      '  comments.push(req.body.text);',
      '});',
      "app.get('/notes', (req, res) => {",
      '  res.json(comments.map(String));',
      '});',
      "app.get('/tool', () => eval(vendor.script()));",
    ),
  };

  it('loses no claim: flaws that share a sink stay apart, and each merge and rejection is listed', async () => {
    const { at, submit, report, item } = await started(SHOP);
    const sql = (...steps: number[]) => ({ ...flaw(...steps.map((line) => at('app.js', line))), cwe: 'CWE-89' });
    await submit({ findings: [sql(6)] });
    const receipt = await submit({
      findings: [
        sql(8, 6),
        sql(10, 6),
        { ...sql(11, 6), at: at('app.js', 11) },
        sql(9, 10, 6),
        { cwe: 89 },
        flaw(at('no.js', 1)),
      ],
    });
    expect(receipt.rejected.map(({ path }) => path)).toEqual(['findings[4]', 'findings[5]']);
    const { findings, review, sinks, rejected } = await report();
    expect(findings.filter(({ cwe }) => cwe === 89).map(({ evidence, line }) => [evidence[0]?.line, line])).toEqual([
      [8, 6],
      [10, 6],
      [11, 11],
    ]);
    expect(review?.claims?.map(({ status }) => status).join(' ')).toBe(
      'merged kept kept kept merged rejected rejected',
    );
    expect(review?.claims?.filter(({ finding_id: id }) => id)).toHaveLength(5);
    expect([rejected.length, sinks.find(({ line }) => line === 6)?.verdict]).toEqual([2, 'reached']);
    expect(item.subjects.filter(({ kind }) => kind === 'sink')).toHaveLength(2);
  });

  it('keeps a caller apart from a known finding in its helper, if the known path never enters it', async () => {
    const { at, submit } = await started({
      'app.js': lines(
        "const app = require('express')();",
        'function run(text) { return eval(text); }',
        'function first(text) { return run(text); }',
        'function second(text) { return run(text); }',
        "app.get('/a', (req) => first(req.query.a));",
        "app.get('/b', (req) => second(req.query.b));",
      ),
    });
    const through = (route: number, caller: number) => ({
      ...flaw(at('app.js', route), at('app.js', caller), at('app.js', 2)),
      ...{ cwe: 94, at: at('app.js', caller) },
    });
    const { accepted } = await submit({ findings: [through(5, 3), through(6, 4)] });
    expect(accepted.map(({ status }) => status).sort()).toEqual(['kept', 'merged']);
  });

  it('gives a caller the same fate wherever its evidence ends, and lists a claim sent twice once', async () => {
    const { at, submit, report } = await started({
      'app.js': lines(
        "const app = require('express')();",
        'function run(text) { return eval(text); }',
        ...[...'ab'].flatMap((name) => [
          `app.get('/${name}', (req) => {`,
          `  const text = req.query.${name};`,
          '  run(text);',
          '});',
        ]),
      ),
    });
    const fateOf = async (caller: number, ...beyond: number[]) => {
      const claim = flaw(...[caller - 1, caller, ...beyond].map((line) => at('app.js', line)));
      const [fate] = (await submit({ findings: [{ ...claim, cwe: 94, at: at('app.js', caller) }] })).accepted;
      return (fate as { merged_into?: string }).merged_into?.[0] ?? 'kept';
    };
    expect([await fateOf(5, 2), await fateOf(5), await fateOf(9, 2), await fateOf(9)]).toEqual(['f', 'f', 'kept', 'c']);
    const made = await report();
    expect(made.review?.claims?.map((claim) => claim.replaced_by)).toEqual([undefined, undefined, undefined, 'c3']);
    expect(await renderReport(made, 'text')).toContain('3 claims: 1 kept, 2 merged, 0 rejected.');
  });

  it('keeps the words of a second dispute or opinion, and cites no id or place that the reader lacks', async () => {
    const { at, item, submit, report } = await started({
      'app.js': lines(
        "const app = require('express')();",
        "app.get('/a', (req) => eval(req.query.a));",
        "app.get('/b', () => eval(require('vendor').read()));",
      ),
    });
    const finding = (await report()).findings[0]?.id;
    const sink = item.subjects.find(({ kind }) => kind === 'sink')?.sink_id;
    for (const turn of ['First', 'Second'])
      await submit({
        findings: [{ ...flaw(at('app.js', 3)), cwe: 862, message: `${turn} message.` }],
        disputes: [{ finding_id: finding, reason: `${turn} doubt.` }],
        safe_sinks: [{ sink_id: sink, reason: `${turn} opinion.`, evidence: [at('app.js', 3)] }],
      });
    await submit({ findings: [{ cwe: 1, title: 'malformed one' }] });
    const made = await report();
    expect(made.rejected.map(({ title, file, line }) => [title, file, line])).toEqual([
      ['malformed one', undefined, undefined],
    ]);
    const text = await renderReport(made, 'text');
    expect(text).toContain('7 claims: 3 kept, 3 merged, 1 rejected.');
    expect(text).not.toMatch(/ c\d+\b/);
    for (const shown of [JSON.stringify(made), await renderReport(made, 'html')])
      for (const words of ['Second message.', 'Second doubt.', 'Second opinion.', 'malformed one'])
        expect(shown).toContain(words);
  });

  it('is no longer listed as rejected once it is mended', async () => {
    const { submit, report } = await started();
    const slip = flaw({ ...cite('app.js', 7), line: 8 });
    await submit({ findings: [slip, { ...slip, title: 'Another' }] });
    await submit({ findings: [OWNERSHIP] });
    const { rejected, review: reviewed } = await report();
    expect([rejected.length, reviewed?.claims?.map((claim) => claim.replaced_by)]).toEqual([
      1,
      ['c3', undefined, undefined],
    ]);
  });

  it('is listed once if it is refused twice', async () => {
    const { submit, report } = await started();
    for (const line of [8, 9, 8]) await submit({ findings: [flaw({ ...cite('app.js', 7), line })] });
    const { rejected, review: reviewed } = await report();
    expect([rejected.length, reviewed?.claims?.map((claim) => claim.replaced_by)]).toEqual([
      1,
      ['c3', 'c3', undefined],
    ]);
  });

  const NOTES = {
    'app.py': lines(
      'import flask, sqlite3',
      'app = flask.Flask(__name__)',
      "db = sqlite3.connect('notes')",
      'def notes():',
      "    rows = db.execute('SELECT text FROM notes')",
      '    return rows.fetchone()',
      "@app.post('/add')",
      'def add():',
      "    db.execute('INSERT INTO notes VALUES (?)', [vendor.text()])",
      "@app.get('/page')",
      'def page():',
      '    note = notes()',
      "    return flask.render_template('page.html', note=note[0])",
      "@app.get('/plain')",
      'def plain():',
      '    note = notes()',
      "    return '<p>' + note[0]",
    ),
    'templates/page.html': lines('<p>{{ note | safe }}</p>'),
  };

  it('confirms a finding by a path from a write, and its words and rating are in every format', async () => {
    const { at, submit, report } = await started(NOTES);
    const stored = (...rest: ReturnType<typeof at>[]) => ({
      ...flaw(at('app.py', 9), { ...at('app.py', 5), stored: true } as ReturnType<typeof at>, ...rest),
      ...{ cwe: 79, severity: 'critical', title: 'A note runs scripts', message: 'Any visitor can plant one.' },
    });
    const { accepted } = await submit({
      findings: [stored(at('app.py', 13), at('templates/page.html', 1)), stored(at('app.py', 17))],
    });
    expect(accepted).toMatchObject([{ status: 'merged' }, { status: 'merged' }]);
    const made = await report();
    const said = { severity: 'critical', message: 'Any visitor can plant one.' };
    const confirmed = { origin: 'engine', severity: 'high', confidence: 'medium', merged_claims: [said] };
    expect(made.findings.filter(({ cwe }) => cwe === 79)).toMatchObject([confirmed, confirmed]);
    expect(made.review?.claims).toMatchObject([said, said]);
    for (const format of ['text', 'markdown', 'html', 'sarif'] as const)
      expect(await renderReport(made, format), format).toMatch(/rates it critical.*A note runs scripts.*can plant one/);
  });

  it('may dispute with a guard deep in a callee or in a declaration, or as a repeat', async () => {
    const { at, submit, report } = await started({
      'app.js': lines(
        "const app = require('express')();",
        "const MODE = 'strict';",
        'function inner() { return 1; }',
        'function outer() { return inner(); }',
        '',
        ...[...'abcdefghijkl'].map((name) => `app.get('/${name}', (req) => { outer(); eval(req.query.${name}); });`),
      ),
    });
    const ids = (await report()).findings.map(({ id }) => id);
    const dispute = (index: number, more: object) => ({ finding_id: ids[index], reason: 'See there.', ...more });
    const { rejected } = await submit({
      disputes: [
        dispute(0, { guard: at('app.js', 3) }),
        dispute(10, { guard: at('app.js', 2) }),
        dispute(11, { repeats: ids[1] }),
        dispute(1, { repeats: ids[1] }),
        dispute(2, { repeats: 'f-0' }),
      ],
    });
    expect(rejected.map(({ path }) => path)).toEqual(['disputes[3]', 'disputes[4]']);
    const made = await report();
    expect(made.findings[0]?.disputed?.guard).toEqual({ ...at('app.js', 3), note: 'the guard' });
    expect(await renderReport(made, 'text')).toMatch(/app.js:16 \(disputed\).*\n.*app.js:17 \(disputed as a repeat\)/);
    expect(await renderReport(made, 'html')).toContain(`as a repeat of ${ids[1]}`);
    const findings = made.findings.map((one, index) => (index === 11 ? { ...one, title: 'A title of its own' } : one));
    expect(await renderReport({ ...made, findings }, 'text')).toMatch(/A title of its own.*\n.*app.js:17/);
  });

  it('is told once of a doubtful finding that no item shows, and later that it is confirmed', async () => {
    const { store, id, at, item, submit } = await started({
      'app.js': expressApp(flawedRoute('a')),
      'docker-compose.yml': lines('services:', '  db:', '    environment:', '      POSTGRES_PASSWORD: postgres'),
    });
    const rowsOf = (known: string[] = []) => known.filter((row) => row.includes('docker-compose.yml:4'));
    expect(rowsOf(item.known)).toEqual([expect.stringContaining('(low confidence)')]);
    await submit({ findings: [{ ...flaw(at('docker-compose.yml', 4)), cwe: 798 }, {}] });
    await review.releaseItem(store, id, item.id);
    expect(rowsOf((await review.nextItem(store, id)).item?.known)).toEqual([expect.stringContaining('(confirmed)')]);
  });

  it('confirms a finding of low confidence, until a verifier refutes that', async () => {
    const { at, item, next, submit, report } = await started({
      'app.js': expressApp(
        "app.get('/a', (req, res) => { try { go(); } catch (error) { res.json({ error: error.message }); } });",
      ),
    });
    const [known] = (await report()).findings;
    expect(item.known).toEqual([expect.stringContaining('(low confidence)')]);
    const again = { findings: [{ ...flaw(at('app.js', known!.line)), cwe: known!.cwe }] };
    expect((await submit(again)).accepted).toMatchObject([{ reason: expect.stringContaining('confirms it') }]);
    expect((await report()).findings).toMatchObject([
      { id: known!.id, confidence: 'medium', also_reported_by: ['model'] },
    ]);
    const batch = (await next({ verify: true, reviewer: 'second' })).item!;
    await submit({ verdicts: [{ claim: 1, verdict: 'refuted', reason: 'Its text is fixed.' }] }, batch.id);
    await submit(again);
    expect((await report()).findings).toEqual([known]);
  });

  it('is told which link lowered its confidence, and may be sent again without it', async () => {
    const { submit, report } = await started();
    const [start, end] = [cite('jobs/tax.js', 5), cite('data/orders.js', 3)];
    expect(receiptText(await submit({ findings: [flaw(start, end)] }))).toMatch(
      /note: findings\[0\] has low confidence.*jobs\/tax.js:5 to data\/orders.js:3/,
    );
    expect((await submit({ findings: [flaw(end)] })).notes).toEqual([]);
    expect((await report()).findings.filter(({ cwe }) => cwe === 639)).toMatchObject([{ confidence: 'medium' }]);
  });

  it('decides a sink on its line under a kindred CWE, and not under one that asks another question', async () => {
    const { at, submit, report } = await started(SHOP);
    await submit({ findings: [{ ...flaw(at('app.js', 19)), cwe: 470 }, flaw(at('app.js', 6))] });
    const verdicts = Object.fromEntries((await report()).sinks.map(({ line, verdict }) => [line, verdict]));
    expect(verdicts).toEqual({ 6: 'undecided', 19: 'reached' });
  });

  it('is merged with a known debug mode under either of its numbers', async () => {
    const { at, submit } = await started({
      'app.py': lines('from flask import Flask', 'app = Flask(__name__)', 'app.run(debug=True)'),
    });
    const { accepted } = await submit({ findings: [215, 489].map((cwe) => ({ ...flaw(at('app.py', 3)), cwe })) });
    expect(accepted.map(({ status }) => status)).toEqual(['merged', 'merged']);
  });

  it('may pass through storage, call a sink safe, and explain a credential without its value', async () => {
    const { at, submit, report, item, store, id } = await started(SHOP);
    const sink = item.subjects.find(({ kind, line }) => kind === 'sink' && line === 19)?.sink_id;
    const credential = { ...flaw(at('app.js', 4)), cwe: 798, message: 'The PIN correct-horse opens every till.' };
    const { rejected } = await submit({
      findings: [{ ...flaw(at('app.js', 14), at('app.js', 17)), cwe: 200 }, credential],
      safe_sinks: [{ sink_id: sink, reason: 'The vendor is trusted.', evidence: [at('app.js', 19)] }],
    });
    expect(rejected).toEqual([]);
    const made = await report();
    expect(made.findings.find(({ cwe }) => cwe === 200)).toMatchObject({
      confidence: 'medium',
      evidence: [{}, { stored: true }],
    });
    expect(made.findings.find(({ cwe }) => cwe === 798)?.message).toBe('The PIN [masked] opens every till.');
    const blobs = store.runs.events<{ blob?: string }>(id).flatMap(({ data }) => data.blob ?? []);
    expect(blobs.map((blob) => store.blobs.text(blob)).join()).not.toContain('correct-horse');
    await submit({ findings: [{ ...flaw(at('app.js', 4)), cwe: 521 }] });
    expect(JSON.stringify(await report())).not.toContain('correct-horse');
    expect(made.sinks.at(-1)).toMatchObject({ verdict: 'undecided', opinion: { reason: 'The vendor is trusted.' } });
    expect(await renderReport(made, 'text')).toContain('A model takes it to be safe: The vendor is trusted.');
  });

  it('is verified only by another context, and a dispute needs no guard and removes nothing', async () => {
    const { item, next, submit, report, store, id } = await started();
    const finding = /f-\w+/.exec(item.known.join())?.[0];
    const repeat = { ...flaw(cite('app.js', 13)), cwe: 77 };
    const { accepted } = await submit({
      findings: [OWNERSHIP, repeat],
      disputes: [{ finding_id: finding, reason: 'It is dead code.' }],
    });
    expect(accepted[1]).toMatchObject({ status: 'merged', merged_into: finding });
    expect((await report()).findings).toMatchObject([{ disputed: { verified: false } }, { verified: false }]);

    await expect(next({ verify: true })).rejects.toThrow('needs a name');
    expect((await next({ verify: true, reviewer: 'agent' })).item).toBeNull();
    const batch = (await next({ verify: true, reviewer: 'second' })).item!;
    expect([batch.claims.length, (await next({ verify: true, reviewer: 'third' })).item]).toEqual([2, null]);
    const verdicts = [
      { claim: 1, verdict: 'refuted', reason: 'It is a live route.' },
      { claim: 2, verdict: 'upheld', reason: 'No owner is checked.' },
    ];
    expect((await review.submitAnswer(store, id, batch.id, { verdicts }, 'agent')).rejected).toHaveLength(2);
    expect(await submit({ verdicts }, batch.id)).toMatchObject({ rejected: [], unverified: 0 });
    expect((await report()).findings.map(({ disputed, verified }) => [disputed, verified])).toEqual([
      [undefined, undefined],
      [undefined, true],
    ]);
  });

  it('leaves the item open, and with its holder, if any part is malformed', async () => {
    const { store, id, item, next, submit, report } = await started();
    await review.releaseItem(store, id, item.id);
    await next({ reviewer: 'holder' });
    const slips = [
      ...['a: [}', 7, { sinks: 'add' }, { sinks: [{}] }, { sink: [{ symbol: 'exec' }] }].map((rules) => ({ rules })),
      { entry_points: [{}] },
      { verdicts: [{}] },
    ];
    for (const answer of [...slips, ...slips.map((slip) => ({ ...slip, findings: [OWNERSHIP] }))]) {
      const receipt = await review.submitAnswer(store, id, item.id, answer, 'late');
      expect(receipt).toMatchObject({ closed: false, open: 1, held: 1, rejected: [{}] });
      expect(receiptText(receipt)).toContain('still open');
    }
    const { run, findings } = await report();
    expect([run.stop_reason, findings.length]).toEqual(['review_open', 2]);
    expect(await submit({})).toMatchObject({ closed: true, open: 0 });
    expect(await submit({ rules: 'a: [}' })).toMatchObject({ closed: true, open: 0 });
  });

  it('is refused if a list is null', async () => {
    const { submit, report } = await started();
    await expect(submit({ findings: null })).rejects.toThrow(/not taken.*findings/);
    expect((await report()).run.stop_reason).toBe('review_open');
  });

  it('of a model is replayed whole, although a part of it was malformed', async () => {
    const [path, store] = [scratchFolder(APP), scratchStore()];
    const server = await scratchModelServer(playing({ analysis: () => submitting(OWNERSHIP, {}) }));
    for (const _run of ['asked', 'replayed'])
      expect((await auditWith(store, server, { path })).report.findings).toHaveLength(2);
  });

  it('cannot cite a file that has changed, and keeps an earlier claim whose lines only moved', async () => {
    const { path, submit, report } = await started();
    await submit({ findings: [OWNERSHIP] });
    writeFiles(path, { 'data/orders.js': `// A note.\n${APP['data/orders.js']}` });
    expect((await submit({ findings: [OWNERSHIP] })).rejected[0]?.reason).toContain('has changed');
    const { findings, run } = await report();
    expect([places(findings), run.stop_reason]).toEqual([['app.js:13', 'data/orders.js:4'], 'files_changed']);
  });

  it('vouches for no file that has changed or is new, and stays merged when lines move', async () => {
    const files = { 'app.js': `${SHOP['app.js']}app.get('/e', (req) => eval(req.query.e));\n` };
    const { path, at, item, submit, report } = await started(files);
    const sink = item.subjects.find(({ kind, line }) => kind === 'sink' && line === 19)?.sink_id;
    await submit({
      findings: [{ ...flaw(at('app.js', 20)), cwe: 94 }],
      disputes: [{ finding_id: /(f-\w+) CWE-9[45]/.exec(item.known.join())?.[1], reason: 'It is dead code.' }],
      safe_sinks: [{ sink_id: sink, reason: 'The vendor is trusted.', evidence: [at('app.js', 19)] }],
    });
    const statusesWith = async (edits: Record<string, string>) => {
      writeFiles(path, edits);
      const { run, review: reviewed } = await report();
      return [run.stop_reason, ...[...reviewed!.items, ...reviewed!.claims!].map(({ status }) => status)].join(' ');
    };
    expect(await statusesWith({ 'notes.js': 'const seen = 1;\n' })).toBe('completed reviewed merged kept kept');
    expect(await statusesWith({ 'more.js': expressApp(flawedRoute('m')) })).toBe(
      'files_changed reviewed merged kept kept',
    );
    expect(await statusesWith({ 'app.js': `\n\n${files['app.js']}` })).toBe(
      'files_changed left merged rejected rejected',
    );
  });
});

describe('taught rules', () => {
  const OWN_ROUTER = {
    'router.js': lines(
      'class Router {',
      '  add(method, path, handler) {',
      "    require('vendor-table').put(method + path, handler);",
      '  }',
      '}',
      'module.exports = { Router };',
    ),
    'server.js': lines(
      "const { Router } = require('./router');",
      "const { exec } = require('child_process');",
      'const router = new Router();',
      'const tidy = (text) => text.trim();',
      "router.add('GET', '/ping', (call) => exec('ping ' + tidy(call.host)));",
      '// router.remove is not written yet.',
    ),
  };
  const routes = [{ symbol: 'Router.add', methods: 0, path: 1, parameters: ['input'], why: 'It fills the table.' }];

  it('add findings at once and in later audits, and clear one only once they are committed', async () => {
    const { path, store, submit, report, audit, next } = await started(OWN_ROUTER);
    expect((await audit()).findings).toEqual([]);
    const receipt = await submit({ rules: { routes, sanitizers: [{ symbol: 'tidy', clears: 'all' }] } });
    expect(receipt.accepted.map(({ reason }) => reason)).toEqual([
      'the engine now has 1 entry point there, and 1 finding resting on it',
      'it takes effect once a person commits probative-rules.yaml',
    ]);
    expect((await next()).item?.subjects).toMatchObject([{ kind: 'entry_point', label: 'GET /ping' }]);
    const file = join(path, 'probative-rules.yaml');
    expect(readFileSync(file, 'utf8')).toContain('# From agent, for router.js:2. It fills the table.');
    gitIn(path, 'init', '--quiet');
    for (const { findings } of [await report(), await audit(), await audit({ rules: [file] })]) {
      expect(findings).toMatchObject([{ origin: 'engine', cwe: 78, rests_on: ['routes: Router.add'] }]);
    }
    const { run } = await audit();
    const logged = (type: string) => store.runs.events(run.id, { type }).map(({ data }) => data);
    expect(logged('handoff')).toMatchObject([{ summary: expect.stringContaining('1 entry point,') }]);
    expect(logged('analysis')).toMatchObject([{ reached: 1, cleared: 0, undecided: 0 }]);
    commitAll(path);
    expect((await audit()).sinks).toMatchObject([{ verdict: 'cleared' }]);
    expect((await audit({ suppressions: false })).findings).toHaveLength(1);
  });

  it('are refused unless they match real code, and are not written through a link', async () => {
    const { path, submit } = await started(OWN_ROUTER);
    const rules = {
      routes: [{ symbol: 'Router.remove' }, { symbol: 'Router.trim' }],
      sinks: [
        { symbol: 'server.host', category: 'sql' },
        { symbol: 'tidy', category: 'none' },
      ],
      sources: [{ symbol: 'acme.trim' }, { symbol: '*.*' }],
    };
    const { accepted, rejected } = await submit({ rules });
    expect(accepted).toEqual([]);
    expect(rejected.map(({ reason }) => reason).join('\n')).toMatch(
      /no line of code names remove\n.*no entry point.*\n.*resolves no call.*\n.*"none" is unknown.*\nno code names acme\n/,
    );
    symlinkSync(join(path, 'server.js'), join(path, 'probative-rules.yaml'));
    await expect(submit({ rules: { routes } })).rejects.toThrow('is a link');
  });

  it('are refused if nothing calls what they name, and add no sink where there is no call', async () => {
    const { submit, report } = await started({
      'app.js': lines(
        "const app = require('express')();",
        "const limit = require('vendor').limit;",
        'function add(a, b) { return a + b; }',
        'function show(req, res) { res.end(); }',
        'function run(text) { return text; }',
        'class Table { put(text) { return text; } }',
        "app.get('/a', show);",
        "app.get('/b', (req) => { run(req.query.b); });",
        'module.exports = { add, Table };',
      ),
      'tool.py': lines('def store(text):', '    return text'),
    });
    const sink = (symbol: string) => ({ symbol, category: 'sql', argument: 0 });
    const idle = ['add', 'show', 'Table.put', 'store', 'vendor.limit'];
    const { accepted, rejected } = await submit({
      rules: { sinks: [...idle, 'run'].map(sink), sources: [{ symbol: 'add' }] },
    });
    expect(accepted.map(({ title }) => title)).toEqual(['sinks: run']);
    expect(rejected.filter(({ reason }) => reason.includes('resolves no call'))).toHaveLength(idle.length + 1);
    expect((await report()).sinks).toMatchObject([{ file: 'app.js', line: 8, verdict: 'reached' }]);
  });

  it('are refused if they yield no sink, or if no call passes their argument', async () => {
    const { path, submit } = await started({
      'app.js': expressApp("const acme = require('acme');", "app.get('/a', (req) => acme.run(req.query.a));"),
    });
    const sink = (argument: unknown) => ({ symbol: 'acme.run', category: 'command', argument });
    const unmet = { ...sink(0), category: 'sql', when: { argument: 3, equals: true } };
    const { accepted, rejected } = await submit({ rules: { sinks: [...[0, 5, 1, 'cmd'].map(sink), unmet] } });
    expect(accepted.map((rule) => rule.path)).toEqual(['rules.sinks[0]']);
    expect(rejected.map(({ reason }) => reason).join('\n')).toMatch(
      /argument 5.*\n.*argument 1.*\n.*argument "cmd".*\n.*no sink/,
    );
    expect(readFileSync(join(path, 'probative-rules.yaml'), 'utf8').match(/argument/g)).toHaveLength(1);
  });

  it('of every kind are refused if they change nothing, and credited only with what needs them', async () => {
    const files = {
      'app.js': expressApp(
        "const acme = require('acme');",
        "app.get('/a', (req) => acme.run(acme.open(1) + req.query.a));",
        "app.get('/b', () => acme.open(2).use(acme.read(1)));",
      ),
    };
    const { path, submit, audit } = await started(files);
    const check = (equals: number) => ({ symbol: 'acme.open', category: 'tls_off', when: { equals } });
    const sinks = [{ symbol: 'acme.run', category: 'sql' }];
    const { accepted, rejected } = await submit({
      rules: {
        sinks,
        checks: [check(1), check(2), check(3)],
        sources: [{ symbol: 'acme.read', when: { equals: 2 } }, { variable: 'use' }],
        mounts: [{ symbol: 'acme.read' }],
        aliases: [{ symbol: 'acme.use', is: 'acme.load' }],
        access: [{ symbol: 'acme.use', is: 'signed_in' }],
      },
    });
    expect(accepted.map(({ reason }) => reason)).toEqual([
      'the engine now has 1 sink there, and 1 finding resting on it',
      ...Array(2).fill('the engine now has 1 finding resting on it'),
    ]);
    expect(rejected.map(({ reason }) => reason).join('\n')).toMatch(/^.*no flaw.*(\n.*same without it.*){5}$/);

    writeFiles(path, { 'probative-rules.yaml': JSON.stringify({ sinks, checks: [check(1), check(3), check(2)] }) });
    expect((await audit()).findings.map(({ rests_on: rules }) => rules)).toEqual([
      ['sinks: acme.run'],
      ['checks: acme.open'],
      ['checks: acme.open (3)'],
    ]);
  });

  it("match no other object's method by its name alone", async () => {
    const { submit, report } = await started({
      'app.js': lines(
        "const app = require('express')();",
        'class Db { run(text) { return text; } }',
        'class Job { run(text) { return text; } send(text) { return text; } }',
        "app.get('/a', (req) => { new Db().run(req.query.a); });",
        "app.get('/b', (req) => { new Job().run(req.query.b); new Job().send(req.query.b); });",
        "app.get('/c', () => { require('acme').run('c'); });",
      ),
    });
    const sinks = ['Db.run', 'Db.send', 'run', '*.run'].map((symbol) => ({ symbol, category: 'ldap' }));
    const { accepted, rejected } = await submit({ rules: { sinks } });
    expect(accepted.map(({ reason }) => reason)).toEqual([expect.stringContaining('1 sink there, and 1 finding')]);
    expect(rejected.map(({ reason }) => reason).join('\n')).toMatch(/no call.*\n.*2 functions.*\n.*any object/);
    expect((await report()).sinks).toMatchObject([{ line: 4, verdict: 'reached' }]);
  });

  it.each([
    {
      'app.js': lines(
        "const app = require('express')();",
        "const registry = require('acme');",
        'class Db { run(text) { return text; } }',
        "app.get('/a', (req) => { registry.get('db').run(req.query.a); });",
        "app.get('/b', (req) => { registry.get('db').run('b'); registry.run(req.query.b); });",
      ),
    },
    {
      'app.py': lines(
        'import flask, acme',
        'app = flask.Flask(__name__)',
        "@app.route('/a')",
        "def a(): acme.get('db').run(flask.request.args['a'])",
        'class Db:',
        '    def run(self, text): return text',
      ),
    },
  ] as Record<string, string>[])('leave a sink undecided where its receiver has no known type: %#', async (files) => {
    const { submit, report } = await started(files);
    expect((await submit({ rules: { sinks: [{ symbol: 'Db.run', category: 'ldap' }] } })).rejected).toEqual([]);
    expect((await report()).sinks).toMatchObject([{ line: 4, verdict: 'undecided' }]);
  });

  it('add a route to the access map at once, and a guard only once it is committed', async () => {
    const server = OWN_ROUTER['server.js'].replace("'/ping',", "'/ping', require('vendor-door').shut,");
    const { path, store, submit } = await started({ ...OWN_ROUTER, 'server.js': server });
    expect((await submit({ rules: { routes, access: [{ symbol: 'shut', is: 'signed_in' }] } })).rejected).toEqual([]);
    const levels = async () => (await mapAccess(store, { path })).report.access.map(({ level }) => level);
    expect(await levels()).toEqual([expect.stringMatching(/^(open|unknown)$/)]);
    gitIn(path, 'init', '--quiet');
    commitAll(path);
    expect(await levels()).toEqual(['signed_in']);
  });

  it('cannot clear a sink by way of a section that usually adds', async () => {
    const rules =
      'sources:\n  - { symbol: express.Request.query, origin: random }\npasses:\n  - { symbol: clean, from: 1 }\n';
    const app = expressApp('const clean = (text) => text;', "app.get('/a', (req) => eval(clean(req.body.a)));");
    const path = scratchFolder({ 'app.js': app, 'probative-rules.yaml': rules });
    const findingsOf = async () => (await auditProject(scratchStore(), { path })).report.findings.length;
    expect(await findingsOf()).toBe(1);
    gitIn(path, 'init', '--quiet');
    commitAll(path);
    expect(await findingsOf()).toBe(0);
  });
});

it('says that a fix holds only if the sink is cleared and nothing is new', async () => {
  const route = (body: string) => ({ 'app.js': expressApp("app.get('/a', (req) => {", `  ${body}`, '});') });
  const { path, store, id, report } = await started(route('eval(req.query.a);'));
  const finding = (await report()).findings[0]!.id;
  const after = async (body: string) => {
    writeFiles(path, route(body));
    const { holds, status, new_findings: added } = await checkFix(store, id, finding);
    return [holds, status, added.length];
  };
  expect(await after('eval(req.query.a.trim());')).toEqual([false, 'still_there', 0]);
  expect(await after('eval(vendor.read());')).toEqual([false, 'unproven', 0]);
  expect(await after("eval('1'); require('fs').readFileSync(req.query.a);")).toEqual([false, 'fixed', 1]);
  expect(await after("eval('1');")).toEqual([true, 'fixed', 0]);
});

describe('a fix is not proved', () => {
  const app = (inside: string, call: string) => ({
    'app.js': lines(
      "const app = require('express')();",
      `function send(sql, more) { return require('acme').go(${inside}); }`,
      'function run(sql, more) { return send(sql, more); }',
      "app.get('/a', (req) => {",
      `  ${call};`,
      '});',
    ),
  });
  const FLAWED = app('sql', "run('select ' + req.query.a)");
  const [MOVED, MENDED] = [app('sql + more', "run('select ', req.query.a)"), app('sql', "run('select 1')")];
  const rules = { sinks: [{ symbol: 'run', category: 'sql', argument: 0 }] };

  it('by moving the text inside a taught sink', async () => {
    const { path, store, id, submit, report } = await started(FLAWED);
    await submit({ rules });
    const finding = (await report()).findings[0]!.id;
    writeFiles(path, MOVED);
    const doubt = { holds: false, status: 'unproven', reason: expect.stringContaining('inside it') };
    expect(await checkFix(store, id, finding)).toMatchObject(doubt);
    writeFiles(path, MENDED);
    expect(await checkFix(store, id, finding)).toMatchObject({ holds: true });
  });

  it('by giving the input to another argument, or to an unknown call beside the sink', async () => {
    const { path, store, id, submit, report } = await started(app('sql + more', "run('select ' + req.query.a)"));
    await submit({ rules });
    const finding = (await report()).findings[0]!.id;
    const checked = async (call: string) => {
      writeFiles(path, app('sql + more', call));
      return checkFix(store, id, finding);
    };
    const doubt = (words: string) => ({ status: 'unproven', reason: expect.stringContaining(words) });
    expect(await checked("run('select ', req.query.a)")).toMatchObject(doubt('another argument'));
    expect(await checked("run('begin'); require('acme').go(req.query.a)")).toMatchObject(doubt('has no model'));
    expect(await checked("run('select ', 1)")).toMatchObject({ holds: true });
  });

  it('by editing a value that a taught sink reads', async () => {
    const files = (call: string, { mode = 'a', tail = "''", other = '1' } = {}) => ({
      'settings.js': `module.exports = { mode: '${mode}', other: ${other} };`,
      'app.js': `${app('sql + SUFFIX + state.tail', call)['app.js']}${lines(
        "const { mode } = require('./settings');",
        "const SUFFIX = ' ' + mode;",
        `const state = { tail: ${tail} };`,
      )}`,
    });
    const { path, store, id, submit, report } = await started(files("run('select ' + req.query.a)"));
    await submit({ rules });
    const finding = (await report()).findings[0]!.id;
    const checked = async (...edit: Parameters<typeof files>) => {
      writeFiles(path, files(...edit));
      return (await checkFix(store, id, finding)).status;
    };
    expect(await checked("run('select 1')", { tail: 'process.argv[2]' })).toBe('unproven');
    expect(await checked("run('select 1')", { mode: 'b' })).toBe('unproven');
    expect(await checked("state.tail = req.query.a; run('select ')")).toBe('unproven');
    expect(await checked("const { b } = req.query;\n  run('select 1')", { other: '2' })).toBe('fixed');
  });

  const python = (call: string, { body = 'return link.send(text + order, values)', setting = '1' } = {}) => ({
    'settings.json': `{"mode": ${setting}}`,
    'store.py': lines(
      'import acme, json',
      "link = acme.dial(json.load(open('settings.json')))",
      'def sort_by(name):',
      '    global order',
      '    order = name',
      'class Db:',
      '    def run(self, text, values=()):',
      `        ${body}`,
    ),
    'app.py': lines(
      'import flask, store',
      'app = flask.Flask(__name__)',
      "@app.route('/a')",
      'def find():',
      "    word = flask.request.args['a']",
      "    column = 'id'",
      `    ${call.replace('RUN', 'store.sort_by(column); store.Db().run')}`,
    ),
  });
  const checker = async (options = {}) => {
    const { path, store, id, submit, report } = await started(python("RUN('select ' + word)", options));
    await submit({ rules: { sinks: [{ symbol: 'Db.run', category: 'sql', argument: 0 }] } });
    const finding = (await report()).findings[0]!.id;
    return async (call: string, edit = {}) => {
      writeFiles(path, python(call, { ...options, ...edit }));
      return (await checkFix(store, id, finding)).status;
    };
  };

  it('by giving input to a setter, or editing a file of settings, but is by binding values', async () => {
    const checked = await checker();
    expect(await checked("column = word; RUN('select 1')")).toBe('unproven');
    expect(await checked("RUN('select 1')", { setting: '2' })).toBe('unproven');
    expect(await checked("RUN('select ', word)")).toBe('unproven');
    expect(await checked("word = word.strip(); RUN('select ?', [word])")).toBe('fixed');
  });

  it.each([
    'return link.send(text % values)',
    'return link.send(acme.format(text, values))',
    'full = acme.format(text, values); link.send(full)',
  ])('by passing values to a wrapper that does: %s', async (body) => {
    expect(await (await checker({ body }))("RUN('select %s', [word])")).toBe('unproven');
  });

  it('by sending the input to a sink that was undecided already', async () => {
    const files = (call: string) => ({
      'app.js': expressApp(
        lines(
          "const { exec, execFile } = require('child_process');",
          "function pack(name) { execFile('tar', ['cf', '-', name]); }",
          "app.get('/a', (req) => pack(req.query.a));",
          `app.get('/b', (req) => { ${call}; });`,
        ),
      ),
    });
    const { path, store, id, report } = await started(files("exec('tar cf - ' + req.query.b)"));
    const finding = (await report()).findings[0]!.id;
    const checked = async (call: string) => {
      writeFiles(path, files(call));
      return (await checkFix(store, id, finding)).status;
    };
    expect([await checked('pack(req.query.b)'), await checked("exec('tar cf - all')")]).toEqual(['unproven', 'fixed']);
  });

  it('by leaving the input in shared state, or by one more call of a doubtful helper', async () => {
    const files = (call: string) => ({
      'jobs.js': lines(
        'const list = [];',
        'exports.add = (job) => list.push(job);',
        "exports.run = () => require('child_process').exec(list.shift() + process.env.JOB);",
      ),
      'app.js': expressApp(
        lines(
          "const { exec, execFile } = require('child_process');",
          "const jobs = require('./jobs');",
          "function pack(name) { execFile('tar', ['cf', '-', name]); }",
          "function list(name) { execFile('tar', ['tf', '-', name]); }",
          `app.get('/b', (req) => { const { a, b } = req.query; pack(a); list('all'); ${call}; });`,
        ),
      ),
    });
    const { path, store, id, report } = await started(files("exec('tar cf - ' + b)"));
    const finding = (await report()).findings[0]!.id;
    const mistakes = [
      'jobs.add(b)',
      'process.env.JOB = b',
      'app.locals.job = b',
      "app.set('job', b)",
      "require('fs').writeFileSync('job', b)",
      "require('mysql2').createPool({}).execute('insert into jobs values (?)', [String(b)])",
      'pack(b)',
      'list(b)',
    ];
    for (const call of [...mistakes, "jobs.add('all')"]) {
      writeFiles(path, files(call));
      expect((await checkFix(store, id, finding)).status, call).toBe(mistakes.includes(call) ? 'unproven' : 'fixed');
    }
  });

  it('by swapping one write to shared state for another, or by leaving the work to a reader of an old one', async () => {
    const ping = "exec('ping ' + req.query.a)";
    const kept = "app.set('last', req.query.a); process.env.USER = req.query.b";
    const files = (code: string) => ({ 'app.js': expressApp(`app.get('/a', (req) => { ${code}; });`) });
    const { path, store, id, report } = await started(files(`${kept}; ${ping}`));
    const finding = (await report()).findings[0]!.id;
    const edits = {
      "app.set('host', req.query.a); process.env.USER = req.query.b; exec('ping')": 'unproven',
      "app.set('last', req.query.a); process.env.USER = req.query.a; exec('ping')": 'unproven',
      [`${kept}; app.set('host', req.query.a); exec('ping')`]: 'unproven',
      [kept]: 'unproven',
      [`${kept}; exec('ping')`]: 'fixed',
      'process.env.USER = req.query.b': 'fixed',
    };
    for (const [code, status] of Object.entries(edits)) {
      writeFiles(path, files(code));
      expect((await checkFix(store, id, finding)).status, code).toBe(status);
    }
  });

  it.each([
    ['a.php', (code: string) => `<?php $a = $_GET['a']; ${code};`, 'system($a)', "$_SESSION['job'] = $a"],
    [
      'A.java',
      (code: string) =>
        lines(
          'import org.springframework.web.bind.annotation.*;',
          '@RestController class A { @GetMapping("/a")',
          `void a(@RequestParam String a, javax.servlet.http.HttpSession own) { ${code}; } }`,
        ),
      'Runtime.getRuntime().exec(a)',
      'own.setAttribute("job", a)',
    ],
  ])('by leaving the input in the session: %s', async (name, write, flawed, moved) => {
    const { path, store, id, report } = await started({ [name]: write(flawed) });
    const finding = (await report()).findings[0]!.id;
    writeFiles(path, { [name]: write(moved) });
    expect((await checkFix(store, id, finding)).reason).toContain('shared state (job)');
  });

  it('and a template that gets input and is not read is a blind spot', async () => {
    const calls = ["'raw.dot', req.query", "'gone', req.query", "'safe', req.query", "'gone', { name: 'a' }"];
    const code = expressApp(...calls.map((call, at) => `app.get('/${at}', (req, res) => res.render(${call}));`));
    const path = scratchFolder({ 'app.js': code, 'views/raw.dot': '{{= it.name }}', 'views/safe.ejs': '<%= name %>' });
    const { report } = await auditProject(scratchStore(), { path });
    const spots = report.project_map.coverage_report.blind_spots.filter(({ kind }) => kind === 'dynamic_call');
    expect(spots.map(({ line = 0 }) => code.split('\n')[line - 1])).toEqual(
      calls.slice(0, 2).map((call) => expect.stringContaining(call)),
    );
  });

  it('by moving a page into a template that is not read', async () => {
    const files = (reply: string) => ({
      'app.js': expressApp(`app.get('/a', (req, res) => res.${reply});`),
      'views/raw.dot': '<p>{{= it.name }}</p>',
      'views/safe.ejs': '<p><%= name %></p>',
    });
    const { path, store, id, report } = await started(files("send('<p>' + req.query.a)"));
    const finding = (await report()).findings[0]!.id;
    const checked = async (view: string) => {
      writeFiles(path, files(`render('${view}', { name: req.query.a })`));
      return (await checkFix(store, id, finding)).status;
    };
    expect([await checked('raw.dot'), await checked('safe')]).toEqual(['unproven', 'fixed']);
  });

  it('in a comparison either, or once the rule that found the flaw is gone', async () => {
    const [path, store] = [scratchFolder({ ...FLAWED, 'probative-rules.yaml': JSON.stringify(rules) }), scratchStore()];
    const audit = async (options = {}) => (await auditProject(store, { path, ...options })).report;
    const baseline = join(scratchFolder({ 'report.json': JSON.stringify(await audit()) }), 'report.json');
    const having = (status: string) => ({ fixed: [], unproven: [{ status }] });
    writeFiles(path, MOVED);
    expect((await audit({ baseline })).comparison).toMatchObject(having('undecided'));
    writeFiles(path, { ...app('sql', "run('select  ' + req.query.a.trim())"), 'probative-rules.yaml': '{}' });
    expect((await audit({ baseline })).comparison).toMatchObject(having('not_sought'));

    writeFiles(path, { ...FLAWED, 'probative-rules.yaml': JSON.stringify(rules) });
    gitIn(path, 'init', '--quiet');
    commitAll(path);
    writeFiles(path, MOVED);
    expect((await audit({ diff: 'HEAD' })).comparison).toMatchObject(having('undecided'));
  });

  it("by the engine's silence about a flaw that only a reviewer saw", async () => {
    const flawed = app('sql', "eval(require('acme').read(req.query.a))");
    const { path, store, id, at, submit, report } = await started(flawed);
    const sink = (await report()).sinks[0]!.id;
    const findings = [{ ...flaw(at('app.js', 5)), cwe: 862, sink_id: sink }];
    await submit({ findings });
    const finding = (await report()).findings.find(({ cwe }) => cwe === 862)!.id;
    writeFiles(path, app('sql', "eval('1')"));
    expect(await checkFix(store, id, finding)).toMatchObject({ reason: expect.stringContaining('not the flaw of') });
  });
});

it('rejects the opinion that a sink is safe once a finding reaches it', async () => {
  const files = { 'app.js': lines("require('acme').listen((job) => {", '  eval(job.text);', '});') };
  const { at, submit, report } = await started(files);
  const sink = (await report()).sinks[0]!.id;
  await submit({ safe_sinks: [{ sink_id: sink, reason: 'Only we send jobs.', evidence: [at('app.js', 1)] }] });
  expect((await report()).review?.claims).toMatchObject([{ status: 'kept' }]);
  await submit({ findings: [{ ...flaw(at('app.js', 2)), cwe: 94, sink_id: sink }] });
  expect((await report()).rejected).toMatchObject([
    { reason: 'that sink is now reached', message: 'Only we send jobs.' },
  ]);
});

it('rejects an opinion once a setting or a caller changes, and in its own receipt if a rule decides the sink', async () => {
  const files = {
    'job.js': lines("const config = require('./config');", 'exports.go = (text) => eval(text + config.tail);'),
    'main.js': lines("require('./job').go(require('acme').next());"),
    'config.json': '{"tail": ""}',
    'other.js': 'exports.size = 1;',
  };
  const { path, at, submit, report } = await started(files);
  const opinion = { sink_id: (await report()).sinks[0]!.id, reason: 'Ours.', evidence: [at('job.js', 2)] };
  await submit({ safe_sinks: [opinion] });
  const after = async (file: keyof typeof files) => {
    writeFiles(path, { ...files, [file]: `${files[file]} ` });
    return (await report()).review?.claims[0]?.status;
  };
  expect([await after('config.json'), await after('main.js'), await after('other.js')]).toEqual([
    'rejected',
    'rejected',
    'kept',
  ]);
  writeFiles(path, files);
  const { rejected } = await submit({ safe_sinks: [opinion], rules: { sources: [{ symbol: 'acme.next' }] } });
  expect(rejected).toMatchObject([{ path: 'safe_sinks[0]', reason: 'that sink is now reached' }]);
});

it("keeps a rejected claim's words in the report, less any secret", async () => {
  const { submit, report, at } = await started();
  const quote = "const door = 'opensesame';";
  await submit({
    findings: [
      { ...flaw({ ...at('app.js', 7), line: 700 }), message: 'Misplaced.' },
      { title: 'Door', message: 'It opens with opensesame.', evidence: [{ quote }] },
    ],
    disputes: [{ finding_id: 'f-none', reason: 'Unreachable.' }],
    rules: { sinks: [{ symbol: 'absent', category: 'sql', why: 'It queries.' }] },
  });
  const whole = await report();
  const words = ['Misplaced.', `It opens with ${MASK}.`, 'Unreachable.', 'It queries.'];
  expect(whole.review?.claims?.map(({ message }) => message)).toEqual(words);
  expect(whole.rejected.map(({ message }) => message)).toEqual(words);
  for (const format of ['text', 'markdown', 'html'] as const)
    expect(await renderReport(whole, format)).toContain('In its words: Misplaced.');
});

it('runs from the command line, and names the fault in bad input', async () => {
  const cwd = scratchFolder(APP);
  const call = (args: string[], input?: string) => probative(['review', ...args, '--format', 'json'], { cwd, input });
  const { run, items } = JSON.parse((await call(['start', '.'])).stdout);
  const taken = await Promise.all([call(['next', run.id]), call(['next', run.id])]);
  const handed = taken.flatMap(({ stdout }) => JSON.parse(stdout).item ?? []);
  expect([items, handed.length]).toEqual([1, 1]);
  const submit = (input: string) => call(['submit', run.id, handed[0].id], input);
  const repeated = await submit('{\n\t"findings": [{}],\n\t"findings": []\n}');
  expect([repeated.code, repeated.stderr]).toEqual([2, expect.stringMatching(/answer:3: .*unique/)]);
  expect(await submit('{"finding": []}')).toMatchObject({ code: 2, stderr: expect.stringContaining('"finding"') });
  expect(JSON.parse((await submit(JSON.stringify({ findings: [OWNERSHIP] }))).stdout).accepted).toHaveLength(1);
  const { code, stdout } = await call(['report', run.id]);
  expect([code, JSON.parse(stdout).findings.length]).toEqual([0, 2]);
});

it('serves the audit, the review and triage over MCP', async () => {
  const cwd = scratchFolder(APP);
  gitIn(cwd, 'init', '--quiet');
  commitAll(cwd);
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode: 'auto' } });
  const env = process.env as Record<string, string>;
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], cwd, env }));
  onTestFinished(() => client.close());
  const call = async (name: string, input = {}): Promise<any> => {
    const result = await client.callTool({ name, arguments: input });
    return result.structuredContent ?? result.content;
  };
  const { tools } = await client.listTools();
  expect(JSON.stringify(tools).length).toBeLessThan(10_000);
  const documented = readFileSync(new URL('../docs/review.md', import.meta.url), 'utf8');
  expect(tools.filter(({ name }) => !documented.includes(`\`${name}\``))).toEqual([]);

  const run = (await call('review_start')).run.id;
  const { item } = await call('review_next', { run });
  expect((await call('review_submit', { run, item: item.id, findings: [OWNERSHIP] })).accepted).toHaveLength(1);
  const { findings } = await call('review_report', { run });
  expect((await call('get_finding', { run, id: findings[1].id })).origin).toBe('model');
  expect((await call('explain_line', { path: 'app.js', line: 13 })).status).toBe('reported');
  expect((await call('access_map', { route: 'orders' })).access).toMatchObject([{ path: '/orders/:id' }]);
  expect((await call('diff')).findings).toEqual([]);
  expect((await call('check_fix', { run, id: findings[0].id })).status).toBe('still_there');
  await call('triage', { id: findings[0].id, status: 'accepted_risk', reason: 'It is internal.' });
  expect((await call('audit')).summary).toContain('1 suppressed: 1 accepted risk.');
});
