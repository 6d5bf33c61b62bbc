import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gatewayCalls } from '../../src/app/gateway-runs.js';
import { Journal } from '../../src/gateway/journal.js';
import { MAX_SEEN_SECRETS } from '../../src/gateway/limits.js';
import { probative } from '../support/cli.js';
import { scratchStore } from '../support/scratch.js';
import { allListed, ERAS, gatewayAt, homeWith, odd } from './support.js';

test('a denied tool is reached by no route, and a denied server never starts', async () => {
  const [some, none] = [odd({ permissions: { erase: 'deny', 'dotted.name': 'deny' } }), odd({ permission: 'deny' })];
  const gateway = await gatewayAt(homeWith({ some: some.entry, none: none.entry }), { profile: 'full' });
  const connection = await gateway.connect();
  const { client, call, direct, json, listed } = connection;
  await allListed(connection);
  for (const name of ['some__erase', 'some__dotted_name', 'some__dotted.name', 'none__note']) {
    const replies = [
      await call(name),
      await direct('describe_tool', { name }),
      await direct('activate_tools', { names: [name] }),
    ];
    replies.push(await direct(name).catch(() => ({ isError: true })));
    expect(replies.map((reply) => reply.isError)).toEqual([true, true, true, true]);
  }
  expect((await json('search_tools', { query: 'erase' })).tools).toEqual([]);
  expect(await listed()).not.toContain('some__erase');
  expect((await client.listPrompts()).prompts).toEqual([{ name: 'some__hello' }]);
  expect([some.log(), none.log()]).toEqual([['started'], []]);
  expect(gatewayCalls(gateway.store, gateway.runId).find(({ data }) => data.tool === 'some__erase')?.data.outcome).toBe(
    'denied',
  );
});

test.each(ERAS)('a %s client is asked on every call and every route', async (era) => {
  const server = odd({ permission: 'ask' });
  const gateway = await gatewayAt(homeWith({ odd: server.entry }));
  const questions: string[] = [];
  const { client, call, direct, say } = await gateway.connect(era, (message) => {
    questions.push(message);
    return message.includes('yes') || message.includes('greet') || message.startsWith('Name')
      ? { action: 'accept', content: { name: 'Ada' } }
      : { action: 'decline' };
  });
  expect(await say('odd__note', { id: 'yes' })).toBe('{"id":"yes"}');
  expect(questions).toEqual(['Allow odd__note?\nid: "yes"']);
  await direct('activate_tools', { names: ['odd__note'] });
  expect([(await call('odd__note', { id: 'no' })).isError, (await direct('odd__note', { id: 'no' })).isError]).toEqual([
    true,
    true,
  ]);
  await expect(client.readResource({ uri: 'odd://page' })).rejects.toThrow(/did not approve/);
  await expect(client.getPrompt({ name: 'odd__hello' })).rejects.toThrow(/did not approve/);
  expect(await (await gateway.connect(era)).say('odd__note')).toMatch(/cannot ask/);
  const outcomes = gatewayCalls(gateway.store, gateway.runId).map(({ data }) => data.outcome);
  expect(outcomes.filter((outcome) => outcome !== 'ok').sort()).toEqual([
    'could_not_ask',
    ...Array(4).fill('declined'),
  ]);
  expect(server.log()).toEqual(['started', 'call note']);
  expect(await say('odd__greet')).toBe('Hello Ada, kept');
});

test('an approval holds only once, and only for the call that was shown', async () => {
  const server = odd({ permissions: { note: 'ask' } });
  const { client } = await (await gatewayAt(homeWith({ odd: server.entry }))).connect('modern', () => ({
    action: 'decline',
  }));
  const inputResponses = { approval: { action: 'accept' } };
  const send = (id: string, more: object): Promise<any> =>
    client.callTool({ name: 'odd__note', arguments: { id }, ...more }, { allowInputRequired: true });
  const { requestState, resultType } = await send('shown', { inputResponses });
  expect(resultType).toBe('input_required');
  await expect(send('other', { inputResponses, requestState })).rejects.toThrow(/requestState/);
  expect((await send('shown', { inputResponses, requestState })).content[0].text).toBe('{"id":"shown"}');
  await expect(send('shown', { inputResponses, requestState })).rejects.toThrow(/requestState/);
  expect(server.log()).toEqual(['started', 'call note']);
});

test('a changed definition is shown as a diff and held until the user accepts it', async () => {
  const server = odd();
  const home = homeWith({ odd: server.entry });
  const first = await gatewayAt(home);
  expect(await (await first.connect()).say('odd__note')).toBe('{}');
  await first.close();
  writeFileSync(join(server.folder, 'description'), 'Now quite different.');

  const second = await gatewayAt(home);
  const { say, json } = await second.connect();
  expect(await say('odd__note')).toMatch(/is held/);
  expect((await json('search_tools', { query: 'quite different' })).tools).toEqual([]);
  expect((await json('search_tools', { query: 'note' })).tools[0].changed).toMatch(/gateway accept odd__note/);
  const diff = '- description: "Does note."\n+ description: "Now quite different."';
  expect(second.warnings.join()).toContain(diff);
  expect((await probative(['gateway', 'changes'], { env: { PROBATIVE_HOME: home } })).stdout).toContain(diff);
  expect(server.log().filter((line) => line === 'call note')).toHaveLength(1);
  expect((await probative(['gateway', 'accept', 'odd__note'], { env: { PROBATIVE_HOME: home } })).code).toBe(0);
  expect(await say('odd__note')).toBe('{}');
});

test('every call is recorded, no secret reaches the store, and a server gets only the keys meant for it', async () => {
  Object.assign(process.env, { GIVEN_KEY: 'plain-given-value', UNRELATED_KEY: 'plain-unrelated-value' });
  const home = homeWith({ odd: odd({ env: { SERVICE_KEY: '${GIVEN_KEY}' } }).entry });
  const { connect, store, runId } = await gatewayAt(home);
  const { say } = await connect();
  const environment = await say('odd__env');
  expect([environment.includes('plain-given-value'), environment.includes('plain-unrelated-value')]).toEqual([
    true,
    false,
  ]);
  const token = `ghp_${'a1'.repeat(18)}`;
  expect(await say('odd__note', { password: 'open "sesame"', id: token })).toContain(token);
  await say('odd__note', { id: 'x'.repeat(9000), password: 'sesame-again' });

  await say('odd__note', { id: `DB_PASSWORD=sesame2024\n${token}` });

  const calls = gatewayCalls(store, runId).map(({ data }) => data);
  expect(calls[1]).toMatchObject({
    tool: 'odd__note',
    domain: 'odd',
    route: 'call_tool',
    outcome: 'ok',
    arguments: { password: '[masked]', id: '[masked]' },
  });
  const files = readdirSync(home).filter((name) => name.startsWith('store.db'));
  const stored = [
    ...files.map((name) => readFileSync(join(home, name), 'latin1')),
    ...store.blobs.heldBy(runId).map((hash) => store.blobs.text(hash)),
  ];
  expect(store.blobs.text(calls[2]!.argumentsBlob!)).toContain('xxxx');
  expect(stored.join()).not.toMatch(/plain-given-value|sesame|ghp_a1/);
});

test('a secret that was seen once, or that the environment names, is masked where it recurs with no name', async () => {
  process.env.MAILER_API_KEY = 'plain-mailer-value';
  const { connect, store, runId } = await gatewayAt(homeWith({ odd: odd().entry }));
  const { say } = await connect();
  await say('odd__note', { password: 'open sesame', id: 'DB_PASSWORD=sesame2024\nAPP_SECRET=required' });
  const bare = 'open sesame, sesame2024 and plain-mailer-value are required';
  expect(await say('odd__note', { id: bare })).toContain(bare);
  const { data } = gatewayCalls(store, runId)[1]!;
  expect(data.arguments).toEqual({ id: '[masked], [masked] and [masked] are required' });
  expect(JSON.stringify(data.result)).not.toMatch(/sesame|mailer/);
});

/** A journal with no gateway, and all that its store's files hold. */
function journalOnDisk() {
  const store = scratchStore();
  const meta = { format: 1, config: '', profile: 'search', pid: process.pid } as const;
  const journal = new Journal(store, meta, () => [], expect.unreachable);
  const call = { session: 1, tool: 'vault__put', domain: 'vault' };
  const files = () => readdirSync(store.home).filter((name) => name.startsWith('store.db'));
  return {
    begin: (input: unknown) => journal.recordDispatch(call, input),
    end: (input: unknown, result: unknown) =>
      journal.recordCall({ ...call, route: 'direct', outcome: 'ok', durationMs: 1, arguments: input, result }),
    dispatched: () => store.runs.lastEvent<{ arguments: unknown }>(journal.runId, 'dispatch')?.data.arguments,
    bytes: () => files().map((name) => readFileSync(join(store.home, name), 'latin1')),
  };
}

test('until a call ends, only what it acts on is stored', () => {
  const { begin, dispatched, bytes } = journalOnDisk();
  const target = { path: 'notes/a.txt', orderId: 'order-17', force: true, count: 2 };
  begin({ ...target, value: 'open sesame', secret_id: 'open sesame', rows: [{ text: 'open sesame' }] });
  const withheld = '[recorded when the call ends]';
  expect(dispatched()).toEqual({ ...target, value: withheld, secret_id: withheld, rows: [{ text: withheld }] });
  expect(bytes().filter((text) => text.includes('sesame'))).toHaveLength(0);
});

test.each([0, 14])('an id that a result names as a secret leaves the files, after %i long paths', (length) => {
  const { begin, end, dispatched, bytes } = journalOnDisk();
  const input = { files: Array.from({ length }, () => ({ path: 'x'.repeat(500) })), id: 'open sesame' };
  begin(input);
  expect(dispatched()).toEqual(input);
  end(input, { password: 'open sesame' });
  expect(dispatched()).toEqual({ ...input, id: '[masked]' });
  expect(bytes().filter((text) => text.includes('sesame'))).toHaveLength(0);
});

test('a secret that another call names leaves the record of a call that never ends', () => {
  const { begin, end, bytes } = journalOnDisk();
  const [running, other] = [{ id: 'open sesame' }, {}];
  begin(running);
  begin(other);
  end(other, { password: 'open sesame' });
  expect(bytes().filter((text) => text.includes('sesame'))).toHaveLength(0);
});

test('a secret that was known when a call began stays masked, however many others its result holds', () => {
  const { begin, end, dispatched, bytes } = journalOnDisk();
  const input = { value: 'open sesame' };
  begin({ password: 'open sesame' });
  begin(input);
  end(
    input,
    Array.from({ length: MAX_SEEN_SECRETS }, (_, index) => ({ password: `another secret ${index}` })),
  );
  expect(dispatched()).toEqual({ value: '[masked]' });
  expect(bytes().filter((text) => text.includes('sesame'))).toHaveLength(0);
});

test("a client's own list of wanted tools denies the others", async () => {
  const { connect } = await gatewayAt(homeWith({ odd: odd({ includeTools: ['note'] }).entry }));
  const { say } = await connect();
  expect([await say('odd__note'), await say('odd__erase')]).toEqual([
    '{}',
    "odd__erase is denied by the user's settings.",
  ]);
});
