import { readFileSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { firstAudit } from './project.js';
import {
  app,
  area,
  button,
  check,
  clickAndStay,
  eventually,
  field,
  figure,
  open,
  page,
  press,
  row,
  rowsOf,
  see,
  tab,
} from './rig.js';

area('triage', () => {
  let findings: any[];
  let base: string;
  const reasons = async () =>
    Object.fromEntries((await app.api('GET', `${base}/triage`)).body.map(({ id, reason }: any) => [id, reason]));
  const exported = async (format: string): Promise<string> => {
    await field('Format').selectOption(format);
    const [saved] = await Promise.all([page.waitForEvent('download'), press('Export')]);
    return readFileSync(await saved.path(), 'utf8');
  };
  beforeAll(async () => {
    const report = await firstAudit();
    findings = report.findings;
    base = `/audits/${report.run.id}`;
  });

  test('keeps an unsaved reason with its finding', async () => {
    const typed = async () => [await field('Decision').inputValue(), await field('Reason').inputValue()];
    await open(`${base}/findings?finding=${findings[0].id}`);
    await field('Decision').selectOption('accepted_risk');
    await field('Reason').fill('Half a thought');
    await page.reload();
    await eventually(typed).toEqual(['accepted_risk', 'Half a thought']);
    await page.keyboard.press('j');
    await eventually(typed).toEqual(['false_positive', '']);
    await page.keyboard.press('k');
    await eventually(typed).toEqual(['accepted_risk', 'Half a thought']);
    await field('Filter findings').fill('nothing has these words');
    await field('Reason').waitFor({ state: 'detached' });
    await field('Filter findings').fill('');
    await eventually(typed).toEqual(['accepted_risk', 'Half a thought']);
    await field('Decision').selectOption('false_positive');
    await field('Reason').fill('');
    expect(await page.evaluate("localStorage.getItem('probative-drafts')")).toBe('[]');
  });

  test('takes a few keys: j, t, the reason and Enter', async () => {
    await open(`${base}/findings`);
    await see(findings[0].id);
    await page.keyboard.press('j');
    await see(findings[1].id);
    await page.keyboard.press('t');
    await page.keyboard.type('只在内网使用');
    await page.keyboard.press('Enter');
    await see('1 false positive', '.tabs');
    expect(await reasons()).toEqual({ [findings[1].id]: '只在内网使用' });
    await page.keyboard.press('j');
    await see(findings[2].id);
  });

  test('follows the filter, and never reaches a finding that is hidden', async () => {
    const secret = findings.find(({ cwe }) => cwe === 798);
    await open(`${base}/findings?finding=${findings[0].id}`);
    await field('Filter findings').fill('CWE-798');
    await page.keyboard.press('Escape');
    await page.keyboard.type('tA sample key.\n');
    await eventually(reasons).toEqual({ [findings[1].id]: '只在内网使用', [secret.id]: 'A sample key.' });
    await field('Filter findings').fill('nothing has these words');
    await field('Reason').waitFor({ state: 'detached' });
  });

  test('finds a finding by its route', async () => {
    const { id, entry_points: entries } = findings.findLast((finding) => finding.entry_points.length > 0);
    await open(`${base}/findings`);
    await field('Filter findings').fill(`${entries[0].method} ${entries[0].path} ${id}`);
    await rowsOf('Findings').toBe(1);
  });

  test('makes one decision of a double click, and its reason can be edited', async () => {
    await open(`${base}/findings?finding=${findings[2].id}`);
    await field('Reason').fill('A slip');
    const again = await clickAndStay('Triage');
    await button('Reopen').waitFor();
    await again(2);
    await again();
    await field('Decision').selectOption('accepted_risk');
    expect(await field('Reason').inputValue()).toBe('A slip');
    await field('Reason').fill('Staff only.');
    await press('Save');
    await see('accepted risk', '.triage .badge');
    expect((await reasons())[findings[2].id]).toBe('Staff only.');
    await check('audit-triage');
  });

  test('overwrites no decision that was made elsewhere, until the user has seen it', async () => {
    const { id } = findings[3];
    await open(`${base}/findings?finding=${id}`);
    await field('Reason').fill('Mine.');
    await app.api('PUT', `${base}/triage/${id}`, { status: 'accepted_risk', reason: 'Theirs.', basedOn: null });
    await field('Reason').press('Enter');
    await see(/Nothing was changed.*Theirs/);
    await button('Reopen').waitFor();
    expect([(await reasons())[id], await field('Reason').inputValue()]).toEqual(['Theirs.', 'Mine.']);
    await field('Reason').press('Enter');
    await eventually(async () => (await reasons())[id]).toBe('Mine.');
  });

  test('keeps the reason typed in this tab when another tab saves its own', async () => {
    const { id } = findings[3];
    await open(`${base}/findings?finding=${id}`);
    await field('Reason').fill('tab one');
    const other = await page.context().newPage();
    await other.goto(page.url());
    const reason = other.getByLabel('Reason', { exact: true });
    await reason.fill('tab two');
    await reason.press('Enter');
    await see('tab two', '.triage .row');
    await other.close();
    expect(await field('Reason').inputValue()).toBe('tab one');
    await page.reload();
    await field('Reason').press('Enter');
    await see(/Nothing was changed.*tab two/);
    await field('Reason').press('Enter');
    await eventually(async () => (await reasons())[id]).toBe('tab one');
  });

  let later: any;

  test('shows in the overview, the list and every export, just as in a new audit', async () => {
    later = await app.json('audit', 'app', '--exclude', 'fresh.js');
    expect(later.suppressed).toHaveLength(4);
    await open(base);
    await see('1 accepted risk', '.figure');
    await see('3 false positives', '.figure');
    await see('1 accepted risk, 3 false positives', '.tabs');
    expect(await figure('Findings').locator('strong').innerText()).toBe(String(later.findings.length));
    await rowsOf('Findings').toBe(later.findings.length);
    await row('Set aside', 'Staff only.').waitFor();
    await check('audit-set-aside');
    const { findings: shown, suppressed, suppressions } = JSON.parse(await exported('json'));
    expect([shown, suppressed, suppressions]).toEqual([later.findings, later.suppressed, later.suppressions]);
    const results = JSON.parse(await exported('sarif')).runs[0].results;
    expect(results.flatMap((result: any) => result.suppressions ?? [])).toHaveLength(4);
    expect(await exported('html')).toContain('Staff only.');
    expect(await exported('triage')).toMatch(/status: false_positive\s+reason: 只在内网使用/);
    const listed = (await app.api('GET', '/audits')).body.find(({ id }: any) => base.endsWith(id));
    expect(listed.counts.findings).toBe(later.findings.length);
    await figure('Findings').getByText('1 accepted risk').click();
    await rowsOf('Findings').toBe(1);
  });

  test('is taken back in a later audit, and its reason is kept', async () => {
    await open(`/audits/${later.run.id}/findings?finding=${findings[2].id}`);
    await press('Reopen');
    await see('3 false positives', '.tabs');
    expect(await field('Reason').inputValue()).toBe('Staff only.');
    await tab('Overview');
    await rowsOf('Findings').toBe(later.findings.length + 1);
    await open(base);
    await see('3 false positives', '.figure');
  });

  test('moves on to the next open finding, or at the end to the one before', async () => {
    const { id } = later.run;
    const view = (await app.api('GET', `/audits/${id}/report`)).body;
    const ids = view.order.filter((each: string) => view.report.findings.some((finding: any) => finding.id === each));
    for (const [from, to] of [ids.slice(2, 4), ids.slice(-2).reverse()]) {
      await open(`/audits/${id}/findings?state=open&finding=${from}`);
      await see(from);
      await page.keyboard.type('tFor now.\n');
      await see(to);
      expect(new URL(page.url()).searchParams.get('finding')).toBe(to);
      await open(`/audits/${id}/findings?finding=${from}`);
      await press('Reopen');
      await see('3 false positives', '.tabs');
    }
  });

  /** Holds back each decision until the keys have been typed, as a slow store would. */
  async function typeAhead(keys: string): Promise<void> {
    let typing: Promise<void> | undefined;
    await page.route('**/triage/*', (route) => typing?.then(() => route.continue()));
    typing = page.keyboard.type(keys, { delay: 5 });
    await typing;
    await page.unrouteAll({ behavior: 'wait' });
  }

  test.each([
    ['open', 't'],
    ['', 'jt'],
  ])('loses no reason that is typed while the last is saved, in the list %j', async (state, keys) => {
    await open(`${base}/findings?state=${state}`);
    await field('Reason').fill(`First ${state}.`);
    await typeAhead(`\n${keys}`);
    await field('Reason').selectText();
    await page.keyboard.type('Second ');
    await eventually(async () => Object.values(await reasons())).toContain(`First ${state}.`);
    await page.keyboard.type(`${state}.\n`);
    await eventually(async () => Object.values(await reasons())).toEqual(
      expect.arrayContaining([`First ${state}.`, `Second ${state}.`]),
    );
  });

  test('keeps what is added to a reason while it is saved', async () => {
    await open(`${base}/findings`);
    await field('Reason').fill('Half');
    await typeAhead('\nt and whole');
    await see(/^Half\s*$/, '.triage .row');
    await page.keyboard.press('Enter');
    await see('Half and whole', '.triage .row');
  });

  test('says that a decision was refused, though the user has moved on', async () => {
    const { id } = findings[0];
    const { decisions } = (await app.api('GET', `${base}/report`)).body;
    const basedOn = decisions.find(({ entry }: any) => entry.id === id)?.revision ?? null;
    await open(`${base}/findings?finding=${id}`);
    await field('Reason').fill('Too late.');
    await app.api('PUT', `${base}/triage/${id}`, { status: 'accepted_risk', reason: 'Sooner.', basedOn });
    await typeAhead('\nj');
    await page.getByRole('link', { name: 'whose decision was not saved' }).click();
    await see(/Nothing was changed.*Sooner/);
    expect(await field('Reason').inputValue()).toBe('Too late.');
  });
});
