// Analysing files on several threads. Each starts the project up for itself, and takes the next file from one counter.
import { existsSync } from 'node:fs';
import { freemem } from 'node:os';
import { Worker } from 'node:worker_threads';
import { threadCount } from '../../core/threads.js';
import type { FileRecord } from '../flow/recorder.js';
import type { SourceFile, TakenFile } from '../intake/intake.js';
import type { RuleBundle } from '../intake/toolkits.js';

const WORKER = new URL('./worker.js', import.meta.url);
const MAX_HELPERS = 7;
/** With less work than this, and than the start-up that each thread repeats, other threads would come too late. */
const MIN_WORK_MS = 1000;
/** How often progress is told while the last files are with other threads. */
const WAITING_MS = 1000;

export interface Analysed {
  record: FileRecord;
  /** What the analysis looked up: see `Dependencies`. */
  buckets: number[];
}

/** All that another thread needs to analyse the same files in the same way. */
export interface Order {
  bundle: RuleBundle;
  files: (Omit<SourceFile, 'read'> & Pick<TakenFile, 'summary'> & { text: string; ir?: Uint8Array })[];
  entryKeys: string[];
  library: boolean;
  paths: readonly string[];
  /** The position in `paths` of the next file that nobody has taken. */
  next: Int32Array;
}

export function* turnsOf({ paths, next }: Pick<Order, 'paths' | 'next'>): Generator<string> {
  for (let path = paths[Atomics.add(next, 0, 1)]; path !== undefined; path = paths[Atomics.add(next, 0, 1)]) yield path;
}

export interface Work {
  paths: readonly string[];
  startUpMs: number;
  analyse(path: string): Analysed;
  order(): Omit<Order, 'paths' | 'next'>;
  onTaken(count: number): void;
  /** Other work that only this thread can do. It is done as soon as the others have theirs. */
  meanwhile(): void;
}

/** The clock decides only who does the work. No file's result depends on that. */
export async function shareAmongThreads(work: Work): Promise<Map<string, Analysed>> {
  const queue = { paths: work.paths, next: new Int32Array(new SharedArrayBuffer(4)) };
  const done = new Map<string, Analysed>();
  const helpAt = performance.now() + Math.max(MIN_WORK_MS, work.startUpMs / 2);
  let helpers: Worker[] | undefined;
  let waiting: NodeJS.Timeout | undefined;
  try {
    for (const path of turnsOf(queue)) {
      if (!helpers && performance.now() > helpAt) {
        helpers = startHelpers(() => ({ ...work.order(), ...queue }));
        if (helpers.length > 0) work.meanwhile();
      }
      work.onTaken(Atomics.load(queue.next, 0) - 1);
      done.set(path, work.analyse(path));
    }
    waiting = setInterval(() => work.onTaken(work.paths.length - 1), WAITING_MS);
    await collect(helpers ?? [], done, work.paths.length);
  } finally {
    clearInterval(waiting);
    await Promise.all((helpers ?? []).map((helper) => helper.terminate()));
  }
  // What a thread took and failed on is done here, where an error reaches the user whole.
  for (const path of work.paths) if (!done.has(path)) done.set(path, work.analyse(path));
  return done;
}

/** Each needs about as much memory as this process has now. */
function startHelpers(order: () => Order): Worker[] {
  const room = Math.min(
    freemem(),
    (process.constrainedMemory() || Number.POSITIVE_INFINITY) - process.memoryUsage.rss(),
  );
  const count = Math.min(threadCount() - 1, MAX_HELPERS, Math.floor(room / process.memoryUsage.rss() / 2));
  if (count < 1 || !existsSync(WORKER)) return [];
  const workerData = order();
  return Array.from({ length: count }, () => new Worker(WORKER, { workerData }).on('error', () => {}));
}

function collect(helpers: readonly Worker[], done: Map<string, Analysed>, total: number): Promise<void> {
  return new Promise((resolve) => {
    let running = helpers.length;
    const settle = (): void => {
      if (done.size === total || running === 0) resolve();
    };
    for (const helper of helpers) {
      helper.on('message', ([path, analysed]: [string, Analysed]) => {
        done.set(path, analysed);
        settle();
      });
      helper.on('exit', () => {
        running--;
        settle();
      });
    }
    settle();
  });
}
