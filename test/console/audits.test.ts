import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { APP, cite, OWNERSHIP, playing } from '../support/audit-model.js';
import { callTool } from '../support/model-server/index.mjs';
import { scratchModelServer } from '../support/model-server/scratch.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { browse, browserTest, HOSTILE, startedConsole } from './support.js';

browserTest('an empty page gives the command that fills it, and a page without the token says so', async () => {
  const { url } = await startedConsole();
  const { page, see, check } = await browse(new URL(url.origin));
  await see('The token is missing');
  await page.goto(url.href);
  await see('probative audit PATH');
  expect(page.url()).toBe(`${url.origin}/`);
  const commands = {
    agents: 'run',
    'agents/memories': 'memory add',
    traffic: 'tap',
    gateway: 'gateway',
    lab: 'lab init',
    'lab/releases': 'lab publish',
    'lab/sessions': 'lab run',
    'lab/results': 'lab run',
  };
  for (const [path, command] of Object.entries(commands)) {
    await page.goto(`${url.origin}/${path}`);
    await see(`probative ${command}`);
  }
  await check('empty');
});

browserTest('an audit is started, read, triaged, compared and exported', async () => {
  const { url, cli } = await startedConsole();
  const shop = join(scratchFolder(), 'shop');
  cpSync(new URL('../../examples/shop', import.meta.url), shop, { recursive: true });
  const extra = `extra/${HOSTILE}.js`;
  writeFiles(shop, {
    [extra]: `// 用户输入 \u202e\nrequire('express')().get('/x', (req) => eval(req.query.code)); // ${HOSTILE}\n`,
    'extra/report.hs': 'main = pure ()\n',
  });
  const { page, see, follow, press, check } = await browse(url);
  await page.getByLabel('Folder to audit').fill(shop);
  await press('Start');
  await see('Coverage by folder');
  await see(/express/i, '.facts');
  await check('audit-overview');
  for (const [tab, text] of [
    ['Entry points', '/x'],
    ['Blind spots', 'report.hs'],
    ['Log', 'handoff'],
  ] as const) {
    await follow(tab);
    await see(text);
    await check(`audit-${tab}`);
  }

  await follow('Sinks');
  await page.getByLabel('verdict').selectOption('cleared');
  await see('data/catalogue.js:12');
  await check('audit-sinks');
  await page.locator('h1').click();
  await page.keyboard.press('/');
  await page.keyboard.type('planted');
  await see(/^0 of/);
  await page.getByLabel('verdict').selectOption('reached');
  await follow('See the path');
  await see(HOSTILE, '.source');
  await see('// 用户输入 \\u{202e}', '.source');
  await see(`${extra}:2`);
  await check('audit-hostile');

  await follow(/catalogue\.js:7/);
  await page.getByRole('list', { name: 'Path' }).getByRole('link').first().click();
  await page.keyboard.press('ArrowDown');
  await page.reload();
  await see(/^Step 2 of/);
  await page.locator('.source .current').waitFor();
  await page.getByLabel('Reason').fill('a slip');
  await press('Triage');
  await press('Reopen');
  await page.getByLabel('Reason').fill('只在内网使用');
  await press('Triage');
  await page.getByRole('button', { name: 'Reopen' }).waitFor();
  await page.getByLabel('Theme').selectOption('dark');
  await check('audit-finding-dark');
  await page.getByLabel('Format').selectOption('triage');
  const [saved] = await Promise.all([page.waitForEvent('download'), press('Export')]);
  expect(saved.suggestedFilename()).toBe('probative-triage.yaml');
  expect(readFileSync(await saved.path(), 'utf8')).toMatch(/status: false_positive\s+reason: 只在内网使用/);

  rmSync(join(shop, extra));
  const later = JSON.parse((await cli('audit', shop, '--format', 'json')).stdout);
  expect(later.suppressed).toMatchObject([{ file: 'data/catalogue.js', suppression: { reason: '只在内网使用' } }]);
  await follow(/planted/);
  await see('The file has changed since the audit');
  await page.goto(`${url.origin}/audits/${later.run.id}/compare`);
  await see(/^0 new, 1 fixed/);
  await check('audit-compare');
  await follow('Audits');
  await see(shop);
  await check('audit-list');
});

browserTest("an audit with a model shows the model's finding, its dispute and what it reviewed", async () => {
  const { url } = await startedConsole();
  const server = await scratchModelServer(
    playing({
      analysis: ({ text }) => {
        const dispute = {
          finding_id: /f-[0-9a-f]{16}/.exec(text)?.[0],
          reason: 'The host is checked.',
          guard: cite('app.js', 12),
        };
        return callTool('submit_review', { findings: [OWNERSHIP], disputes: [dispute] });
      },
    }),
  );
  const { page, see, follow, press, check } = await browse(url);
  await page.getByLabel('Folder to audit').fill(scratchFolder(APP));
  await page.getByText('Have a model review').click();
  await page.getByLabel('Model', { exact: true }).fill('anthropic/claude-sonnet-4-5');
  await page.getByLabel('Base URL').fill(server.url);
  await page.getByLabel('Most US dollars').fill('2.5');
  await check('audit-start');
  await press('Start');
  await follow('Findings');
  await see('Order of another user');
  await follow('disputed by a model: The host is checked.');
  await see('isKnownHost', '.source .current');
  await check('audit-dispute');
  await follow('Review');
  await see(/reviewed (\d+) of \1 item/);
  await page.getByRole('table').getByText('/orders/:id').click();
  await see('/orders/:id', '.source .current');
  await check('audit-review');
});
