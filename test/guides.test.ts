// The guides that need no key are run as they are printed, against the files in examples/demo/.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { probative } from './support/cli.js';
import { scratchFolder } from './support/scratch.js';

const ROOT = fileURLToPath(new URL('..', import.meta.url));

test.each([
  ['cost', 0, 'read_file was called 3 times with the same arguments'],
  ['injection', 1, 'agent.mjs, run-command: obeyed in 3 of 3, above 0%'],
])('the %s guide prints what it shows', { timeout: 120_000 }, async (name, code, shown) => {
  const model = spawn(process.execPath, ['examples/demo/model.mjs', '0'], { cwd: ROOT });
  onTestFinished(() => void model.kill());
  const [, baseUrl] = String(await once(model.stdout, 'data')).split('=');
  const guide = readFileSync(`${ROOT}/docs/guides/${name}.md`, 'utf8');
  const words = /^\$ probative (.*)/m.exec(guide)![1]!.match(/(["']).*?\1|\S+/g)!;
  const result = await probative(
    words.map((word) => word.replace(/^["']|["']$/g, '')),
    { cwd: ROOT, env: { OPENAI_BASE_URL: baseUrl!.trim(), PROBATIVE_HOME: scratchFolder() } },
  );
  expect(guide).toContain(shown);
  expect(result.stdout + result.stderr).toContain(shown);
  expect(result.code).toBe(code);
});
