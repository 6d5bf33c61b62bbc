import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { realServer } from '../gateway/support.js';
import { callTool, inOrder } from '../support/model-server/index.mjs';
import { scratchModelServer } from '../support/model-server/scratch.js';
import { writeFiles } from '../support/scratch.js';
import { browse, browserTest, HOSTILE, startedConsole } from './support.js';

const MODEL = ['--model', 'anthropic/claude-sonnet-4-5', '--base-url'];

browserTest('a live run is redirected and approved, and a memory is deleted', async () => {
  const { url, cwd, start, cli } = await startedConsole();
  const write = (name: string) =>
    callTool('call_tool', { name: 'files__write_file', arguments: { path: join(cwd, name), content: HOSTILE } });
  const server = await scratchModelServer(
    inOrder(callTool('search_tools', { query: 'write a file' }), write('first.txt'), write('second.txt'), 'Written.'),
  );
  writeFiles(cwd, { 'mcp.json': JSON.stringify({ mcpServers: { files: realServer('filesystem', cwd) } }) });
  const { exit } = start('run', '写一个文件', '--config', 'mcp.json', '--wait', ...MODEL, server.url);
  const { page, see, follow, press, check } = await browse(url);
  await follow('Agent runs');
  await follow('写一个文件');
  await see('may have side effects');
  await see('running', '.graph');
  await check('agent-question');

  await follow('Requirements and outcome');
  await page.getByLabel('New requirement').fill('Write the other file.');
  await press('Change the requirement');
  await see('second.txt', 'pre');
  await press('Approve');
  expect((await exit)[0]).toBe(0);
  expect([existsSync(join(cwd, 'first.txt')), readFileSync(join(cwd, 'second.txt'), 'utf8')]).toEqual([false, HOSTILE]);
  await see('answered', '.heading');
  await see('superseded');
  await check('agent-outcome');

  await cli('memory', 'add', `The banner is ${HOSTILE}`);
  await page.goto(`${url.origin}/agents/memories`);
  await see(HOSTILE);
  await check('agent-memories');
  await press('Delete');
  await see('Nothing is remembered');
});

browserTest("a step shows its context, and a summary's claim leads to its source", async () => {
  const { url, cwd, cli } = await startedConsole();
  const fact = 'The service listens on port 8443.';
  const filler = (file: number) =>
    Array.from({ length: 40 }, (_, line) => `setting ${file}.${line} keeps its default value`).join('\n');
  writeFiles(
    cwd,
    Object.fromEntries(
      Array.from({ length: 10 }, (_, file) => [`${file}.txt`, `${file ? HOSTILE : fact}\n${filler(file)}`]),
    ),
  );
  let read = 0;
  const server = await scratchModelServer(({ tools, lastText }) => {
    if (tools.length > 0) return read < 10 ? callTool('read_file', { path: `${read++}.txt` }) : 'Port 8443.';
    const event = /event="(e\d+)"[^<]*8443/.exec(lastText)?.[1];
    return JSON.stringify({
      claims: [{ text: fact, citations: [{ event, quote: fact }] }, { text: 'All is patched.' }].slice(event ? 0 : 1),
    });
  });
  await cli('run', 'Which port does the service use?', '--context-tokens', '5000', ...MODEL, server.url);
  const { page, see, follow, check } = await browse(url);
  await follow('Agent runs');
  await follow('Which port');
  await page.getByRole('table', { name: 'Steps' }).getByText('1.txt').click();
  await see(HOSTILE);
  await see('The model was shown');
  await check('agent-step');
  await follow('Context');
  await see('operator', '.entry');
  await see(fact, '.entry');
  await check('agent-context');
  await follow('Summary claims');
  await see('dropped');
  await check('agent-claims');
  await follow(fact);
  await see(fact, 'mark');
  await page.locator('.heading').getByRole('link', { name: 'Traffic' }).click();
  await see('Estimated input by request');
  await check('agent-traffic');
});
