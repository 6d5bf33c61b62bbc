// Getting every file's summary and IR: from the cache where its content is unchanged, and otherwise by parsing it.

import { existsSync } from 'node:fs';
import type { Span } from '../../core/secrets/span.js';
import { threadCount } from '../../core/threads.js';
import { kindOfSource } from '../names/file-kinds.js';
import type { EngineCache } from './cache.js';
import type { ReadSource, SourceSummary, SourceText } from './read-source.js';
import type { Toolkits } from './toolkits.js';

export interface SourceFile {
  /** Relative to the root, with forward slashes. */
  path: string;
  /** The name under which its language is looked up, where its text told that. */
  readAs?: string;
  /** Any digest of the content. */
  hash: string;
  /** The decoded text, not masked. */
  read(): string;
  /** Where the secrets of that text lie. Intake notes them, so that whoever shows the file need not search it again. */
  secrets?: readonly Span[];
}

export interface TakenFile {
  source: SourceFile;
  summary: SourceSummary;
  /** The IR, as JSON. */
  ir(): Uint8Array;
}

type Batch = { source: SourceFile; text: string }[];

const WORKER = new URL('./worker.js', import.meta.url);
const BATCH_CHARACTERS = 150_000;
/** With less code than this many files hold, starting workers costs more than it saves. */
const MIN_FILES_FOR_WORKERS = 150;
const MAX_WORKERS = 8;
/** IR beyond this is read back from the cache when it is needed. */
const MAX_KEPT_BYTES = 64_000_000;

export async function takeIn(
  sources: readonly SourceFile[],
  toolkits: Toolkits,
  cache: EngineCache,
  onProgress?: (done: number, total: number) => void,
): Promise<TakenFile[]> {
  const taken: TakenFile[] = [];
  const missing: SourceFile[] = [];
  const take = (source: SourceFile, summary: SourceSummary, kept?: Uint8Array): void => {
    source.secrets = summary.secrets;
    taken.push({ source, summary, ir: irOf(source, kept, cache) });
  };
  for (const source of sources) {
    const summary = cache.summary(source);
    if (summary) take(source, summary);
    else missing.push(source);
  }
  let keptBytes = 0;
  const accept = (batch: Batch, results: ReadSource[]): void => {
    for (const [index, { summary, ir }] of results.entries()) {
      const { source } = batch[index] as Batch[number];
      keptBytes += ir?.length ?? 0;
      const kept = cache.enabled && keptBytes > MAX_KEPT_BYTES ? undefined : ir;
      take(source, JSON.parse(summary) as SourceSummary, kept);
      cache.putSource(source, summary, ir);
    }
    onProgress?.(taken.length, sources.length);
  };
  if (missing.length === 0) return taken;

  const batches = batchesOf(missing);
  const threads = Math.min(threadCount(), MAX_WORKERS);
  const isLarge = missing.filter((source) => kindOfSource(source)?.grammar).length >= MIN_FILES_FOR_WORKERS;
  const pool = isLarge && threads > 1 && existsSync(WORKER) ? await startPool(threads, toolkits) : undefined;
  const work = async (): Promise<void> => {
    for (const batch of batches) {
      const files = batch.map(({ source, text }) => ({ path: source.path, readAs: source.readAs, text }));
      accept(batch, pool ? ((await pool.run(files)) as ReadSource[]) : await readHere(files, toolkits));
    }
  };
  try {
    // A fault in the rules must be thrown here. From a worker it would arrive without its fix.
    for (const name of new Set(missing.flatMap((source) => kindOfSource(source)?.language ?? [])))
      await toolkits.get(name);
    // Two batches for each worker, so that none waits while the next is read from disk.
    await Promise.all(Array.from({ length: pool ? threads * 2 : 1 }, work));
  } finally {
    await pool?.destroy();
  }
  return taken;
}

/** A function of its own, so that the closure holds on to nothing else of the batch. */
function irOf(source: SourceFile, kept: Uint8Array | undefined, cache: EngineCache): () => Uint8Array {
  return () => kept ?? cache.ir(source);
}

function* batchesOf(sources: readonly SourceFile[]): Generator<Batch> {
  let batch: Batch = [];
  let characters = 0;
  for (const source of sources) {
    const text = source.read();
    batch.push({ source, text });
    characters += text.length;
    if (characters < BATCH_CHARACTERS) continue;
    yield batch;
    batch = [];
    characters = 0;
  }
  if (batch.length > 0) yield batch;
}

async function startPool(threads: number, toolkits: Toolkits): Promise<import('tinypool').Tinypool> {
  const { Tinypool } = await import('tinypool');
  return new Tinypool({ filename: WORKER.href, minThreads: threads, maxThreads: threads, workerData: toolkits.bundle });
}

async function readHere(files: SourceText[], toolkits: Toolkits): Promise<ReadSource[]> {
  const { readSource } = await import('./read-source.js');
  const results: ReadSource[] = [];
  for (const file of files) results.push(await readSource(file, toolkits));
  return results;
}
