import { expect } from 'vitest';
import { AGENT_FILE } from '../lab/support.js';
import { callTool } from '../support/model-server/index.mjs';
import { scratchModelServer } from '../support/model-server/scratch.js';
import { browse, browserTest, HOSTILE, startedConsole } from './support.js';

browserTest('a recording shows its chart, a request its difference, and a diagnosis jumps to its text', async () => {
  const { url, cli } = await startedConsole();
  const server = await scratchModelServer(({ turn }) => ({
    ...(turn < 6 ? callTool('shell', { command: 'echo nothing new' }) : { text: 'Done.' }),
    usage: { input: 200 + turn * 40, cacheRead: turn && 160 + turn * 40 },
  }));
  await cli(
    'tap',
    '--upstream',
    server.url,
    '--title',
    'Looping agent',
    '--',
    'node',
    AGENT_FILE,
    '--model=gpt-4o',
    `检查日志 ${HOSTILE}`,
  );
  const { page, see, follow, check } = await browse(url);
  await follow('Traffic');
  await follow('Looping agent');
  await see('Estimated input by request');
  expect(await page.locator('.chart a').count()).toBe(7);
  await check('traffic-chart');

  await page.locator('.chart a').nth(2).click();
  await see(/Against request 2: \d+ new block/);
  await page.getByRole('table').getByText('检查日志').click();
  await see(HOSTILE, 'pre');
  await check('traffic-request');
  await page.getByLabel('change').selectOption('difference');
  await page.getByRole('table').getByText('检查日志').waitFor({ state: 'detached' });

  await follow('Diagnoses');
  await see('loop');
  await check('traffic-diagnoses');
  await follow(/nothing new/);
  await see('nothing new', 'mark');
  await follow('Tools');
  await see('delegate');
  await check('traffic-tools');
});

browserTest('of a request with 1,871 messages, only the rows in view are drawn', async () => {
  const { url, cli } = await startedConsole();
  const server = await scratchModelServer(() => 'Done.');
  const client = `const messages = Array.from({ length: 1871 }, (_, n) => ({ role: n % 2 ? 'assistant' : 'user', content: 'message ' + n }));
    fetch(process.env.OPENAI_BASE_URL + '/chat/completions', { method: 'POST', body: JSON.stringify({ model: 'm', messages }) }).then((reply) => reply.text());`;
  await cli('tap', '--upstream', server.url, '--title', 'Long', '--', 'node', '-e', client);
  const { page, see, follow } = await browse(url);
  await follow('Traffic');
  await follow('Long');
  await page.locator('.chart a').click();
  await see('1,871 messages');
  await page.locator('.table').evaluate((table) => table.scrollTo(0, table.scrollHeight));
  await see('message 1870');
  expect(await page.locator('tr').count()).toBeLessThan(80);
});
