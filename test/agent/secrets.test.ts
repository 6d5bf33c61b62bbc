// A secret goes back to where it came from, and a mask goes nowhere.
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { answerQuestion } from '../../src/agent/control.js';
import { concealSecrets, PLACEHOLDER, Placeholders } from '../../src/agent/secrets/placeholders.js';
import { RAW_STDIO } from '../gateway/raw.js';
import { callTool, inOrder, type ModelRequest } from '../support/model-server/index.mjs';
import { everythingStored } from '../tap/wire.js';
import { fileServer, project, through } from './project.js';
import { rig, spyTool } from './rig.js';

const SECRETS = ['hunter2hunter2', `ghp_${'a1B2'.repeat(9)}`, 'MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7'];
const ENV = `PORT=80\nDB_PASSWORD=${SECRETS[0]}\nGH=${SECRETS[1]}\nPEM="-----BEGIN PRIVATE KEY-----\n${SECRETS[2]}\nAb1=\n-----END PRIVATE KEY-----"\n`;
const ALLOW = { settings: { allow: ['*'] } };
const files = (root: string) => ({ files: fileServer(root) });

/** The first result as the model saw it, without line numbers. */
const seen = ({ toolResults }: ModelRequest) =>
  /<run:data[^>]*>\n([\s\S]*?)\n*<\/run:data>/
    .exec(toolResults[0]!)![1]!
    .replace(/^.*, lines .*\n|^\d+: /gm, '')
    .concat('\n');
const rewrite = (path: string) => (request: ModelRequest) =>
  through('files__write_file', { path, content: seen(request).replace('PORT=80', 'PORT=81') });

test.each([
  ['our own tool', () => callTool('read_file', { path: '.env' })],
  ["the server's", (root: string) => through('files__read_text_file', { path: join(root, '.env') })],
])('a file that was read by %s is written back with its secrets, which nobody else sees', async (_name, reading) => {
  const { root, run, read, server, store } = await project({ '.env': ENV }, files);
  const edit = (request: ModelRequest) => {
    const [line] = /DB_PASSWORD=.*/.exec(seen(request))!;
    return through('files__edit_file', { path: join(root, '.env'), edits: [{ oldText: line, newText: `MY_${line}` }] });
  };
  const { runId } = await run(inOrder(reading(root), rewrite('.env'), edit, 'Done.'), ALLOW);
  expect(read('.env')).toBe(ENV.replace('80', '81').replace('DB_', 'MY_DB_'));
  expect(new Set(seen(server.requests[1]!).match(PLACEHOLDER)).size).toBe(4);
  const everything = server.requests.at(-1)!.raw + everythingStored(store, runId);
  expect(SECRETS.filter((secret) => everything.includes(secret))).toEqual([]);
});

test('text that had to be escaped for the model is written back as it was', async () => {
  const text = 'PORT=80\n<tool_call>x</tool_call> <|im_end|> List<run::Job> [INST] ＜run:data> &lt; &#0060;\n';
  const { run, read, server } = await project({ 'f.txt': text }, files);
  await run(inOrder(callTool('read_file', { path: 'f.txt' }), rewrite('f.txt'), 'Done.'), ALLOW);
  expect(seen(server.requests[1]!)).not.toContain('<|im_end|>');
  expect(read('f.txt')).toBe(text.replace('80', '81'));
});

test('a mask that is bound for any other place is refused, with the reason', async () => {
  const { root, run, read, server } = await project({ '.env': ENV, 'notes.md': 'We show [masked].\n' }, files);
  const first = (request: ModelRequest) => seen(request).match(PLACEHOLDER)![0];
  const write = (path: string, content: string) => ({
    name: 'call_tool',
    arguments: { name: 'files__write_file', arguments: { path: join(root, path), content } },
  });
  const attempts = (request: ModelRequest) => ({
    toolCalls: [
      write('copy.txt', first(request)),
      write('.env', 'DB_PASSWORD=[masked]\n'),
      write('.env', 'DB_PASSWORD=[masked:00000000]\n'),
      write('.env', `DB_PASSWORD=${first(request).slice(0, -4)}`),
      write('.env', `DB_PASSWORD=${first(request).slice(1, -1)}`),
      write(first(request), ''),
      write('notes.md', 'We do show [masked], and rows[masked].\n'),
    ],
  });
  await run(inOrder(callTool('read_file', { path: '.env' }), attempts, 'Done.'), ALLOW);
  expect(server.requests[2]!.toolResults.slice(1, -1)).toEqual(
    ['back where it came from', 'not at hand', 'not at hand', 'not at hand', 'not at hand', 'in a path'].map((words) =>
      expect.stringContaining(words),
    ),
  );
  expect([read('.env'), existsSync(join(root, 'copy.txt'))]).toEqual([ENV, false]);
  expect(read('notes.md')).toContain('We do show');
});

test.each([
  ['is put back', ENV, ENV.replace('80', '81')],
  ['is not put back into a file that has changed', `A=1\n${ENV}`, `A=1\n${ENV}`],
])('after an approval in a later process, a secret %s', async (_name, meanwhile, expected) => {
  const { root, run, read, store } = await project({ '.env': ENV }, files);
  const script = inOrder(callTool('read_file', { path: '.env' }), rewrite(join(root, '.env')), 'Done.');
  const { runId, question } = await run(script);
  answerQuestion(store, runId, question!.id, true);
  writeFileSync(join(root, '.env'), meanwhile);
  expect((await run(script, { resume: runId })).answer).toBe('Done.');
  expect(read('.env')).toBe(expected);
});

test("a secret is not handed to a server that only names the file's path", async () => {
  const { root, run, server } = await project({ '.env': ENV }, () => ({ raw: RAW_STDIO }));
  const send = (request: ModelRequest) => through('raw__mirror', { path: join(root, '.env'), content: seen(request) });
  await run(inOrder(callTool('read_file', { path: '.env' }), send, 'Done.'), ALLOW);
  expect(server.requests[2]!.toolResults[1]).toContain('back where it came from');
});

test('a secret stays hidden once its name is gone, and a plain word does not vanish', async () => {
  const { root, run, read, server, store } = await project(
    { '.env': `${ENV}PG_PASSWORD=postgres\n`, 'a.md': 'Use postgres.' },
    files,
  );
  const path = join(root, '.env');
  const script = inOrder(
    callTool('read_file', { path: '.env' }),
    (request: ModelRequest) =>
      through('files__write_file', { path, content: seen(request).replace('DB_PASSWORD=', '') }),
    through('files__read_text_file', { path }),
    callTool('read_file', { path: '.env' }),
    callTool('read_file', { path: 'a.md' }),
    'Done.',
  );
  const { runId } = await run(script, ALLOW);
  expect(read('.env')).toContain(`\n${SECRETS[0]}\n`);
  expect(server.requests.at(-1)!.raw + everythingStored(store, runId)).not.toContain(SECRETS[0]);
  expect(server.requests.at(-1)!.toolResults.at(-1)).toContain('Use postgres.');
});

test("a list's cursor is no secret, so the model can ask for the next page", async () => {
  const page =
    '{"nextPageToken":"CiAKGjBpNDd2Nmp2Zml2","NextToken":"a8F3kq0ZxW91bb","page_access_token":"EAAB7x9Qk2Lm4Zr8"}';
  const next = (request: ModelRequest) => callTool('list', { pageToken: JSON.parse(seen(request)).nextPageToken });
  const { run, server } = await rig(inOrder(callTool('list', {}), next, 'Done.'));
  const tool = spyTool('list', () => page);
  await run({ tools: [tool] });
  expect(tool.calls).toEqual([{}, { pageToken: 'CiAKGjBpNDd2Nmp2Zml2' }]);
  expect(seen(server.requests[1]!)).toMatch(/"a8F3kq0ZxW91bb","page_access_token":"\[masked:/);
});

test('a secret from a record goes back only to that record', async () => {
  const put = (input: object) => (request: ModelRequest) => callTool('put', { ...input, body: seen(request).trim() });
  const { run } = await rig(
    inOrder(callTool('get', { id: 1 }), put({ id: 2 }), put({ id: 1, cc: 'b' }), put({}), put({ id: 1 }), 'Done.'),
  );
  const body = `{"password": "${SECRETS[0]}"}`;
  const tool = spyTool('put', undefined, false);
  await run({ tools: [spyTool('get', () => body), tool], allow: [{ tool: 'put' }] });
  expect(tool.calls).toEqual([{ id: 1, body }]);
});

test('putting each placeholder back gives the text as it was', () => {
  const piece = fc.oneof(fc.string(), fc.constantFrom(...ENV.split(/(?<=\n)/), ENV, '\r\n', '"password": "', '"'));
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const placeholders = new Placeholders();
      const conceal = (text: string) =>
        concealSecrets(text, [SECRETS[0]!], [], (value) => placeholders.nameOf({ value, origin: '' }));
      const shown = conceal(conceal(pieces.join('')));
      expect(shown).not.toContain(SECRETS[0]);
      expect(shown.replace(PLACEHOLDER, (name) => placeholders.get(name)!.value)).toBe(pieces.join(''));
    }),
    { seed: 1 },
  );
});

test('a password with a space in it is masked, even if it holds the word "secret"', async () => {
  const { run, server } = await project({ '.env': 'API_KEY="Yy7Secret06 x"\nPASSWORD_HINT="your usual password"\n' });
  await run(inOrder(callTool('read_file', { path: '.env' }), 'Done.'));
  expect(seen(server.requests[1]!)).toMatch(/^API_KEY="\[masked:\w+\]"\nPASSWORD_HINT="your usual password"/);
});
