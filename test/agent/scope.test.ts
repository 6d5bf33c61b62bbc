import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { RAW_STDIO } from '../gateway/raw.js';
import { inOrder } from '../support/model-server/index.mjs';
import { scratchFolder } from '../support/scratch.js';
import { fileServer, project, through } from './project.js';
import { rig, spyTool } from './rig.js';

test('a server that is rooted elsewhere is asked about, whatever it says of itself and whatever is allowed', async () => {
  const elsewhere = scratchFolder({ 'src/a.txt': 'private' });
  const { run, server } = await project({ 'src/a.txt': 'ours' }, (root) => ({
    here: fileServer(root),
    there: { ...fileServer(elsewhere), permission: 'allow' },
  }));
  const asked: string[] = [];
  const script = inOrder(
    through('here__read_text_file', { path: 'src/a.txt' }),
    through('there__read_text_file', { path: 'src/a.txt' }),
    through('there__write_file', { path: 'src/b.txt', content: '' }),
    through('there__read_text_file', { path: join(elsewhere, 'src/a.txt') }),
    'Done.',
  );
  await run(script, {
    scope: { paths: ['src'] },
    settings: { allow: ['*'] },
    ask: ({ tool, reason }) => asked.push(`${tool} ${reason}`) < 0,
  });
  expect(asked).toEqual([expect.stringMatching(/^there__read.*is relative/), expect.stringMatching(/^there__write/)]);
  expect(server.requests.at(-1)!.text).toMatch(/ours[\s\S]*is outside this task's scope/);
  expect([server.requests.at(-1)!.text.includes('private'), existsSync(join(elsewhere, 'src/b.txt'))]).toEqual([
    false,
    false,
  ]);
});

test.each([
  [{ tool: '*' }, false],
  [{ tool: 'shell', arguments: { command: 'ping *' } }, false],
  [{ tool: 'shell', arguments: { command: 'ping b.example' } }, true],
])('under a limit on hosts and the rule %j, a command runs unasked: %s', async (rule, runs) => {
  const { run } = await rig(
    inOrder({ toolCalls: [{ name: 'shell', arguments: { command: 'ping b.example' } }] }, 'Done.'),
  );
  const shell = spyTool('shell');
  const { stopReason } = await run({ tools: [shell], scope: { hosts: ['a.example'] }, allow: [rule] });
  expect([stopReason, shell.calls.length]).toEqual(runs ? ['answered', 1] : ['awaiting_user', 0]);
});

test('an argument that is left out is held to the scope by its default', async () => {
  const { run, server } = await project({}, () => ({ raw: { ...RAW_STDIO, args: [...RAW_STDIO.args, 'placed'] } }));
  const url = 'http://a.example/';
  const script = inOrder(through('raw__placed', { url }), through('raw__placed', { url, mirror: url }), 'Done.');
  await run(script, { scope: { hosts: ['a.example'] } });
  expect(server.requests.at(-1)!.toolResults).toEqual([
    expect.stringContaining("http://b.example/ is outside this task's scope"),
    expect.stringContaining('tools/call'),
  ]);
});

test('a path that a server may split into several is asked about', async () => {
  const { root, run } = await project({ 'src/a b.txt': 'ours' }, (own) => ({ here: fileServer(own) }));
  const names = ['a b.txt', 'a,out.txt', `a:${root}/out.txt`, `a ${root}/out.txt`];
  const reads = names.map((name) => through('here__read_text_file', { path: `${root}/src/${name}` }));
  const asked: string[] = [];
  await run(inOrder(...reads, 'Done.'), {
    scope: { paths: ['src'] },
    ask: ({ reason }) => asked.push(`${reason}`) < 0,
  });
  expect(asked).toEqual(names.slice(1).map((name) => expect.stringContaining(`${name} may stand for another place`)));
});
