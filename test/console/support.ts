import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { onTestFinished } from 'vitest';
import { onlyEnv } from '../lab/support.js';
import { CLI, probative } from '../support/cli.js';
import { scratchFolder } from '../support/scratch.js';

type CleanUp = (work: () => Promise<void>) => void;

/** The built command, on a store of its own, with other commands to fill that store. `~` is its working folder. */
export async function startedConsole(home = scratchFolder(), cwd = scratchFolder(), atEnd: CleanUp = onTestFinished) {
  const env = onlyEnv({ PROBATIVE_HOME: home, HOME: cwd, USERPROFILE: cwd, ANTHROPIC_API_KEY: 'a-key-for-the-script' });
  const start = (...args: string[]) => {
    const child = spawn(process.execPath, [CLI, ...args], { cwd, env, stdio: ['ignore', 'pipe', 'ignore'] });
    const exit = once(child, 'exit');
    atEnd(async () => void (child.kill() && (await exit)));
    return { child, exit };
  };
  const { child, exit } = start('console');
  const [line] = await once(createInterface(child.stdout), 'line');
  const url = new URL(line);
  const headers = { authorization: `Bearer ${url.hash.replace('#token=', '')}` };
  const api = async (method: string, path: string, body?: unknown): Promise<{ status: number; body: any }> => {
    const response = await fetch(`${url.origin}/api${path}`, { method, headers, body: JSON.stringify(body) });
    return { status: response.status, body: await response.json() };
  };
  const cli = (...args: string[]) => probative(args, { cwd, env });
  const json = async (...args: string[]) => JSON.parse((await cli(...args, '--format', 'json')).stdout);
  return { url, headers, api, home, cwd, env, child, exit, start, cli, json };
}
