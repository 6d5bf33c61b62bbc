import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { probative } from '../../support/cli.js';
import { callTool, type ScriptedReply } from '../../support/model-server/index.mjs';
import { writeFiles } from '../../support/scratch.js';
import {
  app,
  area,
  check,
  eventually,
  field,
  figure,
  follow,
  HOSTILE,
  model,
  open,
  page,
  row,
  rowsOf,
  see,
  tab,
  table,
} from './rig.js';

/** Loops on one call in one conversation, and then asks one question for each way in which a reply can go wrong. */
const CLIENT = `
const ask = (messages, more) => fetch(process.env.OPENAI_BASE_URL + '/chat/completions', {
  method: 'POST', body: JSON.stringify({ model: 'house', messages, ...more }) }).then((reply) => reply.text());
const tools = [{ type: 'function', function: { name: 'shell', parameters: {} } }];
const messages = [{ role: 'user', content: ${JSON.stringify(`检查日志 ${HOSTILE}`)} }];
for (let turn = 0; turn < 6; turn++) {
  const { message } = JSON.parse(await ask(messages, { tools })).choices[0];
  messages.push(message, { role: 'tool', tool_call_id: message.tool_calls[0].id, content: 'nothing new' });
}
for (const content of ['limited', 'silent', 'long', 'cut']) await ask([{ role: 'user', content }], { stream: content === 'cut' });
await ask(Array.from({ length: 1871 }, (_, n) => ({ role: n % 2 ? 'assistant' : 'user', content: 'message ' + n })));`;

const REPLIES: Record<string, ScriptedReply> = {
  limited: { fault: 'rate_limit', message: 'Slow down, please.' },
  silent: {
    fault: 'raw',
    status: 200,
    headers: { 'content-type': 'application/json' },
    body: '{"choices":[{"message":{"content":"Hush."},"finish_reason":"stop"}]}',
  },
  long: { text: 'It began', finish: 'length' },
  cut: { text: 'It began and', fault: 'cut', cleanly: true },
};

area('a recording', () => {
  let printed: string;
  let report: any;
  let base: string;
  const price = (input: number): void =>
    writeFiles(app.cwd, { 'agent/probative.yaml': `prices:\n  house: { input: ${input}, output: 0 }\n` });
  beforeAll(async () => {
    model.script = ({ lastText }) =>
      REPLIES[lastText] ?? {
        ...callTool('shell', { command: 'echo nothing new' }),
        usage: { input: 2000, cacheRead: 500 },
      };
    price(300);
    writeFiles(app.cwd, { 'agent/client.mjs': CLIENT });
    const args = ['tap', '--upstream', model.url, '--title', 'Looping agent', '--', 'node', 'client.mjs'];
    printed = (await probative(args, { cwd: join(app.cwd, 'agent'), env: app.env })).stderr;
    report = await app.json('tap', 'report');
    base = `/traffic/${report.run.id}`;
  });

  test('costs what `tap` printed, says that this is not all, and follows the prices', async () => {
    const cost = /Cost +(.*)/.exec(printed)![1]!;
    expect(cost).toBe(`at least $${report.totals.cost.toFixed(2)}`);
    await open('/traffic');
    await follow('Looping agent');
    await eventually(() => figure('Cost').innerText()).toBe(
      `Cost\n${cost}\nno usage for ${report.totals.requests_unreported} requests`,
    );
    expect(await page.locator('.chart a').count()).toBe(report.totals.requests);
    expect((await app.api('GET', base)).body).toMatchObject(report);
    await see('cached share', '.axis');
    await check('traffic-chart');
    price(600);
    await open(base);
    await see(`at least $${(2 * report.totals.cost).toFixed(2)}`);
    price(300);
  });

  test('shows an error, a reply that was cut off and one with no usage, in the list and on their pages', async () => {
    const troubles = { 7: /error 429.*Slow down/, 9: /cut off at the limit/, 10: /cut off: the reply ends/ };
    await open(base);
    await see('3 with no whole reply');
    await page.locator('.table').evaluate((list) => list.scrollTo(0, list.scrollHeight));
    for (const text of [...Object.values(troubles), /^8answered.*no usage/]) await row('Requests', text).waitFor();
    for (const [number, text] of Object.entries(troubles)) {
      await open(`${base}/requests/${number}`);
      await see(text, '[role=alert]');
    }
    await check('traffic-failure');
  });

  test('has totals by part, and the kind and figures of the chosen conversation', async () => {
    const [{ id, totals }] = report.conversations;
    await open(`${base}/conversations`);
    await rowsOf('Conversations').toBe(report.conversations.length);
    await check('traffic-conversations');
    await row('Conversations', '检查日志').click();
    await rowsOf('Requests').toBe(6);
    expect(await field('conversation').locator('option:checked').innerText()).toBe(`${id}: main`);
    expect(await figure('Cost').locator('strong').innerText()).toBe(`$${totals.cost.toFixed(2)}`);
    expect(await page.locator('.parts b').allInnerTexts()).toEqual(
      Object.values(totals.estimated.parts).filter(Boolean).map(String),
    );
  });

  test("has the assistant's turn in a difference, and a diagnosis jumps to its text", async () => {
    await page.locator('.chart a').nth(2).click();
    await see('Against request 2: 2 blocks added');
    await row('Blocks', '检查日志').click();
    await see(HOSTILE, 'pre');
    await check('traffic-request');
    await field('change').selectOption('difference');
    await eventually(() => table('Blocks').locator('.badge').allInnerTexts()).toEqual(['reply sent back', 'new']);
    await see('assistant · tool call', 'h2');
    await tab('Diagnoses');
    await see(/loop/i);
    await page
      .getByRole('link', { name: /^Requests \d+-\d+$/ })
      .first()
      .waitFor();
    await check('traffic-diagnoses');
    await follow(/nothing new/);
    await see('nothing new', 'mark');
    for (const name of ['Tools', 'Calls']) {
      await tab(name);
      await see('shell', 'td');
      await check(`traffic-${name}`);
    }
    await open(`${base}/requests/99`);
    await see('There is no such page');
  });

  test('of a request with 1,871 messages draws only the rows in view', async () => {
    await open(`${base}/requests/11`);
    await see('1,871 messages');
    await eventually(async () => {
      await page.locator('.table').evaluate((list) => list.scrollTo(0, list.scrollHeight));
      return row('Blocks', 'message 1870').count();
    }).toBe(1);
    expect(await page.locator('tr').count()).toBeLessThan(80);
  });
});
