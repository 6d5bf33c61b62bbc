import { expect } from 'vitest';
import { gatewayCommand, homeWith, odd, realServer } from '../gateway/support.js';
import { writeFiles } from '../support/scratch.js';
import { browse, browserTest, HOSTILE, startedConsole } from './support.js';

browserTest("a gateway shows its upstreams, its tools' costs and scores, and its calls", async () => {
  const server = odd();
  writeFiles(server.folder, { description: `Takes a note. 记录 ${HOSTILE}` });
  const home = homeWith({ odd: server.entry, memory: realServer('memory'), broken: { command: 'no-such-server' } });
  const { url } = await startedConsole(home);
  const client = await gatewayCommand(home, 'legacy');
  await client.direct('search_tools', { query: 'note' });
  await client.direct('activate_tools', { names: ['odd__note'] });
  await client.call('odd__note', { text: `${'long '.repeat(3000)}${HOSTILE}` });

  const { page, see, follow, check } = await browse(url);
  await follow('Gateway');
  await page.getByRole('table').getByRole('link').click();
  await see('no-such-server');
  await see(/\d+ min \d+ s/);
  await check('gateway-upstreams');
  await follow('odd__note');
  await see(HOSTILE, 'pre');
  await check('gateway-catalogue');
  await follow('Catalogue');
  await page.getByRole('searchbox').fill('delete relations');
  await see('search:');
  expect(await page.locator('tr.leads').first().innerText()).toMatch(/memory__delete_relations[\s\S]*\d\.\d{3}/);
  await check('gateway-search');
  await follow('Calls');
  await see(HOSTILE, 'pre');
  await check('gateway-calls');
});
