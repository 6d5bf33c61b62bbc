import { expect, test } from 'vitest';
import { z } from 'zod';
import { gatewayCatalogue, gatewayStatus, searchGatewayRun } from '../../src/app/gateway-runs.js';
import { defineTool } from '../../src/core/tool.js';
import { eventually, gatewayAt, homeWith } from './support.js';

const CHANGED = 'notifications/tools/list_changed';

/** Each tool costs a little over 100 tokens, so two fit the budget. */
function gatewayOfColours(options = {}) {
  const domain = (name: string, names: string[]) => ({
    name,
    description: `The ${name} colours`,
    tools: names.map((each) =>
      defineTool({
        name: each,
        description: `${each} `.repeat(75),
        input: z.object({}),
        readOnly: true,
        run: () => each,
      }),
    ),
  });
  const settings = { budgetTokens: 250, groups: { flag: ['*__red', 'cool__blue'] }, workflow: ['cool'] };
  const domains = [domain('warm', ['red', 'orange', 'yellow']), domain('cool', ['blue', 'green'])];
  return gatewayAt(homeWith({}, settings), { domains, ...options });
}

test('an activation changes the list of an older client, evicts by last use, and notifies once', async () => {
  const gateway = await gatewayOfColours();
  const [{ json, say, listed, heard }, other] = [await gateway.connect(), await gateway.connect()];
  expect(await json('activate_domain', { domain: 'flag' })).toMatchObject({
    activated: ['warm__red', 'cool__blue'],
    evicted: [],
  });
  await json('activate_tools', { names: ['warm__red', 'cool__blue'] });
  await say('warm__red');
  const reply = await json('activate_tools', { names: ['cool__green', 'cool__gren'] });
  expect(reply).toMatchObject({ evicted: ['cool__blue'], refused: [expect.stringContaining('cool__green')] });
  expect((await listed()).slice(8)).toEqual(['warm__red', 'cool__green']);
  expect(await other.listed()).toHaveLength(8);
  expect(await json('activate_domain', { domain: 'warm' })).toMatchObject({ over_budget: ['warm__yellow'] });
  expect((await json('deactivate_tools')).deactivated).toEqual(['warm__red', 'warm__orange']);
  await eventually(() => heard).toEqual([CHANGED, CHANGED, CHANGED, CHANGED]);
  expect(other.heard).toEqual([]);
});

test('an unused activation expires, and its tool can still be called', async () => {
  const { json, direct, listed, heard } = await (await gatewayOfColours()).connect();
  await json('activate_tools', { names: ['warm__red'], ttl_seconds: 0.05 });
  await eventually(() => heard).toEqual([CHANGED, CHANGED]);
  expect(await listed()).toHaveLength(8);
  expect((await direct('warm__red')).content[0].text).toBe('red');
});

test('on 2026-07-28 the list stays fixed and an activation returns the schemas', async () => {
  const { json, listed } = await (await gatewayOfColours()).connect('modern');
  expect((await json('activate_tools', { names: ['warm__red'] })).tools).toMatchObject([
    { name: 'warm__red', inputSchema: { type: 'object' } },
  ]);
  expect((await json('coverage_report')).active).toMatchObject([{ name: 'warm__red' }]);
  const stepped = await json('activate_domain', { profile: 'full' });
  expect([stepped.tools.length, stepped.without_schema.length]).toEqual([2, 3]);
  expect(await listed()).toHaveLength(8);
});

test("a profile's tools are pinned outside the budget, and a client can step up", async () => {
  const { json, listed } = await (await gatewayOfColours({ profile: 'workflow' })).connect();
  expect((await listed()).slice(8)).toEqual(['cool__blue', 'cool__green']);
  const reply = await json('activate_tools', { names: ['cool__blue', 'warm__red', 'warm__orange'] });
  expect(reply).toMatchObject({ activated: ['warm__red', 'warm__orange'], pinned: ['cool__blue'], evicted: [] });
  expect(await json('deactivate_tools', { domain: 'cool' })).toMatchObject({
    deactivated: [],
    pinned: ['cool__blue', 'cool__green'],
  });
  await json('activate_domain', { domain: 'full' });
  expect(await listed()).toHaveLength(13);
  expect(await json('coverage_report')).toMatchObject({ profile: 'full', active_tokens: 0, pinned_tools: 5 });
});

test('bad input to the eight names the fault', async () => {
  const { direct } = await (await gatewayOfColours()).connect();
  for (const [name, input, message] of [
    ['search_tools', {}, 'arguments.query: expected string'],
    ['search_tools', { query: ' ' }, 'The query is empty'],
    ['activate_domain', { domain: 'wram' }, 'Domains: warm'],
    ['activate_domain', {}, 'Give a domain or a profile'],
    ['deactivate_tools', { name: 'warm__red' }, 'expected the name names'],
    ['call_tool', {}, 'arguments.name: expected string'],
    ['call_tool', { name: 'call_tool', arguments: { name: 'warm__red' } }, 'cannot call itself'],
    ['call_tool', { name: 'warm__red', arguments: [1] }, 'arguments: expected'],
  ] as const) {
    expect(await direct(name, input)).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining(message) }],
    });
  }
});

test('the store alone tells what is active, what each tool costs and what a search finds', async () => {
  const { connect, store, runId } = await gatewayOfColours();
  const { json } = await connect();
  const { active_tokens: tokens } = await json('activate_tools', { names: ['warm__red'], ttl_seconds: 600 });
  const [active] = gatewayStatus(store, runId).active;
  expect(active).toMatchObject({ name: 'warm__red', tokens });
  expect(gatewayStatus(store, runId, active!.expiresAt).active).toEqual([]);
  await eventually(() => gatewayCatalogue(store, runId)[0]).toMatchObject({ ownName: 'red', tokens });
  expect((await searchGatewayRun(store, runId, 'yellow')).hits).toMatchObject([{ name: 'warm__yellow' }]);
});
