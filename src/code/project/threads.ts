// Sharing the analysis with other threads. They take files from the end of the list while this thread takes them from
// its start. Nothing waits for them: a result that has not arrived when it is needed is worked out here.
import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads';
import type { FileRecord } from '../flow/recorder.js';
import type { CachedRecord, EngineCache } from '../intake/cache.js';
import type { SourceSummary } from '../intake/read-source.js';
import type { RuleBundle } from '../intake/toolkits.js';
import type { Job, Project, Request } from './project.js';

export interface Assignment {
  bundle: RuleBundle;
  request: Request;
  /** `ir` is a range of `code`. Only files that are not code have their text. */
  files: { path: string; hash: string; summary: SourceSummary; ir: [number, number]; text?: string }[];
  code: Uint8Array;
  /** The positions of the jobs to do, and for each a flag that whoever takes it sets. */
  positions: number[];
  taken: Int32Array;
  port: MessagePort;
}

export type Delivery = [position: number, json: Uint8Array];

const WORKER = new URL('./worker.js', import.meta.url);
/** With fewer lines than this to analyse, a thread would not be ready before the work is done. */
const MIN_LINES = 40_000;
/** Each thread holds the whole project, so the lines of all threads together are bounded. */
const MAX_LINES_HELD = 1_200_000;
const MAX_THREADS = 3;
/** Frameworks and imports read settings. A thread that needs any other text stops. */
const SETTINGS = /\.(json|ya?ml|xml|properties|toml|mod|cfg|ini)$/i;

/** Every file's record, in order: from the cache, from another thread, or made here. */
export function recordsOf(project: Project, request: Request, cache: EngineCache): FileRecord[] {
  const jobs = project.jobs(request);
  const keys = cache.enabled ? jobs.map((job) => job.key()) : [];
  const results = jobs.map((job, position) => {
    const cached = cache.enabled ? cache.record(keys[position] as string) : undefined;
    return cached && job.accepts(cached) ? cached : undefined;
  });
  const positions = [...jobs.keys()].filter((position) => !results[position]);
  const taken = new Int32Array(new SharedArrayBuffer(positions.length * Int32Array.BYTES_PER_ELEMENT));
  const threads = startThreads(
    project,
    request,
    positions.map((position) => jobs[position] as Job),
    positions,
    taken,
  );
  try {
    for (const [turn, position] of positions.entries()) {
      Atomics.store(taken, turn, 1);
      for (const [delivered, json] of threads.flatMap(({ port }) => drain(port))) {
        results[delivered] ??= JSON.parse(new TextDecoder().decode(json)) as CachedRecord;
        cache.putRecord(keys[delivered] as string, () => json);
      }
      if (results[position]) continue;
      const made = (jobs[position] as Job).run();
      results[position] = made;
      cache.putRecord(keys[position] as string, () => Buffer.from(JSON.stringify(made)));
    }
  } finally {
    for (const { worker, port } of threads) {
      port.close();
      void worker.terminate();
    }
  }
  cache.flush();
  return results.map((result) => (result as CachedRecord).record);
}

function drain(port: MessagePort): Delivery[] {
  const deliveries: Delivery[] = [];
  for (let next = receiveMessageOnPort(port); next; next = receiveMessageOnPort(port))
    deliveries.push(next.message as Delivery);
  return deliveries;
}

function startThreads(
  project: Project,
  request: Request,
  jobs: Job[],
  positions: number[],
  taken: Int32Array,
): { worker: Worker; port: MessagePort }[] {
  const linesOf = (paths: Iterable<string>): number =>
    [...paths].reduce((sum, path) => sum + (project.taken.get(path)?.summary.lines ?? 0), 0);
  if (linesOf(jobs.map(({ file }) => file.path)) < MIN_LINES || !existsSync(WORKER)) return [];
  const affordable = Math.floor(MAX_LINES_HELD / linesOf(project.files.keys())) - 1;
  const count = Math.min(availableParallelism() - 1, MAX_THREADS, affordable);
  if (count < 1) return [];

  const all = [...project.taken.values()];
  const irs = all.map(({ summary, ir }) => (summary.facts ? ir() : new Uint8Array()));
  const code = new Uint8Array(new SharedArrayBuffer(irs.reduce((sum, { length }) => sum + length, 0)));
  let end = 0;
  const files = all.map(({ source, summary }, position): Assignment['files'][number] => {
    const start = end;
    code.set(irs[position] as Uint8Array, start);
    end += (irs[position] as Uint8Array).length;
    const { path, hash } = source;
    return { path, hash, summary, ir: [start, end], text: SETTINGS.test(path) ? source.read() : undefined };
  });
  return Array.from({ length: count }, () => {
    const { port1: port, port2 } = new MessageChannel();
    const workerData: Assignment = {
      bundle: project.toolkits.bundle,
      request,
      files,
      code,
      positions,
      taken,
      port: port2,
    };
    const worker = new Worker(WORKER, { workerData, transferList: [port2] });
    // A thread that fails only leaves its files to this one, which meets the same fault and reports it.
    worker.on('error', () => {}).unref();
    return { worker, port };
  });
}
