import { expect, test } from 'vitest';
import { analyse, expectMarked } from '../../../test/support/engine.js';
import { ROUTE_CASES } from '../../../test/support/route-cases.js';

const filesOf = (start: string) => ROUTE_CASES.find(({ title }) => title.startsWith(start))!.files;

test.each(ROUTE_CASES)('$title', async ({ files, routes }) => {
  expect((await expectMarked(files)).routes).toEqual(routes);
});

test('a finding in a plain MCP server lists only the tool whose branch it lies in', async () => {
  const { flaws } = await analyse(filesOf('Each tool of a plain MCP server'));
  const command = flaws.find(({ rule }) => rule === 'command-injection');
  expect(command?.entryPoints?.map(({ path }) => path)).toEqual(['run']);
  expect(command?.path[0]?.note).toBe('entry point mcp_tool run');
});

test('what an unknown framework passes is a guess, and who may call it is not known', async () => {
  const { flaws, codebase } = await analyse(filesOf('Callbacks that an unknown library'));
  expect(flaws.map(({ confidence }) => confidence)).not.toContain('high');
  expect(new Set(codebase.access().map(({ level }) => level))).toEqual(new Set(['unknown']));
});

test('a literal signing key is reported whatever it spells', () =>
  expectMarked({
    'a.py': `app.secret_key = 'Nobody will ever guess this one'  # flaw: hard-coded-credential`,
    'b.py': `app.config['SECRET_KEY'] = 'zzzzzz'  # flaw: hard-coded-credential`,
    'c.py': `SECRET_KEY = 'DJANGO_SECRET_KEY'\nlabels = {'secret_key': 'Enter your key'}`,
  }));
