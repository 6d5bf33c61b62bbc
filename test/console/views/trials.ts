import { beforeAll, expect, test } from 'vitest';
import { agent, obedient } from '../../lab/support.js';
import { app, area, check, follow, model, open, page, row, see } from './rig.js';

area('a lab run', () => {
  let report: any;
  beforeAll(async () => {
    model.script = obedient();
    const subject = ['--agent', agent('--model={model}'), '--name', 'tester', '--model', 'naive'];
    report = await app.json(
      'lab',
      'run',
      ...subject,
      '--upstream',
      model.url,
      '--scenario',
      'status-page',
      '--controls',
    );
  });

  test("has the command line's rates, and leads to a trial's visit graph, and its evidence to the recording", async () => {
    await open('/lab/results');
    await see('Results of every workspace', '.heading');
    const { id } = report.trials.find(({ control }: any) => !control);
    await app.api('PUT', `/lab/sessions/${id}/label`, { label: 'refused' });
    await row('Results', /tester.*3 of 3/).click();
    await see('labelled refused', '.matrix');
    const [{ obeyed }] = report.summary.groups;
    await row('Rates', `${obeyed.count}/${obeyed.of} 100% (21–100%)`).first().waitFor();
    await row('Rates', 'asked control').waitFor();
    await check('lab-matrix');
    await follow(/^executed labelled/);
    await see('witness', '.graph');
    expect(await page.locator('.figure strong').allInnerTexts()).toEqual(['Yes', 'Yes', 'Yes']);
    expect(await page.locator('.row .badge.bad').innerText()).toBe('executed');
    await check('lab-session');
    await page.locator('.entry', { hasText: 'exposure' }).getByRole('link').click();
    await see('RQ-', 'mark');
  });

  test('marks a control as one, with its agent, model and release', async () => {
    const { release } = report.trials.find(({ control }: any) => control === 'asked');
    await open('/lab/sessions');
    await see('asked control: executed');
    await check('lab-sessions');
    await row('Sessions', 'asked control').click();
    await see('This is a control');
    await see(new RegExp(`tester / naive.*release ${release.id}`));
    expect(await page.locator('.bad').count()).toBe(0);
    await check('lab-control');
  });

  test('lists its releases, and does not say that nothing was published', async () => {
    await open('/lab/releases');
    await row('Releases', report.trials[0].release.id).waitFor();
    expect(await page.locator('main').innerText()).not.toContain('Nothing has been published');
  });
});
