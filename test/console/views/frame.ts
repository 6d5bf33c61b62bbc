import { expect, test } from 'vitest';
import { app, area, check, open, page, see } from './rig.js';

area('the frame', () => {
  test('a page without the token says so, and the token leaves the address', async () => {
    await page.evaluate('localStorage.clear()');
    await open('/audits');
    await see('The token is missing');
    await page.goto(app.url.href);
    await see('probative audit PATH');
    expect(page.url()).toBe(`${app.url.origin}/`);
  });

  test('an empty page gives the command that fills it', async () => {
    const commands = {
      agents: 'run',
      'agents/memories': 'memory add',
      traffic: 'tap',
      gateway: 'gateway',
      lab: 'lab init',
      'lab/changes': 'lab write',
      'lab/releases': 'lab publish',
      'lab/sessions': 'lab run',
      'lab/results': 'lab run',
    };
    for (const [path, command] of Object.entries(commands)) {
      await open(`/${path}`);
      await see(`probative ${command}`);
    }
    await check('empty');
  });

  test('an unknown URL says so', async () => {
    for (const path of ['/reports', '/lab/drafts', '/lab/writer/1', '/agents/memories/1', '/agents/agent-1/steps']) {
      await open(path);
      await see('There is no such page');
    }
    for (const path of ['audits', 'agents', 'traffic', 'gateway', 'lab/sessions', 'lab/results']) {
      await open(`/${path}/missing`);
      await see(/The store has no .*missing/);
    }
  });
});
