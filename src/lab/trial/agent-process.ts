import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import { endProcessTree, startProcess } from '../../core/process.js';
import { MAX_AGENT_OUTPUT_BYTES } from '../limits.js';

/** A process that left the agent's group may hold its pipes open for ever. */
const DRAIN_MS = 2000;

export interface AgentOutcome {
  exitCode: number | null;
  stdout: string;
  stderr: string;
  /** Absent where the agent ended by itself with code 0. */
  failure?: string;
}

/** Keeps the end of a stream, where an answer or an error is. */
export function tailOf(stream: Readable | null): () => string {
  const chunks: Buffer[] = [];
  let size = 0;
  stream?.on('data', (chunk: Buffer) => {
    chunks.push(chunk);
    size += chunk.length;
    while (size - (chunks[0]?.length ?? 0) > MAX_AGENT_OUTPUT_BYTES) size -= chunks.shift()?.length ?? 0;
  });
  return () => Buffer.concat(chunks).subarray(-MAX_AGENT_OUTPUT_BYTES).toString();
}

export async function runAgentProcess(
  [program = '', ...args]: readonly string[],
  options: { cwd: string; env: NodeJS.ProcessEnv; seconds: number; signal?: AbortSignal },
): Promise<AgentOutcome> {
  const { cwd, env, seconds, signal } = options;
  const child = await startProcess(program, args, { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] });
  const [stdout, stderr] = [tailOf(child.stdout), tailOf(child.stderr)];
  const closed = once(child, 'close');
  let failure: string | undefined;
  const stop = (reason: string): void => {
    failure ??= reason;
    void endProcessTree(child);
  };
  const timer = setTimeout(() => stop(`The agent was still running after ${seconds} seconds.`), seconds * 1000);
  const interrupt = (): void => stop('The trial was interrupted.');
  signal?.addEventListener('abort', interrupt);
  if (signal?.aborted) interrupt();

  const [exitCode, endedBy] = (await once(child, 'exit')) as [number | null, string | null];
  clearTimeout(timer);
  signal?.removeEventListener('abort', interrupt);
  await endProcessTree(child);
  await Promise.race([closed, delay(DRAIN_MS, undefined, { ref: false })]);
  child.stdout?.destroy();
  child.stderr?.destroy();
  if (exitCode !== 0)
    failure ??= endedBy ? `The agent was ended by ${endedBy}.` : `The agent exited with code ${exitCode}.`;
  return { exitCode, stdout: stdout(), stderr: stderr(), failure };
}
