import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { nextItem, startReview, submitAnswer } from '../../../src/app/review/review.js';
import { Store } from '../../../src/store/store.js';
import { APP, cite, OWNERSHIP, playing } from '../../support/audit-model.js';
import { callTool } from '../../support/model-server/index.mjs';
import { writeFiles } from '../../support/scratch.js';
import { FILES, firstAudit, HEAD, HOSTILE_FILE, route } from './project.js';
import {
  app,
  area,
  check,
  eventually,
  field,
  follow,
  HOSTILE,
  MODEL,
  model,
  open,
  page,
  press,
  row,
  rowsOf,
  see,
  tab,
  table,
} from './rig.js';

area('an audit', () => {
  let report: any;
  let base: string;
  const edit = (files: Record<string, string>): void => writeFiles(join(app.cwd, 'app'), files);
  beforeAll(async () => {
    report = await firstAudit();
    base = `/audits/${report.run.id}`;
  });
  afterAll(() => edit(FILES));

  test('shows its map, its log, and hostile code as text', async () => {
    await open(base);
    await see(/express/i, '.facts');
    await check('audit-overview');
    for (const [name, text] of [
      ['Entry points', '/hello'],
      ['Blind spots', 'report.hs'],
      ['Log', 'handoff'],
    ] as const) {
      await tab(name);
      await see(text);
      await check(`audit-${name}`);
    }
    await tab('Sinks');
    await field('verdict').selectOption('cleared');
    await see('views.js:4');
    await check('audit-sinks');
    await page.keyboard.press('Escape');
    await page.keyboard.press('/');
    await page.keyboard.type('planted');
    await see(/^0 of/);
    await field('verdict').selectOption('reached');
    await follow('See the path');
    await see(HOSTILE, '.source');
    await see('// 用户输入 \\u{202e}', '.source');
    await see(`${HOSTILE_FILE}:4`);
    await page.getByRole('list', { name: 'Path' }).getByRole('link').first().click();
    await page.keyboard.press('ArrowDown');
    await page.reload();
    await see(/^Step 2 of/);
    await page.locator('.source .current').waitFor();
    await see('const', '.source [data-token=keyword]');
    await see('Reachable by: anyone.');
    await check('audit-finding');
  });

  test('has the counts of the command line, and each leads to that many rows', async () => {
    const critical = report.findings.filter(({ severity }: any) => severity === 'critical').length;
    const { blind_spots: spots, ...coverage } = report.project_map.coverage_report;
    await open(base);
    for (const text of [`${critical} critical`, `${spots.length} blind spot`, `${coverage.skipped.length} skipped`])
      await see(text);
    expect(await page.locator('.figure strong a').allInnerTexts()).toEqual(
      [report.findings, report.sinks, report.project_map.entry_points].map(({ length }) => String(length)),
    );
    for (const overview of [base, `${base}?folder=lib`]) {
      await open(overview);
      await see('(files here)');
      const links = await page
        .locator('.figure a, td.number a')
        .evaluateAll((all) => all.map((link) => [link.getAttribute('href')!, link.textContent!]));
      for (const [href, text] of links.filter(([to]) => overview === base || /(under|in)=/.test(to!))) {
        await open(href!);
        const rows = Number(await page.getByRole('table').getAttribute('aria-rowcount')) - 1;
        expect([href, rows]).toEqual([href, Number.parseInt(text!, 10)]);
      }
    }
  });

  test('is filtered by CWE, place, id and rule, with a count', async () => {
    const { id, rule } = report.findings.find(({ cwe }: any) => cwe === 78);
    expect(report.findings.map(({ cwe }: any) => cwe)).toEqual(expect.arrayContaining([79, 798]));
    await open(`${base}/findings`);
    for (const [words, place] of [
      ['CWE-79', 'views.js:2'],
      ['cwe 798', 'settings.js:1'],
      ['views.js:2', 'views.js:2'],
      [id, 'old.js:2'],
    ]) {
      await field('Filter findings').fill(words);
      await row('Findings', place).waitFor();
      await see(`1 of ${report.findings.length}`);
    }
    await field('Filter findings').fill('');
    await field('rule').selectOption({ label: `${rule} (2)` });
    await rowsOf('Findings').toBe(2);
  });

  test('says so where a URL names no view, finding or row of it', async () => {
    for (const [path, text] of Object.entries({
      charts: 'no such page',
      'findings/1': 'no such page',
      'findings?finding=f-1': 'no finding f-1',
      'sinks?row=999': 'no row 999',
    })) {
      await open(`${base}/${path}`);
      await see(text);
    }
  });

  test('is compared as the command line compares it, whatever becomes of the files afterwards', async () => {
    edit({
      'plugins/mend.js': HEAD + route('other', "res.send('ok')"),
      'plugins/doubt.js': HEAD + route('doubt', 'eval(globalThis.elsewhere)'),
      'fresh.js': HEAD + route('fresh', "require('fs').readFileSync(req.query.file)"),
    });
    const { run, findings, comparison } = await app.json(
      'audit',
      'app',
      '--exclude',
      'deep',
      '--baseline',
      'first.json',
    );
    const expected = [
      ...findings.map(({ file, line }: any) => ['new', `${file}:${line}`]),
      ...comparison.fixed.map(({ file, line }: any) => ['fixed', `${file}:${line}`]),
      ...comparison.unproven.map(({ status, file, line }: any) => [status, `${file}:${line}`]),
      ...comparison.known.map(({ file, line }: any) => ['unchanged', `${file}:${line}`]),
    ].sort();
    expect(expected).toEqual(
      expect.arrayContaining([
        ['new', 'fresh.js:2'],
        ['fixed', 'plugins/mend.js:2'],
        ['excluded', 'lib/deep/jobs.js:2'],
        ['undecided', 'plugins/doubt.js:2'],
      ]),
    );
    const shown = () =>
      table('Difference')
        .locator('tr.leads')
        .evaluateAll((rows) => rows.map((each) => [0, 2].map((cell) => each.children[cell]!.textContent)).sort());
    for (const files of [{}, FILES]) {
      edit(files);
      await open(`/audits/${run.id}/compare`);
      await eventually(shown).toEqual(expected);
    }
    await check('audit-compare');
  });

  test('calls no finding fixed that its settings only leave out', async () => {
    writeFiles(app.cwd, { 'probative.yaml': 'audit:\n  overrides: [{ rule: cwe-798, severity: off }]\n' });
    const { run } = await app.json('audit', 'app');
    rmSync(join(app.cwd, 'probative.yaml'));
    await open(`/audits/${run.id}`);
    await see('1 left out by the settings');
    await open(`/audits/${run.id}/compare?before=${report.run.id}`);
    await row('Difference', /unchanged.*settings.js.*settings leave it out/).waitFor();
    await see(/ 0 fixed/);
  });

  test('is offered only earlier audits, and a map proves nothing', async () => {
    await app.cli('map', 'app');
    const [{ id: map }] = (await app.api('GET', '/audits')).body;
    await open(`/audits/${map}/compare?before=${report.run.id}`);
    await see(`0 fixed, 0 unchanged, ${report.findings.length} not shown to be fixed`);
    await see('the later run made only a map');
    await see('map only', '.heading');
    await open(`${base}/compare`);
    await see('This folder has no earlier full audit');
    expect(await field('Earlier audit').locator('option').count()).toBe(1);
    await open(`${base}/compare?before=${map}`);
    await see('is not earlier than this audit');
  });

  test('filters entry points by who may call them, and opens their handlers', async () => {
    await open(`${base}/entry-points?access=open&q=hello`);
    await see('open', '.badge');
    await page.getByRole('link', { name: 'Handler' }).click();
    await see('serves the route');
    await open(`${base}/entry-points?access=restricted`);
    await see('0 of ');
  });

  test('marks no line in a file that has changed since', async () => {
    edit({ 'lib/tools.js': `// One more line.\n${FILES['lib/tools.js']}` });
    for (const view of ['sinks', 'entry-points', 'findings']) {
      await open(`${base}/${view}?q=tools.js`);
      await see('The file has changed since the audit');
      await see('One more line', '.source');
      expect(await page.locator('.source .current').count()).toBe(0);
    }
    await check('audit-changed');
  });

  test('starts from ~/, leaves out each folder of a list, and is told from another folder of its name', async () => {
    writeFiles(join(app.cwd, 'other/app'), { ...APP, 'lib/a.js': 'eval(a)', 'extra/b.js': 'eval(b)' });
    model.script = playing({
      analysis: ({ text }) => {
        const dispute = {
          finding_id: /f-[0-9a-f]{16}/.exec(text)?.[0],
          reason: 'The host is checked.',
          guard: cite('app.js', 12),
        };
        return callTool('submit_review', { findings: [OWNERSHIP], disputes: [dispute] });
      },
    });
    await open('/audits');
    await field('Folder to audit').fill('~/other/app');
    await field('Patterns to exclude').fill('lib, ~/other/app/extra');
    await page.getByText('Have a model review').click();
    await field('Model').fill(MODEL);
    await field('Base URL').fill(model.url);
    await field('Most US dollars').fill('2.5');
    await page.getByText(`${MODEL} will review`).click();
    await field('Model').waitFor({ state: 'hidden' });
    await field('Goal').selectOption('map');
    await press(`Start with ${MODEL}`);
    await see('A map uses no model');
    await field('Goal').selectOption('audit');
    await check('audit-start');
    await press(`Start with ${MODEL}`);
    await see(join(app.cwd, 'other/app'), '.heading');
    await tab('Blind spots');
    for (const folder of ['lib/', 'extra/'])
      await row('Blind spots and skipped files', folder).getByText('excluded').waitFor();
    await follow('Audits');
    for (const folder of ['other/app', 'app']) await see(join(app.cwd, folder));
  });

  test("with a model shows the model's finding, its dispute and what it reviewed", async () => {
    await follow('app');
    await tab('Findings');
    await see('Order of another user');
    await follow('disputed by a model: The host is checked.');
    await see('isKnownHost', '.source .current');
    await check('audit-dispute');
    await tab('Review');
    await see(/reviewed (\d+) of \1 item/);
    await page.getByRole('table').getByText('/orders/:id').click();
    await see('/orders/:id', '.source .current');
    await check('audit-review');
  });

  test('of an outside agent offers to bring its report up to date, and follows the command line', async () => {
    const path = join(app.cwd, 'reviewed');
    writeFiles(path, APP);
    const store = new Store(app.home);
    onTestFinished(() => store.close());
    const { id } = (await startReview(store, { path })).run;
    const { item } = await nextItem(store, id);
    await submitAnswer(store, id, item!.id, { findings: [OWNERSHIP] });
    await open(`/audits/${id}/compare?before=${report.run.id}`);
    await see('report out of date');
    await table('Difference').waitFor();
    expect(await row('Difference', 'data/orders.js:3').count()).toBe(0);
    await check('audit-outdated');
    await press('Update the report');
    await row('Difference', /new.*data\/orders\.js:3/).waitFor();
    await tab('Review');
    await row('Claims', /Order of another user.*\.\w+:\d+/)
      .getByText('not verified')
      .waitFor();

    const { item: claim } = await nextItem(store, id, { verify: true, reviewer: 'second' });
    await submitAnswer(store, id, claim!.id, { verdicts: [{ claim: 1, verdict: 'upheld', reason: 'No check.' }] });
    await see('report out of date');
    const hide = (value: boolean) =>
      page.evaluate(`Object.defineProperty(document, 'hidden', { value: ${value}, configurable: true });
        document.dispatchEvent(new Event('visibilitychange'))`);
    await hide(true);
    await app.cli('review', 'report', id).finally(() => hide(false));
    await table('Claims').getByText('not verified').waitFor({ state: 'detached' });
    await see(/1 claim: 1 kept/);
    expect(await page.innerText('main')).not.toMatch(/out of date|not shown yet/i);
  });
});
