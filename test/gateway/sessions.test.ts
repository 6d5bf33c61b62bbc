import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/scratch.js';
import { RAW_STDIO, rawHttp } from './raw.js';
import { allListed, ERAS, eventually, gatewayAt, homeWith, realServer } from './support.js';

const INSTRUCTIONS = { raw: 'Mirror before you bound.' };

test("a server's instructions come with its tools", async () => {
  const home = homeWith({ raw: RAW_STDIO });
  const connection = await (await gatewayAt(home)).connect();
  await allListed(connection);
  const search = async () => (await connection.json('search_tools', { query: 'mirror' })).instructions;
  expect([await search(), await search()]).toEqual([INSTRUCTIONS, undefined]);
  expect((await connection.json('describe_tool', { name: 'raw__mirror' })).instructions).toEqual(INSTRUCTIONS);
  const { client } = await (await gatewayAt(home, { profile: 'full' })).connect();
  expect(client.getInstructions()).toContain(INSTRUCTIONS.raw);
});

test('an empty cursor leads to the next page', async () => {
  const { say } = await (await gatewayAt(homeWith({ raw: RAW_STDIO }))).connect();
  expect(await say('raw__bounded')).toContain('"name":"bounded"');
});

test.each(ERAS)('a file server keeps to the roots of each %s client', async (era) => {
  const folder = realpathSync(scratchFolder({ 'a/note': 'of a', 'b/note': 'of b' }));
  const gateway = await gatewayAt(homeWith({ files: realServer('filesystem', folder) }));
  const rootOf = (name: string) => [{ uri: pathToFileURL(join(folder, name)).href }];
  let roots = rootOf('a');
  const first = await gateway.connect(era, undefined, () => roots);
  const read = ({ say }: typeof first, name: string) =>
    say('files__read_text_file', { path: join(folder, name, 'note') });
  const denied = expect.stringContaining('Access denied');
  expect([await read(first, 'b'), await read(first, 'a')]).toEqual([denied, 'of a']);

  const second = await gateway.connect(era, undefined, () => rootOf('b'));
  expect([await read(second, 'a'), await read(second, 'b'), await read(first, 'b')]).toEqual([denied, 'of b', denied]);
  expect(await read(await gateway.connect(era), 'b')).toBe('of b');

  roots = rootOf('b');
  if (era === 'legacy') await first.client.notification({ method: 'notifications/roots/list_changed' });
  await eventually(() => read(first, 'a')).toEqual(denied);
});

test('a call that an expired session refused runs once, in a new one', async () => {
  const { state, entry } = await rawHttp();
  const { say } = await (await gatewayAt(homeWith({ raw: entry }))).connect();
  await say('raw__mirror');
  state.session++;
  expect([await say('raw__mirror'), state.calls]).toEqual([expect.stringContaining('tools/call'), 2]);
  state.refuse = () => new Response(null, { status: 404 });
  expect(await say('raw__mirror')).toContain('The request did not run');
});

test('a call that failed on the server is not sent again', async () => {
  const { state, entry } = await rawHttp();
  let tries = 0;
  state.refuse = () => new Response(String(++tries), { status: 500 });
  const { call } = await (await gatewayAt(homeWith({ raw: entry }))).connect();
  expect([(await call('raw__mirror')).isError, tries]).toEqual([true, 1]);
});

test('a 403 for scope names the scope and the sign-in, and the server stays in use', async () => {
  const { state, entry } = await rawHttp();
  const { say } = await (await gatewayAt(homeWith({ raw: entry }))).connect();
  const headers = { 'www-authenticate': 'Bearer error="insufficient_scope", scope="files:write"' };
  state.refuse = () => new Response(null, { status: 403, headers });
  expect(await say('raw__mirror')).toMatch(/"files:write".*probative gateway login raw/s);
  state.refuse = undefined;
  expect(await say('raw__mirror')).toContain('tools/call');
});
