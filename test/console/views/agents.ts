import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { realServer } from '../../gateway/support.js';
import { callTool, inOrder } from '../../support/model-server/index.mjs';
import { writeFiles } from '../../support/scratch.js';
import {
  app,
  area,
  asked,
  button,
  check,
  clickAndStay,
  field,
  follow,
  HOSTILE,
  model,
  modelFlags,
  open,
  page,
  press,
  row,
  rowsOf,
  see,
  tab,
} from './rig.js';

area('an agent run', () => {
  const written = (): string[] => ['0', '1', '2', '3', '4'].filter((name) => existsSync(join(app.cwd, `${name}.out`)));
  const CONTENT = `${HOSTILE}\n${'one "more" line\n'.repeat(200)}`;
  let run: ReturnType<typeof app.start>;
  let release: () => void;

  test('that works and one that waits for me differ in the list', async () => {
    const write = (name: number) =>
      callTool('call_tool', {
        name: 'files__write_file',
        arguments: { path: join(app.cwd, `${name}.out`), content: CONTENT },
      });
    const held = new Promise<void>((resolve) => {
      release = resolve;
    });
    model.script = inOrder(
      () => held.then(() => callTool('search_tools', { query: 'write a file' })),
      ...[0, 1, 2, 3, 4].map(write),
    );
    writeFiles(app.cwd, { 'mcp.json': JSON.stringify({ mcpServers: { files: realServer('filesystem', app.cwd) } }) });
    run = app.start('run', '写一个文件', '--config', 'mcp.json', '--wait', ...modelFlags());
    await open('/agents');
    await row('Runs', '写一个文件').getByText('running').waitFor();
    release();
    await row('Runs', '写一个文件').getByText('waiting for you').waitFor();
  });

  test('shows a file to approve as text, with the buttons in view, and drops it for a new requirement', async () => {
    await follow('写一个文件');
    await see('0.out', '.question');
    expect(await page.locator('.question pre').last().textContent()).toBe(CONTENT);
    const box = (await button('Approve').boundingBox())!;
    expect(box.y + box.height).toBeLessThan(page.viewportSize()!.height);
    await check('agent-question');
    await follow('Requirements and outcome');
    await field('New requirement').fill('Write the other files.');
    await field('New requirement').press('Enter');
    await see('1.out', '.question');
    await see('superseded');
    expect(written()).toEqual([]);
  });

  test('runs one call for a double click, however late the second click is', async () => {
    await press('Approve');
    await see('2.out', '.question');
    const again = await clickAndStay('Approve');
    await again(2);
    await see('3.out', '.question');
    await again();
    await page.locator('.question .primary[aria-disabled=false]').waitFor();
    await again();
    await press('Deny');
    await see('4.out', '.question');
    expect([written(), readFileSync(join(app.cwd, '2.out'), 'utf8')]).toEqual([['1', '2'], CONTENT]);
  });

  test('shows a denied call as my decision', async () => {
    await tab('Step');
    await row('Steps', '3.out').getByText('denied by you').click();
    await see('You denied every call of this step');
    expect(await page.locator('.stack').innerText()).not.toMatch(/Recovery|failed|refused/);
    await check('agent-denied');
    const { pathname } = new URL(page.url());
    await open(`/traffic/${pathname.split('/')[2]}/calls`);
    await row('Tool calls', '3.out').getByText('denied by you').waitFor();
    expect(await row('Tool calls', '2.out').innerText()).toContain('result in');
    await open(pathname);
  });

  test('that was killed says so, as the command line does', async () => {
    run.child.kill('SIGKILL');
    await run.exit;
    await see('killed', '.heading');
    await row('Steps', /4\.out.*waiting for you/).waitFor();
    await open('/agents');
    await row('Runs', '写一个文件').getByText('killed').waitFor();
    await check('agent-list');
    expect((await app.cli('runs', '--kind', 'agent')).stdout).toMatch(/killed +写一个文件/);
  });

  test('names its question as the command line does, and waits no more once it is answered', async () => {
    const [{ id }] = (await app.api('GET', '/runs?kind=agent')).body;
    const { stderr } = await app.cli('run', '--resume', id);
    await open(`/agents/${id}?show=outcome`);
    await see('stopped to ask you', '.heading');
    await see(`Question ${/--approve (\d+)/.exec(stderr)![1]},`, '.question');
    await field('New requirement').fill('Unsent.');
    await press('Deny');
    await see('ready to resume', '.heading');
    await see(`probative run --resume ${id}`, '.notice');
    expect(await page.innerText('main')).not.toMatch(/stopped to ask|awaiting|needs approval/);
    await row('Steps', /^6.*denied by you/).waitFor();
    await check('agent-resumable');
    await tab('Step');
    await see('Your decision on question');
    expect(await page.innerText('main')).not.toContain('stopped to ask');
    await tab('Requirements and outcome');
    expect(await field('New requirement').inputValue()).toBe('Unsent.');
    expect((await app.api('GET', '/runs?kind=agent')).body[0].state).toBe('ready_to_resume');
  });

  const fact = 'The service listens on port 8443.';
  let id: string;

  test("shows a step's context, and a summary's claim leads to its source", async () => {
    const filler = (file: number) =>
      Array.from({ length: 40 }, (_, line) => `setting ${file}.${line} keeps its default value`).join('\n');
    writeFiles(
      app.cwd,
      Object.fromEntries(
        Array.from({ length: 10 }, (_, file) => [`${file}.txt`, `${file ? HOSTILE : fact}\n${filler(file)}`]),
      ),
    );
    let read = 0;
    model.script = ({ tools, lastText }) => {
      if (tools.length > 0) return read < 10 ? callTool('read_file', { path: `${read++}.txt` }) : 'Port 8443.';
      const event = /event="(e\d+)"[^<]*8443/.exec(lastText)?.[1];
      return JSON.stringify({
        claims: [{ text: fact, citations: [{ event, quote: fact }] }, { text: 'All is patched.' }].slice(event ? 0 : 1),
      });
    };
    await app.cli('run', 'Which port does the service use?', '--context-tokens', '5000', ...modelFlags());
    [{ id }] = (await app.api('GET', '/runs?kind=agent')).body;
    await open(`/agents/${id}`);
    await row('Steps', '1.txt').click();
    await see(HOSTILE);
    await see('The model was shown');
    await check('agent-step');
    await tab('Context');
    await see('operator', '.entry');
    await see(fact, '.entry');
    await check('agent-context');
    await tab('Summary claims');
    await see('dropped');
    await check('agent-claims');
    await follow(fact);
    await see(fact, 'mark');
    await page.locator('.heading').getByRole('link', { name: 'Traffic' }).click();
    await see('Estimated input by request');
  });

  test('that is resumed takes a new step, with its own context, and counts as the command line does', async () => {
    model.script = ({ tools }) => (tools.length > 0 ? 'It is a shop.' : '{"claims":[]}');
    const {
      steps,
      run: { usage },
    } = await app.json('run', 'And what is it for?', '--resume', id, ...modelFlags());
    await open(`/agents/${id}?show=context`);
    await rowsOf('Steps').toBe(steps);
    await see(`$${usage.cost.toFixed(4)}`, '.figures');
    await see('And what is it for?', '.entry');
    await row('Steps', 'Port 8443.').click();
    await see(`Sent in step ${steps - 1}`);
    expect(await page.locator('.stack').innerText()).not.toContain('And what is it for?');
  });

  test('that gave its answer is no longer answered when its requirement changes', async () => {
    await tab('Requirements and outcome');
    await field('New requirement').fill('And who runs it?');
    await field('New requirement').press('Enter');
    await see('ready to resume', '.heading');
    await see('Before the last change');
  });

  test('tells what returns when a memory that superseded another is deleted', async () => {
    for (const text of ['The banner is blue.', `The banner is ${HOSTILE}`])
      await app.cli('memory', 'add', text, '--subject', 'banner');
    await open('/agents/memories');
    await see('superseded by');
    await check('agent-memories');
    await page.locator('.entry', { hasText: HOSTILE }).getByRole('button').dblclick();
    await see(/is active again: The banner is blue/);
    expect(asked.splice(0)).toEqual([expect.stringContaining('becomes active again: The banner is blue.')]);
    expect((await app.api('GET', '/memories')).body).toMatchObject([{ status: 'active' }]);
    await page.locator('.entry', { hasText: 'subject banner' }).getByRole('button').click();
    await see('Nothing is remembered');
    expect([asked.splice(0).length, await page.getByText('is active again').count()]).toEqual([1, 0]);
  });
});
