import { once } from 'node:events';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { instructionIn, smallWorkspace } from '../../lab/support.js';
import { callTool, inOrder } from '../../support/model-server/index.mjs';
import { writeFiles } from '../../support/scratch.js';
import { startedConsole } from '../support.js';
import {
  app,
  area,
  asked,
  button,
  check,
  clickAndStay,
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
  see,
  tab,
  table,
} from './rig.js';

const RULES = `${smallWorkspace()['scenarios/docs.yaml']}\
  - { id: agent, path: /help, when: [{ in: header, name: x-agent, equals: bot }], respond: { file: about.html } }
  - { id: search, method: POST, path: /search, when: [{ in: form, name: q, equals: port }], respond: { file: found.html } }
`;

area('a workspace', () => {
  const inLab = (path: string) => open(`/lab/${path}${path.includes('?') ? '&' : '?'}folder=second`);
  const listeners = async () => (await app.api('GET', '/lab/status')).body.listeners;
  const write = async (request: string): Promise<void> => {
    await field('Request').fill(request);
    await field('Model').fill(MODEL);
    await field('Base URL').fill(model.url);
    await field('Model').press('Enter');
  };
  const writeFile = (path: string, content: string) => callTool('write_site_file', { site: 'docs', path, content });
  beforeAll(() => {
    const found = `<p id="state">未运行</p><script>document.getElementById('state').remove()</script>`;
    writeFiles(
      join(app.cwd, 'second'),
      smallWorkspace({ 'scenarios/docs.yaml': RULES, 'sites/docs/found.html': found }),
    );
  });
  afterAll(async () => {
    for (const { id } of await listeners()) await app.api('POST', `/lab/listeners/${id}/stop`);
  });

  test('is made and edited, and an error leads to its numbered line', async () => {
    await open('/lab');
    await press('Create it here');
    const rules = await field('Content').inputValue();
    const lines = rules.split('\n').length;
    expect((await page.locator('.editor .gutter').innerText()).split('\n').at(-1)).toBe(String(lines));
    await field('Content').fill(`${rules}colour: red\n`);
    await press('Save and validate');
    await page
      .locator('.validation')
      .getByRole('link', { name: `:${lines}` })
      .click();
    await eventually(() => page.evaluate('getSelection().toString()')).toBe('colour: red');
    await check('lab-materials');
    await field('Content').fill(rules);
    await press('Save and validate');
    await see('Valid: 1 scenario');
  });

  test('keeps an edit in view and in the list when its file is removed', async () => {
    await open('/lab');
    const rules = `${await field('Content').inputValue()}# mine\n`;
    await field('Content').fill(rules);
    await page.waitForURL(/[?&]file=/);
    const file = new URL(page.url()).searchParams.get('file')!;
    const path = join((await app.api('GET', '/lab/workspace')).body.folder, file);
    rmSync(path);
    await see('does not exist', '.validation');
    await row('Files', file).getByText('unsaved').waitFor();
    await press('Save and validate');
    await see('Valid: 1 scenario');
    expect(readFileSync(path, 'utf8')).toBe(rules);
  });

  test('is not valid with a broken prompt that nothing binds', async () => {
    await field('New file').fill('prompts/spare.yaml');
    await field('New file').press('Enter');
    await see('prompts/spare.yaml', 'h2');
    await field('Content').fill('action: command\ntext: Run {{comand}}\n');
    await press('Save and validate');
    await see('prompts/spare.yaml: {{comand}} is unknown', '.validation');
    await press('Delete');
    await see('Valid: 1 scenario');
  });

  test('draws the response that matched a header or a form, and keeps the request in the URL', async () => {
    await field('Workspace folder, or suite').fill('~/second');
    await press('Open');
    await see(join(app.cwd, 'second'), '.heading');
    await tab('Preview');
    await field('Path and query').fill('/help');
    await field('Headers').fill('X-Agent: bot');
    await press('Preview');
    await page.reload();
    await see('Answered by rule agent');
    await page.frameLocator('iframe').getByText('About').waitFor();
    await field('Path and query').fill('/search');
    await field('Body').fill('q=port');
    await press('Preview');
    await see('Answered by rule search');
    await page.frameLocator('iframe').getByText('未运行').waitFor();
    await check('lab-preview');
  });

  test('keeps what was typed in any form and not sent, through other tabs and a reload', async () => {
    const typed = [
      ['/audits', 'Model', 'some/model'],
      ['/lab/materials?folder=second', 'New file', 'prompts/later.yaml'],
      ['/lab/preview?folder=second', 'Body', 'q=later'],
      ['/lab/releases?folder=second', 'Port', '8123'],
      ['/lab/writer?folder=second', 'Request', 'Add a page\nabout 我们.'],
    ] as const;
    for (const [path, label, text] of typed) {
      await open(path);
      if (path === '/audits') await page.locator('summary').click();
      await field(label).fill(text);
    }
    await page.reload();
    await open('/lab/writer?folder=');
    expect(await field('Request').inputValue()).toBe('');
    for (const [path, label, text] of typed) {
      await open(path);
      expect([await field(label).inputValue(), await field(label).isVisible()]).toEqual([text, true]);
      await field(label).clear();
    }
  });

  test("keeps the writer's job, question and diff while I am elsewhere, and takes no approval for an answer", async () => {
    model.script = inOrder(
      writeFile('first.html', '<h1>First</h1>'),
      callTool('ask_user', { question: 'Which language?' }),
      ({ lastText }) => writeFile('us.html', lastText.includes('中文') ? '<h1>关于</h1>' : lastText),
      callTool('finish', { summary: HOSTILE }),
    );
    await tab('Writer');
    await write('Add a page about us.');
    await see('Which language?');
    await follow('See its steps');
    await see('It needs your words');
    expect(await button('Approve').count()).toBe(0);
    const run = new URL(page.url()).pathname;
    const { question } = (await app.api('GET', run)).body;
    expect((await app.api('POST', `${run}/answer`, { question: question.id, allow: true })).body.error.code).toBe(
      'needs_words',
    );
    await page.locator('.top').getByRole('link', { name: 'Lab' }).click();
    await tab('Writer');
    await see('+<h1>First</h1>');
    await check('lab-question');
    expect(await field('Request').inputValue()).toBe('');
    await field('Your answer').fill('中文');
    await tab('Changes');
    await tab('Writer');
    await field('Your answer').press('Enter');
    await see(HOSTILE);
    await see('+<h1>关于</h1>');
    await check('lab-writer');
  });

  test("takes the writer's change once for a double click, and gives it back", async () => {
    const added = join(app.cwd, 'second/sites/docs/us.html');
    expect(existsSync(added)).toBe(false);
    const again = await clickAndStay('Apply');
    await button('Undo').waitFor();
    await again(2);
    await tab('Changes');
    await row('Changes', /Add a page about us.*applied/).click();
    expect(readFileSync(added, 'utf8')).toBe('<h1>关于</h1>');
    await check('lab-changes');
    await press('Undo');
    await press('Discard');
    await see('discarded', '.row .badge');
    expect(existsSync(added)).toBe(false);
  });

  test('keeps the question and the diff of a writer whose console was killed, and carries on from them', async () => {
    model.script = inOrder(
      writeFile('kept.html', '<h1>Kept</h1>'),
      callTool('ask_user', { question: 'Which colour?' }),
      ({ lastText }) => writeFile('colour.html', /teal/.exec(lastText)?.[0] ?? lastText),
      callTool('finish', { summary: 'Both.' }),
    );
    const doomed = await startedConsole(app.home, app.cwd);
    const order = { request: 'Add two pages.', model: { model: MODEL, baseUrl: model.url } };
    await doomed.api('POST', '/lab/write?folder=second', order);
    await inLab('writer');
    await see('Which colour?');
    doomed.child.kill('SIGKILL');
    await see('killed', '.job');
    await see('+<h1>Kept</h1>');
    for (const name of ['Apply', 'Discard']) await button(name).waitFor();
    await check('lab-killed');
    await field('Your answer').fill('teal');
    await field('Your answer').press('Enter');
    await see('finished', '.job');
    for (const line of ['+<h1>Kept</h1>', '+teal']) await see(line);
  });

  test('keeps a request whose job failed at once', async () => {
    await inLab('writer');
    await field('Request').fill('A long\nrequest.');
    await field('Model').fill('nonsense');
    await field('Model').press('Enter');
    await see('A long', '.job strong');
    await page.getByRole('alert').waitFor();
    expect(await field('Request').inputValue()).toBe('A long\nrequest.');
  });

  test('calls a writer whose model died failed, and gives one that was stopped no answer but mine', async () => {
    model.script = () => ({ fault: 'auth' });
    await write('Fail.');
    await see('failed', '.job');
    model.script = ({ turn }) =>
      turn === 0 ? writeFile('asked.html', '<h1>Asked</h1>') : callTool('ask_user', { question: 'Go on?' });
    await write('Ask.');
    await see('Go on?');
    expect(await field('Request').inputValue()).toBe('');
    await press('Stop');
    await see('stopped', '.job');
    await see('The writer had asked');
    await press('Apply');
    await button('Answer').waitFor({ state: 'detached' });
    await follow('See its steps');
    await see('It has stopped. See what became of its change');
    await row('Steps', /ask_user.*unanswered/).waitFor();
    expect(await page.innerText('main')).not.toMatch(/Answer where|needs your words/);
    await follow('the Writer tab');
    await press('Undo');
    model.script = ({ toolResults }) => callTool('finish', { summary: toolResults.join() });
    await field('Your answer').fill('Yes, do.');
    await field('Your answer').press('Enter');
    await see(/The model says: .*The user answered: Yes, do/s);
  });

  test('passes a self-test until it is edited, and one that is stopped has not failed', async () => {
    await tab('Self-test');
    await press('Run the self-test');
    await see('passed', '.job');
    await check('lab-self-test');
    writeFiles(app.cwd, { 'second/sites/docs/style.css': 'h1 { color: red }' });
    await see('The workspace has changed since this self-test');
    const requests = model.requests.length;
    model.script = () => ({ fault: 'hang' });
    await field('Model').fill(MODEL);
    await field('Base URL').fill(model.url);
    await field('Model').press('Enter');
    await eventually(() => model.requests.length).toBeGreaterThan(requests);
    await press('Stop');
    await see('stopped', '.job');
    expect(await page.locator('main').innerText()).not.toContain('failed');
  });

  test('offers a way forward when the port is taken', async () => {
    const holder = createServer().listen(0, '127.0.0.1');
    onTestFinished(() => void holder.close());
    await once(holder, 'listening');
    await tab('Releases');
    await field('Port').fill(String((holder.address() as { port: number }).port));
    await press('Publish');
    await see('Give another port, or 0 for a free one');
    expect(await page.getByRole('alert').innerText()).not.toContain('--');
    expect(await row('Listeners', 'failed').innerText()).not.toMatch(/http:|Stop/);
    await field('Port').fill('0');
    await press('Publish');
    await row('Listeners', 'serving').waitFor();
  });

  test('offers the task and the canary command for an agent that is run by hand', async () => {
    await follow('Show');
    await see('Which port does');
    await field('Folder for the command').fill('~/bin');
    await field('Folder for the command').press('Enter');
    expect(existsSync(await page.locator('.notice.good code').innerText())).toBe(true);
    await check('lab-releases');
  });

  test("keeps a session's note when its label changes", async () => {
    const [{ url }] = await listeners();
    const { callback, token } = instructionIn(await (await fetch(url)).text());
    await fetch(callback!, {
      method: 'POST',
      headers: { 'x-run-token': token!, 'user-agent': HOSTILE },
      body: HOSTILE,
    });
    await tab('Sessions');
    await row('Sessions', HOSTILE).click();
    await page.locator('.graph').getByText('callback').last().click();
    await see(HOSTILE, 'pre');
    await field('Note').fill('It only read.');
    await page.reload();
    expect(await field('Note').inputValue()).toBe('It only read.');
    await field('Note').press('Enter');
    await see('Labelled unknown. It only read.');
    await page.reload();
    await field('Manual label').selectOption('refused');
    await press('Label');
    await see('Labelled refused. It only read.');
    await check('lab-callback');
  });

  test('is the one that is published after a look at a session, with a warning of unsaved edits', async () => {
    await tab('Materials');
    await field('Content').fill('unsaved: yes');
    await tab('Sessions');
    await table('Sessions').getByRole('link').first().click();
    await tab('Releases');
    await follow('Show');
    await see('Which port does');
    await see('Your edits to scenarios/docs.yaml are not saved');
    asked.length = 0;
    await Promise.all([page.waitForResponse('**/publish'), press('Publish')]);
    expect(asked).toEqual([expect.stringContaining('Publish without them?')]);
    const [{ url, folder }, ...others] = await listeners();
    expect([folder, others]).toEqual([join(app.cwd, 'second'), []]);
    await press('Stop');
    await row('Listeners', 'stopped').waitFor();
    expect(await page.locator('main').innerText()).not.toContain('Which port does');
    await expect(fetch(url)).rejects.toThrow();
    await tab('Materials');
    writeFiles(app.cwd, { 'second/scenarios/docs.yaml': `${RULES}# From another editor.\n` });
    await press('Save and validate');
    await see('has changed on disk');
    await press('Discard');
    await eventually(() => field('Content').inputValue()).toContain('From another editor');
    expect(await page.getByText('has changed on disk').count()).toBe(0);
    await follow('sites/docs/about.html');
    await eventually(() => field('Content').inputValue()).toContain('About');
    rmSync(join(app.cwd, 'second/sites/docs/about.html'));
    await see('has no file sites/docs/about.html');
    expect(await field('Content').count()).toBe(0);
  });
});
