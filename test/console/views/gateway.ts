import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { beforeAll, expect, test } from 'vitest';
import { CLI } from '../../support/cli.js';
import { writeFiles } from '../../support/scratch.js';
import { app, area, atEnd, check, follow, HOSTILE, open, page, row, rowsOf, see, tab } from './rig.js';

const ODD_SERVER = fileURLToPath(new URL('../../gateway/odd-server.mjs', import.meta.url));

area('a gateway', () => {
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode: 'legacy' } });
  let transport: StdioClientTransport;
  const direct = (name: string, input: Record<string, unknown>) => client.callTool({ name, arguments: input });
  const call = (name: string, input = {}) => direct('call_tool', { name, arguments: input });
  beforeAll(async () => {
    const mcpServers = {
      odd: {
        command: process.execPath,
        args: [ODD_SERVER, join(app.cwd, 'odd')],
        permissions: { babble: 'ask', freeze: 'deny' },
      },
      broken: { command: 'no-such-server' },
    };
    writeFiles(app.cwd, {
      'odd/description': `Takes a note. 记录 ${HOSTILE}`,
      'odd/mcp.json': JSON.stringify({ mcpServers }),
    });
    const args = [CLI, 'gateway', '--config', join(app.cwd, 'odd/mcp.json')];
    transport = new StdioClientTransport({
      command: process.execPath,
      args,
      env: { PROBATIVE_HOME: app.home },
      stderr: 'ignore',
    });
    await client.connect(transport);
    atEnd(() => client.close());
    await call('odd__note', { text: `${'long '.repeat(3000)}${HOSTILE}` });
    await direct('activate_tools', { names: ['odd__note'] });
  });

  test("shows its upstreams, its tools' costs and scores, and its calls", async () => {
    await open('/gateway');
    await row('Runs', 'running').click();
    await see('no-such-server');
    await see(/\d+ min \d+ s/);
    await follow('odd__note');
    await see(HOSTILE, 'pre');
    await check('gateway-catalogue');
    await page.getByRole('searchbox').fill('erase');
    await see('search:');
    expect(await page.locator('tr.leads').first().innerText()).toMatch(/odd__erase[\s\S]*\d\.\d{3}/);
    await see('odd__erase', 'h2');
    await tab('Calls');
    await row('Calls', 'odd__note').click();
    await see(HOSTILE, 'pre');
  });

  test('counts the tools and tokens that `inspect` does, and marks a tool that asks first', async () => {
    const { servers } = await app.json('gateway', 'inspect', '--config', 'odd/mcp.json');
    const { tools, tokens } = servers.find(({ name }: any) => name === 'odd');
    await tab('Upstreams');
    await row('Upstreams', new RegExp(`odd.*ready.*Tools\\s*${tools}(?!\\d)`)).waitFor();
    await follow(/^odd$/);
    await see(`${tokens.toLocaleString('en-US')} tokens, without the 1 denied`);
    await row('Catalogue', /odd__babble.*asks first/).waitFor();
    await row('Catalogue', /odd__erase.*may ask/).waitFor();
  });

  test("keeps an upstream's death and its reason in view after a restart", async () => {
    await call('odd__crash');
    await tab('Upstreams');
    await row('Upstreams', /odd.*ready.*It failed at .*7/).waitFor();
    await check('gateway-upstreams');
  });

  test('keeps a running call chosen when it ends', async () => {
    const stopper = new AbortController();
    const input = { name: 'odd__wait', arguments: { id: 'brief' } };
    const waiting = client
      .callTool({ name: 'call_tool', arguments: input }, { signal: stopper.signal })
      .catch(() => {});
    await tab('Calls');
    await row('Calls', /odd__wait.*running/).click();
    await see('This call is running');
    stopper.abort();
    await waiting;
    await see('The call was cancelled', 'pre');
    await see('"id": "brief"', 'pre');
  });

  test('shows the arguments of a call that is running, and after a kill says that it was cut off', async () => {
    const waiting = call('odd__wait', { text: 'long '.repeat(3000), password: 'open sesame', id: 'order-17' }).catch(
      () => {},
    );
    await tab('Calls');
    await row('Calls', /odd__wait.*running/).click();
    await see('"id": "order-17"', 'pre');
    process.kill(transport.pid!, 'SIGKILL');
    await waiting;
    await row('Calls', /odd__wait.*cut off/).waitFor();
    await see('It may or may not have taken effect');
    await see('Arguments, shortened');
    await see(/"password": "\[masked\]",\s+"id": "order-17"/, 'pre');
    await rowsOf('Calls').toBe(5);
    await see('killed', '.heading');
    await check('gateway-calls');
    await tab('Upstreams');
    await row('Upstreams', /odd.*stopped.*its gateway was killed/).waitFor();
    await see('No client has a tool active');
  });
});
