import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, test } from 'vitest';
import { isRunning } from '../../test/support/processes.js';
import { endProcessTree, startProcess } from './process.js';

const STUBBORN = `process.on('SIGTERM', () => {}); console.log(process.pid); setInterval(() => {}, 1000)`;
const parentOfStubborn = (detached: boolean): string =>
  `require('node:child_process').spawn(process.execPath, ['-e', ${JSON.stringify(STUBBORN)}],
    { stdio: ['ignore', 'inherit', 'ignore'], detached: ${detached} }); process.stdin.on('data', () => process.exit())`;

async function printedPid(child: ChildProcess): Promise<number> {
  return Number(String((await once(child.stdout!, 'data'))[0]));
}
const ends = (pid: number) => expect.poll(() => isRunning(pid), { timeout: 60_000 }).toBe(false);

test('a missing program is an error that names it', async () => {
  await expect(startProcess('no-such-program-here', [])).rejects.toThrow(/Cannot start no-such-program-here/);
});

test.each([
  { detached: false, foreground: false },
  { detached: true, foreground: false },
  { detached: false, foreground: true },
])('ending a tree ends a grandchild that ignores SIGTERM: %o', async ({ detached, foreground }) => {
  const child = await startProcess(process.execPath, ['-e', parentOfStubborn(detached)], { foreground });
  const grandchild = await printedPid(child);
  expect(isRunning(grandchild)).toBe(true);
  await endProcessTree(child, 50);
  expect(isRunning(child.pid!)).toBe(false);
  await ends(grandchild);
});

test.skipIf(process.platform === 'win32')('what a child leaves behind when it exits is ended', async () => {
  const child = await startProcess(process.execPath, ['-e', parentOfStubborn(false)]);
  const grandchild = await printedPid(child);
  child.stdin!.write('exit');
  await ends(grandchild);
});

test.skipIf(process.platform === 'win32')('no child outlives an owner that is killed', async () => {
  const script = `import { startProcess } from '${new URL('../../dist/core/process.js', import.meta.url)}';
    await startProcess(process.execPath, ['-e', ${JSON.stringify(parentOfStubborn(false))}],
      { stdio: ['pipe', 'inherit', 'ignore'] });`;
  const owner = spawn(process.execPath, ['--input-type=module', '-e', script]);
  const grandchild = await printedPid(owner);
  owner.kill('SIGKILL');
  await ends(grandchild);
});
