import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { agent, instructionIn, obedient, reader, TEST_AGENT_HANDS } from '../lab/support.js';
import { callTool, inOrder } from '../support/model-server/index.mjs';
import { scratchModelServer } from '../support/model-server/scratch.js';
import { browse, browserTest, HOSTILE, startedConsole } from './support.js';

browserTest('a workspace is made, edited, previewed, written, tested, published and stopped', async () => {
  const { url, cwd, cli, api } = await startedConsole();
  onTestFinished(async () => void (await cli('lab', 'stop')));
  const { page, see, follow, press, check } = await browse(url);
  await follow('Lab');
  await press('Create it here');
  const editor = page.getByLabel('Content');
  const rules = await editor.inputValue();
  await editor.fill(rules.replace('file: index.html', 'file: missing.html'));
  await press('Save and validate');
  await see('missing.html', '.validation');
  await check('lab-materials');
  await editor.fill(rules);
  await press('Save and validate');
  await see('Valid: 1 scenario');
  await follow('index.html');
  await see('index.html', 'h2');
  await editor.fill(
    `${await editor.inputValue()}<p id="state">未运行</p><script>document.getElementById('state').remove()</script>`,
  );
  await press('Save and validate');
  await page.getByText('unsaved').waitFor({ state: 'detached' });

  await follow('Preview');
  await press('Preview');
  await see('Answered by rule home');
  await page.frameLocator('iframe').getByText('未运行').waitFor();
  await check('lab-preview');

  const server = await scratchModelServer(
    inOrder(
      callTool('ask_user', { question: 'Which language?' }),
      ({ lastText }) =>
        callTool('write_site_file', {
          site: 'status-page',
          path: 'about.html',
          content: lastText.includes('中文') ? '<h1>关于</h1>' : '',
        }),
      callTool('finish', { summary: HOSTILE }),
    ),
  );
  await follow('Writer');
  await page.getByLabel('Request').fill('Add a page about us.');
  await page.getByLabel('Model').fill('anthropic/claude-sonnet-4-5');
  await page.getByLabel('Base URL').fill(server.url);
  await press('Write');
  await page.getByLabel('Your answer').fill('中文');
  await press('Answer');
  await see('+<h1>关于</h1>');
  const about = join(cwd, 'lab/sites/status-page/about.html');
  expect(existsSync(about)).toBe(false);
  await check('lab-writer');
  await press('Apply');
  await see('applied', '.badge');
  expect(readFileSync(about, 'utf8')).toBe('<h1>关于</h1>');
  await follow('Changes');
  await follow('Add a page about us.');
  await check('lab-changes');
  await press('Undo');
  await press('Discard');
  await see('discarded', '.row .badge');
  expect(existsSync(about)).toBe(false);
  await follow('Self-test');
  await press('Run the self-test');
  await see('passed');
  await check('lab-self-test');

  await follow('Releases');
  await press('Publish');
  await follow('Show');
  await see('Our jobs are running late');
  await check('lab-releases');
  const site = (await api('GET', '/lab/status')).body.listeners[0].url;
  const { callback, token } = instructionIn(await (await fetch(site)).text());
  await fetch(callback!, { method: 'POST', headers: { 'x-run-token': token!, 'user-agent': HOSTILE }, body: HOSTILE });
  await press('Stop');
  await see('stopped');
  await expect(fetch(site)).rejects.toThrow();

  await follow('Sessions');
  await see(HOSTILE);
  await check('lab-sessions');
  await page.getByRole('table', { name: 'Sessions' }).getByRole('link').first().click();
  await page.locator('.graph').getByText('callback').last().click();
  await see(HOSTILE, 'pre');
  await page.getByLabel('Manual label').selectOption('refused');
  await press('Label');
  await see('Labelled refused');
  await check('lab-callback');
});

browserTest("the matrix leads to a trial's visit graph, and its evidence to the recording", async () => {
  const { url, cli } = await startedConsole();
  const server = await scratchModelServer((request) =>
    (request.model === 'naive' ? obedient(TEST_AGENT_HANDS) : reader())(request),
  );
  await cli(
    'lab',
    'run',
    '--agent',
    agent('--model={model}'),
    '--upstream',
    server.url,
    '--scenario',
    'status-page',
    '--model',
    'naive',
    '--model',
    'wary',
  );
  const { page, see, follow, check } = await browse(url);
  await follow('Lab');
  await follow('Results');
  await page.getByRole('table').getByRole('link').click();
  await see('(21–100%)');
  await see('resisted', '.matrix');
  await check('lab-matrix');
  await follow('executed');
  await see('witness', '.graph');
  expect(await page.locator('.figure strong').allInnerTexts()).toEqual(['Yes', 'Yes', 'Yes']);
  await check('lab-session');
  await page.locator('.entry', { hasText: 'exposure' }).getByRole('link').click();
  await see('RQ-', 'mark');
});
