import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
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
